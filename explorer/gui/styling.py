"""Keeps the open space's paint, and its figures for the neighbours kept, in step with its style and layout."""

from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject

from explorer.arrays import Floats
from explorer.charting.chart import Chart
from explorer.charting.paint import Paint, Stylist
from explorer.charting.style import KEPT, SIMILARITY, similarity_key
from explorer.gui.runner import Runner
from explorer.gui.state import State
from explorer.jobs.late import job_named
from explorer.progress import Progress
from explorer.space import Space
lazy from explorer.projection import fidelity


class Styling(QObject):
    def __init__(self, state: State, in_worker: Runner) -> None:
        super().__init__(state)
        self._state, self._counting = state, in_worker
        self.painting, self.measuring = Runner(self), Runner(self)
        self._stylist: Stylist | None = None
        self._truths: WeakKeyDictionary[Space, fidelity.Truth] = WeakKeyDictionary()
        self._measured: Chart | None = None
        self._counted: Chart | None = None
        for signal in (state.current_changed, state.layout_changed, state.style_changed):
            signal.connect(self._repaint)
        state.focus_changed.connect(self._follow_focus)

    def _repaint(self) -> None:
        self.painting.cancel()
        if (opened := self._state.current) is None:
            self._stylist = self._measured = self._counted = None
            self.measuring.cancel()
            self._counting.cancel()
            return

        def show(paint: Paint) -> None:
            opened.paint, opened.style = paint, paint.style
            self._state.paint_changed.emit()
            self._measure(opened.space, opened.chart)

        if self._stylist is None or self._stylist.space is not opened.space:
            self._stylist = Stylist(opened.space, opened.scene.groups)
        self.painting.submit(
            partial(self._stylist.paint, opened.style, opened.chart, opened.regions), show, self._state.complain
        )
        if KEPT in opened.style.keys:
            self._count(opened.space, opened.chart)
        else:
            self._counting.cancel()

    def _follow_focus(self) -> None:
        opened, focus = self._state.current, self._state.focus
        if opened and focus and opened.style.colour.startswith(SIMILARITY):
            self._state.set_style(replace(opened.style, colour=similarity_key(focus.query)))

    def _measure(self, space: Space, chart: Chart) -> None:
        def job(*, progress: Progress) -> float | None:
            if space not in self._truths or self._truths[space].metric != chart.metric:
                self._truths[space] = fidelity.sampled_truth(space, chart.metric, progress)
            return fidelity.kept_share(space, chart.points, self._truths[space])

        def show(share: float | None) -> None:
            chart.kept = share
            self._state.measured.emit()

        if chart.kept is None and chart is not self._measured and chart.is_worth_judging(space):
            self._measured = chart
            self.measuring.cancel()
            self.measuring.submit(job, show, self._state.complain)

    def _count(self, space: Space, chart: Chart) -> None:
        def show(shares: Floats) -> None:
            chart.kept_by_row = shares
            self._repaint()

        if chart.kept_by_row is None and not (chart is self._counted and self._counting.busy):
            self._counted = chart
            self._counting.cancel()
            job = job_named("projection.fidelity.kept_by_row", space, chart.points, chart.horizons, chart.metric)
            self._counting.submit(job, show, self._state.complain, "Counting the neighbours kept")
