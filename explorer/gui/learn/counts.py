"""The lesson on co-occurrence counts and their ratios, which is where GloVe starts."""

import math
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QLineEdit, QScrollArea, QSpinBox

from explorer.errors import shortened
from explorer.gui.diagram import CENTRE, MARGIN, RIGHT, Diagram, Pen
from explorer.gui.learn.classroom import Classroom, LessonPage
from explorer.gui.learn.matrix import Matrix, count_text
from explorer.gui.state import State
from explorer.gui.theme import with_alpha
from explorer.gui.widgets import ElidedLabel, column, explained, label, row
from explorer.lessons.counts import SMALL_COUNT, SMOOTHING, THIN_COUNT, Comparison, compare, count_table, suggested_pair
from explorer.lessons.text import Text

SUMMARY = (
    "Count how often words occur near each other; a pair d words apart counts 1/d. Common words are near everything, "
    "but dividing cancels that: P(k | a) / P(k | b) is large if the probe k goes with a, and small if it goes with b."
)
FOOTNOTE = (
    f"Before dividing, {2 * SMOOTHING:g} is shared between the two counts, so that 0 gives a ratio too. ≈ marks one "
    f"that rests on a count below {SMALL_COUNT}. A pale bar is thin evidence: both counts are below {THIN_COUNT}."
)
TABLE_WORDS = 14
# The right edges of the two counts, the two chances and the ratio, as shares of the width.
COLUMNS = (0.28, 0.39, 0.52, 0.65, 0.785)


class Ratios(Diagram):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Ratios of co-occurrence probabilities")
        self.comparison: Comparison | None = None

    def show_comparison(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.setMinimumHeight(self._lines * (self.line_height - 2) + 2 * MARGIN)
        self.update()

    @property
    def _lines(self) -> int:
        return 3 + sum(len(group) + 1 for group in self.comparison.groups.values()) if self.comparison else 0

    def draw(self, pen: Pen, area: QRectF) -> None:
        if self.comparison is None:
            return
        theme, (_, totals, groups) = pen.theme, self.comparison
        line = QRectF(area.x(), area.y(), area.width(), min(area.height() / self._lines, 1.4 * self.line_height))

        def write(name: str, cells: list[str], colour: str = "", bold: bool = False) -> None:
            pen.text(line.adjusted(0, 0, -0.82 * area.width() if cells else 0, 0), name, colour, bold=bold)
            for edge, text in zip(COLUMNS, cells, strict=False):
                pen.text(line.adjusted(0, 0, (edge - 1) * area.width(), 0), text, colour, RIGHT, bold=bold)
            line.translate(0, line.height())

        write("Probe k", ["near a", "near b", "P(k | a)", "P(k | b)", "Ratio"], bold=True)
        write("All words", [f"{total:,.1f}" for total in totals] + ["1", "1"], theme.muted)
        scale = QRectF(area.x() + 0.8 * area.width(), line.y(), 0.2 * area.width(), (self._lines - 3) * line.height())
        pen.text(QRectF(scale.x(), area.y(), scale.width(), line.height()), "← b     a →", theme.muted, CENTRE)
        pen.box(QRectF(scale.center().x(), scale.y(), 1, scale.height()), theme.line, radius=0)
        widest = max((abs(math.log(each.ratio)) for group in groups.values() for each in group), default=0) or 1
        for title, group in groups.items():
            write(shortened(title, 40), [], theme.accent, bold=True)
            for each in group:
                probe, counts, chances, ratio = each
                length = math.log(ratio) / widest * scale.width() / 2
                bar = QRectF(scale.center().x(), line.center().y() - 5, length, 10).normalized()
                pen.box(
                    bar, with_alpha(theme.accent if ratio > 1 else theme.warning, 0.4 if each.is_thin else 1), radius=2
                )
                figures = [
                    *map(count_text, counts),
                    *(f"{chance:.2g}" if chance > 1e-4 or not chance else f"{chance:.6f}" for chance in chances),
                ]
                shown = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.2g}" if ratio < 1 else f"{ratio:.1f}"
                write(shortened(probe), [*figures, f"≈ {shown}" if each.is_rough else shown])
        if not groups:
            write("No probe tells these two words apart.", [], theme.muted)


class Page(LessonPage):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__(classroom)
        self.table, self.ratios = Matrix(self.state, "Co-occurrence counts", counted=True), Ratios(self.state)
        self.words = [explained(QLineEdit(), f"The word {name}") for name in "ab"]
        self.probes = explained(QLineEdit(placeholderText="such as solid gas"), "Probe words of your own")
        self.reach = explained(QSpinBox(minimum=1, maximum=20, value=10), "Words on each side")
        for box in (*self.words, self.probes):
            box.editingFinished.connect(self._compare)
        self.reach.valueChanged.connect(self._compare)
        self.problem = label(role="problem", wrap=True)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(self.ratios)
        heading = ElidedLabel("The co-occurrence table", size=1.1)
        left = column(row(heading, label("Window", "muted"), self.reach, grow=heading), self.table, grow=self.table)
        fields = row(label("a"), self.words[0], label(" b"), self.words[1], label(" Probes"), self.probes, spacing=6)
        right = column(fields, self.problem, scroller, label(FOOTNOTE, "muted", wrap=True), grow=scroller)
        parts = row(left, right, spacing=12)
        parts.setStretch(0, 1)
        parts.setStretch(1, 1)
        title, summary = ElidedLabel("Counts", size=1.5), label(SUMMARY, "muted", wrap=True)
        self.setLayout(column(title, summary, parts, margin=14, grow=parts))
        self.problem.hide()

    def load(self, text: Text) -> None:
        for box, word in zip(self.words, suggested_pair(text), strict=True):
            box.setText(word)
        self.probes.clear()
        self._compare()

    def _compare(self) -> None:
        text, reach, probes = self.classroom.text, self.reach.value(), self.probes.text().replace(",", " ").split()
        first, second = (box.text().strip() for box in self.words)

        def job() -> tuple[Comparison, Any]:
            comparison = compare(text, reach, first, second, probes)
            found = [each.probe for group in comparison.groups.values() for each in group]
            return comparison, count_table(text, reach, [*comparison.words, *found], TABLE_WORDS)

        self.work_out(job, self._show, self._refuse)

    def _show(self, result: tuple[Comparison, Any]) -> None:
        self.problem.hide()
        self.ratios.show_comparison(result[0])
        self.table.show_values(*result[1])

    def _refuse(self, error: Exception) -> None:
        self.problem.setText(str(error))
        self.problem.show()
