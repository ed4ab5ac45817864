"""The held-out scores beside their baselines, and the export of every item's list."""

from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QSpinBox

from explorer.errors import counted
from explorer.formats.listing import write_listing
from explorer.gui import dialogs
from explorer.gui.diagram import MARGIN, RIGHT, Diagram, Pen
from explorer.gui.file_commands import FileCommands
from explorer.gui.panels.panel import Panel
from explorer.gui.state import State
from explorer.gui.widgets import STRETCH, button, column, explained, label, row, scrolling
from explorer.items.recommending import MOST_LISTED, top_items
from explorer.items.verdict import MEASURES, METHODS, Verdict, held_out_scores
from explorer.progress import Progress

NOT_JUDGED = "These vectors have not been judged. Train on the log with “Judge on held-out sequences” ticked."


class MeasureChart(Diagram):
    def __init__(self, state: State, measure: str) -> None:
        super().__init__(state, MEASURES[measure][0])
        explained(
            self, " ".join([MEASURES[measure][1], *(f"{title}: {meaning}" for title, meaning in METHODS.values())])
        )
        self._measure = measure
        self.verdict: Verdict | None = None
        self.setFixedHeight((len(METHODS) + 1) * self.line_height + 2 * MARGIN - 8)

    def draw(self, pen: Pen, area: QRectF) -> None:
        if self.verdict is None:
            return
        line = QRectF(area.x(), area.y(), area.width(), self.line_height)
        pen.text(line, MEASURES[self._measure][0], bold=True)
        if self._measure == "hit_rate":
            pen.text(line, f"± {100 * self.verdict.margin:.1f} points", pen.theme.muted, RIGHT)
        values = {name: getattr(scores, self._measure) for name, scores in self.verdict.scores.items()}
        names, figures = max(pen.width(title) for title, _ in METHODS.values()) + 8, pen.width("00.0%", bold=True) + 8
        for name, value in values.items():
            line.translate(0, line.height())
            is_ours = name == "vectors"
            pen.text(line, METHODS[name][0], bold=is_ours)
            pen.text(line, f"{value:.3f}" if self._measure == "mrr" else f"{value:.1%}", align=RIGHT, bold=is_ours)
            track = QRectF(line.x() + names, line.center().y() - 4, line.width() - names - figures, 8)
            pen.bar(track, value / (max(values.values()) or 1), pen.theme.accent if is_ours else pen.theme.faint)


class QualityTab(Panel):
    def __init__(self, state: State, files: FileCommands) -> None:
        super().__init__(state.current_changed)
        self._state, self._files = state, files
        self.caption = label(role="muted", wrap=True)
        self.charts = [MeasureChart(state, measure) for measure in MEASURES]
        self.count = explained(
            QSpinBox(minimum=1, maximum=MOST_LISTED, value=10, prefix="Top "), "How many for each item"
        )
        self.export = button("Export for every item…", self._export, "Each item's nearest, as a table")
        exporting = row(self.count, self.export, grow=self.export)
        self.setLayout(column(scrolling(column(self.caption, *self.charts, exporting, STRETCH, margin=12))))

    def refresh(self) -> None:
        verdict = held_out_scores(self._state.current.space) if self._state.current else None
        self.caption.setText(
            f"Each method had to find {verdict.split}, having learnt only from the others." if verdict else NOT_JUDGED
        )
        for chart in self.charts:
            chart.verdict = verdict
            chart.setVisible(verdict is not None)
            chart.update()

    def _export(self) -> None:
        def write(path: Path, *, progress: Progress) -> str:
            write_listing(table := top_items(space, k, progress=progress), path)
            return counted(len(table), "line")

        if self._state.current:
            space, k = self._state.current.space, self.count.value()
            self._files.export_file(f"top {k}", dialogs.TABLE_FORMATS, write)
