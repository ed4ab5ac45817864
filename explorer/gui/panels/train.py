"""The page that trains word vectors on a text."""

from pathlib import Path

import pyqtgraph as pg
from PySide6.QtWidgets import QCheckBox, QProgressBar, QScrollArea, QWidget

from explorer.errors import visible
from explorer.gui import dialogs
from explorer.gui.banner import Banner, notice_of
from explorer.gui.plots import chart_frame, colour_axes, quieten
from explorer.gui.settings_form import SettingsForm
from explorer.gui.state import TRAIN
from explorer.gui.status_bar import show_fraction
from explorer.gui.widgets import STRETCH, ElidedLabel, button, column, explained, framed, label, plain_tooltip, row
from explorer.gui.workspace import Workspace
from explorer.training.settings import TOKENISED_MEANING, TrainingReport, TrainingSettings

SUMMARY = "Skip-gram with negative sampling: each word learns to tell its true neighbours from random words."
FIGURES = ("Words a second", "Loss", "Words in the text", "Vocabulary")
NO_FIGURE = "–"


class TrainPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._state, self._runner = workspace, workspace.state, workspace.training
        self.corpus: Path | None = None
        self.corpus_name = ElidedLabel("Drop a text file here", "strong")
        self.form = SettingsForm(TrainingSettings)
        self.tokenised = explained(QCheckBox("Keep case and punctuation"), TOKENISED_MEANING)
        self.start = button("Train", self._train, "Learn a vector for each word of the text", "primary")
        self.start.setAutoDefault(True)
        self.cancel = button("Cancel", self._runner.cancel, "Stop training and discard the vectors")
        source = row(self.corpus_name, button("Choose…", self._choose), margin=10, grow=self.corpus_name)
        self._inputs = framed(column(framed(source, "card"), self.form, self.tokenised, spacing=10))
        controls = QScrollArea(widgetResizable=True)
        controls.setFixedWidth(360)
        controls.setWidget(
            framed(
                column(
                    ElidedLabel("Train word vectors", size=1.5),
                    label(SUMMARY, "muted", wrap=True),
                    self._inputs,
                    row(self.start, self.cancel),
                    STRETCH,
                    margin=16,
                    spacing=10,
                )
            )
        )

        self.banner = Banner()
        self.figures = {title: ElidedLabel(NO_FIGURE, size=1.6) for title in FIGURES}
        tiles = [
            framed(column(value, label(title, "muted"), margin=12, spacing=2), "card")
            for title, value in self.figures.items()
        ]
        self.status = ElidedLabel("Choose a text, then press Train. The loss is drawn here as it falls.", "muted")
        self.bar = QProgressBar(textVisible=False, value=0)
        self.plot = pg.PlotWidget(
            enableMenu=False, labels={"bottom": "Epochs", "left": "Loss for each pair of neighbours"}
        )
        quieten(self.plot)
        self.plot.showGrid(x=False, y=True, alpha=0.5)
        self.curve = self.plot.plot(antialias=True)
        chart = chart_frame(self.plot)
        results = column(self.banner, row(*tiles), self.status, self.bar, chart, margin=16, spacing=10, grow=chart)
        self.setLayout(row(controls, results, spacing=0, grow=results))

        self._report: TrainingReport | None = None
        workspace.corpus_offered.connect(self.set_corpus)
        workspace.trained.connect(self._finish)
        self._runner.status_changed.connect(self._refresh)
        self._state.theme_changed.connect(self._paint)
        self._paint()
        self._refresh()

    def set_corpus(self, path: Path) -> None:
        self.corpus = path
        self.corpus_name.setText(visible(path.name))
        self.corpus_name.setToolTip(plain_tooltip(str(path)))
        self.banner.tell(None)
        self._refresh()
        if not self._runner.busy:
            self.status.setText(f"{visible(path.name)} is text, not vectors. Press Train to make vectors from it.")
            self.start.setFocus()

    def _choose(self) -> None:
        dialogs.choose_text(self, self.set_corpus)

    def _train(self) -> None:
        assert self.corpus
        self.banner.tell(None)
        self._show_report(None)
        self.setFocus()
        self._workspace.train(self.corpus, {**self.form.values(), "tokenised": self.tokenised.isChecked()}, self._fail)

    def _fail(self, error: Exception) -> None:
        (self.banner.tell if self._state.page == TRAIN else self._state.noticed.emit)(notice_of(error))

    def _finish(self) -> None:
        show_fraction(self.bar, 1)
        if self._report:
            used = self._report.settings
            self.status.setText(
                f"Finished: {used.epochs} epochs, window {used.window}, subsampling {used.sample:g}, "
                f"learning rate {used.rate:g}. The vectors are open on the map."
            )

    def _refresh(self) -> None:
        status = self._runner.status
        if status is None and self.cancel.isEnabled() and self.corpus:
            self.status.setText("Stopped.")
        self.start.setEnabled(status is None and self.corpus is not None)
        self.cancel.setEnabled(status is not None)
        self._inputs.setEnabled(status is None)
        show_fraction(self.bar, status.fraction if status else 0)
        if status:
            self.status.setText(status.text)
            if status.partial:
                self._show_report(status.partial)

    def _show_report(self, report: TrainingReport | None) -> None:
        self._report = report
        losses = report.losses if report else ()
        texts = [NO_FIGURE] * len(FIGURES)
        if report:
            loss = f"{losses[-1][1]:.3f}" if losses else NO_FIGURE
            texts = [f"{report.words_a_second:,.0f}", loss, f"{report.tokens:,}", f"{report.vocabulary_size:,}"]
            self.plot.setXRange(0, report.settings.epochs, padding=0.01)
        for figure, text in zip(self.figures.values(), texts, strict=True):
            figure.setText(text)
        self.curve.setData([epoch for epoch, _ in losses], [loss for _, loss in losses])

    def _paint(self) -> None:
        theme = self._state.theme
        colour_axes(self.plot, theme.canvas, theme.line, theme.muted)
        self.curve.setPen(pg.mkPen(theme.accent, width=2))
