"""Groups of nearly identical rows: a threshold to slide, the groups to review, and what to export."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QSlider

from explorer.analysis import repeats
from explorer.analysis.duplicates import Links, duplicate_groups
from explorer.arrays import Array
from explorer.errors import counted, shortened
from explorer.gui.open_space import OpenSpace
from explorer.gui.panels.panel import Panel
from explorer.gui.panels.side_by_side import SideBySide
from explorer.gui.panels.threshold_chart import ThresholdChart
from explorer.gui.runner import Runner
from explorer.gui.state import State
from explorer.gui.widgets import ElidedLabel, button, column, explained, label, row
from explorer.jobs.late import job_named
from explorer.space import Space

STEPS, MOST_LISTED = 1000, 2000
# Given what the file is called, and how to make its rows from the space.
Export = Callable[[str, Callable[[Space], Space]], None]


class DuplicatesPanel(Panel):
    def __init__(self, state: State, in_worker: Runner, export: Export) -> None:
        super().__init__(state.current_changed, state.layout_changed)
        self._state, self._finding, self._grouping = state, in_worker, Runner(self)
        self._space: Space | None = None
        self.groups: list[Array] = []
        self.threshold = ElidedLabel(role="strong")
        self.chart = ThresholdChart(state)
        self.slider = explained(QSlider(Qt.Orientation.Horizontal), "The least cosine at which rows are duplicates")
        self.slider.setRange(round(repeats.LOWEST_THRESHOLD * STEPS), STEPS)
        self.slider.valueChanged.connect(self._slide)
        self.summary = label(role="muted", wrap=True)
        self._again = button("Look for duplicates", self._find)
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setObjectName("groups")
        self.list.setAccessibleName("Groups of duplicates")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMinimumHeight(50)
        self.list.currentRowChanged.connect(self._review)
        self.review = SideBySide(state)
        self.review.keep_wanted.connect(self._keep)
        self.differ = explained(QCheckBox("These are not duplicates"), "Leave this group out of both exports")
        self.differ.clicked.connect(self._spare)
        self._exports = [
            button(
                "Export groups…", lambda: export("duplicates", partial(repeats.grouped_space, groups=self.confirmed))
            ),
            button(
                "Export without…",
                lambda: export("without duplicates", partial(repeats.without_duplicates, groups=self.confirmed)),
                "Every row but the spare ones of each group",
            ),
        ]
        heading = row(ElidedLabel("Duplicates", size=1.25), self.threshold)
        self.threshold.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        parts = self.summary, self._again, self.list, self.review, self.differ, row(*self._exports)
        layout = column(heading, column(self.chart, self.slider, spacing=0), *parts, margin=12, spacing=6)
        layout.setStretchFactor(self.list, 2)
        layout.setStretchFactor(self.review, 3)
        self.setLayout(layout)
        in_worker.status_changed.connect(self._show_state)

    @property
    def confirmed(self) -> list[Array]:
        """The groups as the user has reviewed them, each with the row to keep first."""
        review = self._state.current.review if self._state.current else None
        return review.applied(self.groups) if review else []

    def lapse(self) -> None:
        if self._space is not (self._state.current and self._state.current.space):
            self._space = None
            self._grouping.cancel()
            self._finding.cancel()
            self._show_groups([])

    def refresh(self) -> None:
        self.lapse()
        if (opened := self._state.current) and opened.space is not self._space:
            self._space = opened.space
            with QSignalBlocker(self.slider):
                self.slider.setValue(round((opened.review.threshold or repeats.usual_threshold(opened.space)) * STEPS))
            self._slide() if self._links else self._find()

    @property
    def _links(self) -> Links | None:
        opened = self._state.current
        return opened.review.links if opened and opened.review.vectors is opened.space.vectors else None

    def _find(self) -> None:
        def found(opened: OpenSpace, links: Links) -> None:
            opened.review.links, opened.review.vectors = links, space.vectors
            self._slide()

        if (opened := self._state.current) and (space := opened.space):
            job = job_named("analysis.duplicates.find_links", space)
            self._finding.submit(job, partial(found, opened), self._state.complain, "Looking for duplicates")

    def _slide(self) -> None:
        self._grouping.cancel()
        if (opened := self._state.current) and (links := self._links):
            threshold = opened.review.threshold = self.slider.value() / STEPS
            self._grouping.submit(
                partial(duplicate_groups, opened.space, links, threshold), self._show_groups, self._state.complain
            )
        self._show_state()

    def _show_groups(self, groups: list[Array]) -> None:
        self.groups = groups
        with QSignalBlocker(self.list):
            self.list.clear()
            firsts = self._space.labels.names.take(group[0] for group in groups[:MOST_LISTED]) if self._space else []
            self.list.addItems(
                [f"{len(group):,} ×  {shortened(text, 120)}" for group, text in zip(groups, firsts, strict=False)]
            )
            self.list.setCurrentRow(0)
        self._show_review()
        self._show_state()

    def _review(self, line: int) -> None:
        self._show_review()
        if 0 <= line < len(self.groups):
            self._state.select(np.sort(self.groups[line]), selector=self)
            self._state.rows_wanted.emit(self.groups[line])

    def _show_review(self) -> None:
        opened, line = self._state.current, self.list.currentRow()
        group = self.groups[line] if opened and 0 <= line < len(self.groups) else None
        is_spared = opened is not None and group is not None and opened.review.spares(group)
        self.review.show_rows(opened.review.keeper_first(group) if opened and group is not None else None, is_spared)
        self.differ.setVisible(group is not None)
        self.differ.setChecked(is_spared)

    def _keep(self, row: int) -> None:
        if self._state.current:
            self._state.current.review.keep(row, self.groups[self.list.currentRow()])
            self._show_review()

    def _spare(self, is_spared: bool) -> None:
        if self._state.current:
            self._state.current.review.spare(self.groups[self.list.currentRow()], is_spared)
            self._show_review()
            self._show_state()

    def _show_state(self) -> None:
        links, threshold, confirmed = self._links, self.slider.value() / STEPS, self.confirmed
        self.threshold.setText(f"cosine ≥ {threshold:.3f}")
        self.chart.show_values(links.nearest if links else None, threshold)
        self._again.setVisible(links is None and not self._finding.busy and self._space is not None)
        for each in self._exports:
            each.setEnabled(bool(confirmed))
        if links is None:
            self.summary.setText("Comparing the rows…" if self._finding.busy else "")
            return
        spare = sum(map(len, confirmed)) - len(confirmed)
        listed = f" The largest {MOST_LISTED:,} are listed." if len(self.groups) > MOST_LISTED else ""
        found = f"{counted(len(confirmed), 'group')}, with {counted(spare, 'spare row')}.{listed}"
        self.summary.setText(
            f"{found if self.groups else 'No rows are this alike.'} {repeats.recall_text(links, threshold)}"
        )
