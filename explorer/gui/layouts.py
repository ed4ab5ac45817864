"""Makes the chart that is wanted for the open space."""

from functools import partial

from PySide6.QtCore import QObject

from explorer.charting.chart import PCA_3D, UMAP, UMAP_3D, WORDS, Chart, pca_chart, umap_chart, word_chart
from explorer.errors import counted
from explorer.gui.open_space import OpenSpace
from explorer.gui.runner import Runner
from explorer.gui.state import Notice, State
from explorer.projection.costs import stage_seconds
from explorer.projection.settings import UmapSettings

MOST_ROWS_UNASKED = 1_000_000


class Layouts(QObject):
    def __init__(self, state: State, in_worker: Runner, on_thread: Runner) -> None:
        super().__init__(state)
        self._state, self._projecting, self._preparing = state, in_worker, on_thread
        self._under_way: tuple[OpenSpace, str] | None = None
        state.current_changed.connect(self._make_what_is_missing)

    def choose(self, projection: str) -> None:
        if opened := self._state.current:
            opened.wanted = projection
            self._state.show_chart(opened)
            self._make_what_is_missing()
            if projection in (UMAP, UMAP_3D) and (offer := self.offer(opened)):
                self._state.noticed.emit(offer)

    def lay_out(self, opened: OpenSpace, settings: UmapSettings) -> None:
        """UMAP with new settings, which then replaces whatever is in view."""
        opened.wanted = UMAP_3D if opened.wanted == UMAP_3D else UMAP
        self._start_umap(opened, opened.wanted, settings)

    def set_axes(self, opened: OpenSpace, across: str, up: str) -> None:
        opened.wanted, opened.word_axes = WORDS, (across, up)
        if across.strip() and up.strip():
            self._prepare(opened, WORDS, partial(word_chart, opened.space, opened.word_axes))

    def offer(self, opened: OpenSpace) -> Notice | None:
        """For a space so large that UMAP waits to be asked."""
        if len(opened.space) <= MOST_ROWS_UNASKED or not self._missing_umap(opened):
            return None
        minutes = max(round(sum(stage_seconds(len(opened.space), opened.space.dims, opened.umap_settings)) / 60), 1)
        text = f"UMAP on {len(opened.space):,} rows would take about {counted(minutes, 'minute')}, so it waits for you."
        return Notice(text, offers={"Start UMAP": partial(self.lay_out, opened, opened.umap_settings)})

    def forget(self, opened: OpenSpace) -> None:
        if self._under_way and self._under_way[0] is opened:
            self._projecting.cancel()
            self._under_way = None

    def _missing_umap(self, opened: OpenSpace) -> str | None:
        """The flat one is made even for another view, because it gives the regions. A word in context has senses."""
        name = UMAP_3D if opened.wanted == UMAP_3D and UMAP_3D not in opened.charts else UMAP
        is_under_way = self._projecting.busy and self._under_way == (opened, name)
        if opened.scene.layers and opened.wanted not in (UMAP, UMAP_3D):
            return None
        return None if name in opened.charts or is_under_way or opened.space.dims <= 2 else name

    def _make_what_is_missing(self) -> None:
        if (opened := self._state.current) is None:
            return
        if opened.wanted == PCA_3D and PCA_3D not in opened.charts:
            self._prepare(opened, PCA_3D, partial(pca_chart, opened.space, 3))
        elif opened.wanted == WORDS and WORDS not in opened.charts:
            self.set_axes(opened, *opened.word_axes)
        if (name := self._missing_umap(opened)) and len(opened.space) <= MOST_ROWS_UNASKED:
            self._start_umap(opened, name, opened.umap_settings)

    def _prepare(self, opened: OpenSpace, name: str, job: partial[Chart]) -> None:
        charts = opened.charts

        def arrived(chart: Chart) -> None:
            # If the space has since been given other vectors, it has other charts too.
            charts[name] = chart
            self._state.noticed.emit(None)
            self._state.show_chart(opened)

        self._preparing.submit(job, arrived, self._state.complain, "Projecting")

    def _start_umap(self, opened: OpenSpace, name: str, settings: UmapSettings) -> None:
        def arrived(chart: Chart) -> None:
            if settings != opened.umap_settings and opened.projection != UMAP_3D:
                opened.charts.pop(UMAP_3D, None)
            opened.charts[name], opened.umap_settings = chart, settings
            self._state.show_chart(opened)
            self._make_what_is_missing()

        def failed(error: Exception) -> None:
            self._state.complain(error, **{"Try again": partial(self.lay_out, opened, settings)})

        self._under_way = opened, name
        self._projecting.cancel()
        job = partial(umap_chart, opened.space, settings, 2 if name == UMAP else 3)
        self._projecting.submit(job, arrived, failed, "Starting UMAP")
