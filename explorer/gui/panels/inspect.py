"""The numbers themselves: vectors as heat strips, and the similarity of each selected row to each other."""

import numpy as np

from explorer.analysis.likeness import similarity_matrix
from explorer.arrays import Array, Floats
from explorer.errors import counted, quoted
from explorer.gui.panels.heat_grid import HeatGrid
from explorer.gui.panels.panel import Panel
from explorer.gui.questions import Questions
from explorer.gui.runner import Runner
from explorer.gui.widgets import STRETCH, ElidedLabel, column, label, scrolling

MOST_STRIPS = 11
INVITATION = "Click a word to see its vector beside its neighbours', or select some rows to compare them."


class InspectPanel(Panel):
    def __init__(self, questions: Questions) -> None:
        state = self._state = questions.state
        super().__init__(state.focus_changed, state.selection_changed)
        self._comparing = Runner(self)
        self.strips = HeatGrid(questions, self._describe_value, is_square=False)
        self.matrix = HeatGrid(questions, self._describe_pair, is_square=True)
        self.strips_caption, self.matrix_caption = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self._matrix_title = ElidedLabel("Similarity", size=1.25)
        parts = self.strips_caption, self.strips, self._matrix_title, self.matrix_caption, self.matrix
        area = scrolling(column(ElidedLabel("Vectors", size=1.25), *parts, STRETCH, margin=12))
        self.setLayout(column(area))

    def refresh(self) -> None:
        opened, focus = self._state.current, self._state.focus
        selection = opened.selection if opened else None
        found = list(dict.fromkeys([*focus.query.rows, *(each.row for each in focus.results)])) if focus else []
        self._show_strips(found or ([] if selection is None else selection[:1000].tolist()))
        self.lapse()
        compared = np.array(found, int) if selection is None else selection
        self._show_matrix(0, "", (compared[:0], np.zeros((0, 0), np.float32)))
        if opened and len(compared) > 1:
            self._comparing.submit(
                lambda progress: similarity_matrix(opened.space, compared),
                lambda result: self._show_matrix(len(compared), "listed" if selection is None else "selected", result),
                self._state.complain,
            )

    def lapse(self) -> None:
        self._comparing.cancel()

    def _show_strips(self, rows: list[int]) -> None:
        space = self._state.current.space if self._state.current else None
        rows = [row for row in rows if space and not np.isnan(space.norms[row])][:MOST_STRIPS]
        if not space or not rows:
            self.strips_caption.setText(INVITATION)
            self.strips.show_values([], [], np.zeros((0, 0)), 1)
            return
        values = space.unit(rows)
        self.strips_caption.setText(f"A stripe for each of {counted(space.dims, 'dimension')}, at unit length.")
        self.strips.show_values(
            rows, space.labels.names.take(rows), values, float(np.quantile(np.abs(values), 0.98)) or 1
        )

    def _show_matrix(self, count: int, kind: str, result: tuple[Array, Floats]) -> None:
        rows, cosines = result[0].tolist(), result[1]
        some = f"the {count:,}" if len(rows) == count else f"{len(rows):,} of the {count:,}"
        self.matrix_caption.setText(f"Cosines between {some} {kind} rows, with like rows put together.")
        for widget in (self._matrix_title, self.matrix_caption):
            widget.setVisible(bool(rows))
        labels = self._state.current.space.labels.names.take(rows) if self._state.current else []
        self.matrix.show_values(rows, labels, cosines, 1)

    def _describe_value(self, line: int, dim: int) -> str:
        return f"{quoted(self.strips.labels[line])}, dimension {dim + 1}: {self.strips.values[line, dim]:.3f}"

    def _describe_pair(self, line: int, other: int) -> str:
        labels = self.matrix.labels
        return f"{quoted(labels[line])} and {quoted(labels[other])}: {self.matrix.values[line, other]:.3f}"
