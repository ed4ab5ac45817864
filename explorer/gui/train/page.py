"""The Train page: the form, what the run will come to, and the run itself."""

import math
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QProgressBar, QStackedWidget, QTabWidget, QWidget

from explorer.errors import InputError, counted
from explorer.formats.prose import is_table_name
from explorer.gui.banner import Banner
from explorer.gui.open_space import OpenSpace
from explorer.gui.state import RECOMMEND, TRAIN, Notice, notice_of
from explorer.gui.status_bar import show_fraction
from explorer.gui.train.form import TrainingForm
from explorer.gui.train.live_view import LiveView
from explorer.gui.train.log_form import LogForm
from explorer.gui.widgets import STRETCH, ElidedLabel, button, column, framed, plain_tooltip, row, scrolling
from explorer.gui.workspace import Workspace
from explorer.training.reports import Steering, TrainingReport

FIGURES = TrainingForm.FIGURES
NO_FIGURE = "–"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


class TrainPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._state, self._runner = workspace, workspace.state, workspace.training
        self._survey: Any = None
        self._is_survey_due = self._was_training = False
        self._steering = Steering()
        self.text_form, self.log_form = TrainingForm(), LogForm(self._state)
        self.live, self.banner = LiveView(self._state), Banner()
        self.start = button("Train", self._train, "Learn a vector for each word or item", "primary")
        self.start.setAutoDefault(True)
        self.pause = button("Pause", lambda: self._steer(paused=not self._steering.paused), "Hold the run, or go on")
        self.stop = button("Stop and keep", lambda: self._steer(finish=True), "End here, and open the vectors so far")
        self.cancel = button("Cancel", self._runner.cancel, "Stop training and discard the vectors")
        self.to_embed = button(
            "Embed its lines instead", self._embed, "One point for each line, from a pretrained model", "link"
        )
        self.to_log = button("Read each line as a basket or playlist", self._read_as_log, role="link")
        self.forms = QTabWidget(usesScrollButtons=False)
        for title, parts in (("Words", (self.text_form, self.to_embed, self.to_log)), ("Items", (self.log_form,))):
            self.forms.addTab(scrolling(column(*parts, STRETCH, margin=14)), f"Train {title.lower()}")
        buttons = row(self.start, self.pause, self.stop, self.cancel, margin=14, spacing=6)
        controls = framed(column(self.forms, buttons, spacing=0, grow=self.forms))
        controls.setFixedWidth(340)

        self.figures = {title: ElidedLabel(NO_FIGURE, size=1.5) for title in FIGURES}
        self._titles = {title: ElidedLabel(title, "muted") for title in FIGURES}
        tiles = [
            framed(column(self.figures[each], self._titles[each], margin=10, spacing=0), "card") for each in FIGURES
        ]
        self.opening, self.status = ElidedLabel(role="muted"), ElidedLabel()
        self.bar = QProgressBar(textVisible=False, value=0)
        self._views = QStackedWidget()
        for view in (self.live, self.log_form.preview):
            self._views.addWidget(view)
        results = column(self.banner, row(*tiles), self.opening, self.status, self.bar, self._views, grow=self._views)
        results.setContentsMargins(2, 14, 14, 14)
        self.setLayout(row(controls, results, spacing=0, grow=results))

        workspace.offers.corpus_offered.connect(self._take_corpus)
        workspace.trainer.finished.connect(self._finish)
        workspace.offers.log_offered.connect(self._take_log)
        workspace.offers.file_offered.connect(self._take_file)
        for form in (self.text_form, self.log_form):
            form.source_changed.connect(partial(self._look_at_source, form))
            form.settings_changed.connect(self._show_forecast)
        self.forms.currentChanged.connect(lambda: self._look_at_source(self.form))
        self.live.probes.editingFinished.connect(lambda: self._steer(probes=self.live.probe_words))
        self._runner.status_changed.connect(self._refresh)
        self._look_at_source(self.form)
        self._refresh()

    @property
    def form(self) -> TrainingForm | LogForm:
        return self.log_form if self.forms.currentIndex() else self.text_form

    def _embed(self) -> None:
        if self.form.source.path:
            self._workspace.offers.embedding(self.form.source.path)

    def _read_as_log(self) -> None:
        if self.form.source.path:
            self._take_log(self.form.source.path, None)

    def _take_corpus(self, path: Path) -> None:
        self.text_form.source.set_path(path)
        self.forms.setCurrentIndex(0)
        self.start.setFocus()

    def _take_log(self, path: Path, catalogue: Path | None) -> None:
        # A catalogue may be chosen ahead of its log, but another log's does not carry over.
        self.log_form.set_log(path, catalogue or (None if self.log_form.source.path else self.log_form.catalogue))
        self.forms.setCurrentIndex(1)
        self.start.setFocus()

    def _take_file(self, path: Path) -> None:
        if self.form is self.log_form:
            self.log_form.take(path, is_table=is_table_name(path))
        else:
            self._take_corpus(path)

    def _look_at_source(self, form: QWidget) -> None:
        if form is not self.form:
            return
        self._survey, self._is_survey_due = None, self._workspace.trainer.is_running
        if self._is_survey_due:
            return
        self.banner.tell(None)
        self.opening.hide()
        self._views.setCurrentWidget(self.log_form.preview if form is self.log_form else self.live)
        self._show_figures()
        if self.form.source.path:
            self._workspace.trainer.survey(self.form.survey_job(), self._show_survey, self._fail)
        else:
            self._runner.cancel()
            self.status.setText(self.form.INVITATION)
        self._show_buttons()

    def _show_survey(self, survey: Any) -> None:
        self._survey, words = survey, self.form.show_survey(survey)
        self.opening.setText(f"Read as:  {words}")
        self.opening.setToolTip(plain_tooltip(words))
        self.opening.setVisible(bool(words))
        self.status.setText(
            "Press Train to make vectors from this text." if words else "Check the columns, and press Train."
        )
        self._show_forecast()

    def _show_forecast(self) -> None:
        if self._survey is None or self._workspace.trainer.is_running:
            return
        try:
            expected = self.form.forecast(self._survey)
        except InputError as error:
            self.banner.tell(notice_of(error))
            self._show_figures()
            return
        self.banner.tell(Notice("\n".join(self._survey.notes)) if self._survey.notes else None)
        about, over = ("≈ ", "> ") if self._survey.share < 1 else ("", "")
        size = f"{over}{expected.vocabulary_size:,}"
        self._show_figures(f"{about}{expected.tokens:,}", size, f"≈ {duration(expected.seconds)}")
        self.form.fields.show_automatic(expected.settings)

    def _train(self) -> None:
        assert self.form.source.path
        if self._survey and getattr(self._survey, "problem", ""):
            self._show_forecast()
            return
        self.live.set_subject(is_of_items=self.form is self.log_form)
        self._views.setCurrentWidget(self.live)
        self._steering = Steering(self.live.probe_words)
        self.banner.tell(None)
        self._state.noticed.emit(None)
        self.live.clear()
        self.setFocus()
        self._workspace.trainer.train(
            self.form.training_job(), self.form.source.path, self.form.title, self._steering, self._fail
        )

    def _steer(self, **changes: Any) -> None:
        self._steering = self._steering._replace(**changes)
        self._workspace.trainer.steer(self._steering)
        self._show_buttons()

    def _fail(self, error: Exception) -> None:
        (self.banner.tell if self._state.page == TRAIN else self._state.noticed.emit)(notice_of(error))

    def _finish(self, opened: OpenSpace) -> None:
        if opened.is_of_items:
            self._state.set_panel(RECOMMEND)
        show_fraction(self.bar, 1)
        pictures = counted(len(self.live.frames), "picture")
        self.status.setText(f"Finished. Drag the slider under the map to go back through its {pictures}.")

    def _refresh(self) -> None:
        status, is_training = self._runner.status, self._workspace.trainer.is_running
        show_fraction(self.bar, status.fraction if status else 0)
        self._show_buttons()
        if status:
            self.status.setText(status.text)
            if status.partial:
                self._show_report(status.partial)
        elif self.form.source.path:
            self.status.setText("Stopped.")
        self._was_training, has_ended = is_training, self._was_training and not is_training
        if has_ended and self._is_survey_due:
            self._look_at_source(self.form)

    def _show_buttons(self) -> None:
        is_training = self._workspace.trainer.is_running
        self.start.setEnabled(self.form.source.path is not None)
        for each in (self.to_embed, self.to_log):
            each.setVisible(self.text_form.source.path is not None and not is_training)
        self.start.setVisible(not is_training)
        self.forms.setEnabled(not is_training)
        for each in (self.pause, self.stop, self.cancel):
            each.setVisible(is_training)
        self.pause.setText("Resume" if self._steering.paused else "Pause")
        for each in (self.pause, self.stop):
            each.setEnabled(not self._steering.finish)

    def _show_report(self, report: TrainingReport) -> None:
        is_under_way = report.seconds_left > 0 or math.isnan(report.seconds_left)
        seconds = report.seconds_left if is_under_way else report.seconds
        self._show_figures(
            f"{report.tokens:,}",
            f"{report.vocabulary_size:,}",
            NO_FIGURE if math.isnan(seconds) else duration(seconds),
            f"{report.words_a_second:,.0f}",
            f"{report.losses[-1][1]:.4g}" if report.losses else NO_FIGURE,
            time="Time left" if is_under_way else "Time taken",
        )
        self.form.fields.show_automatic(report.settings)
        self.live.add(report)

    def _show_figures(self, *texts: str, time: str = FIGURES[2]) -> None:
        for key, title in zip(FIGURES, self.form.FIGURES, strict=True):
            self._titles[key].setText(time if key == FIGURES[2] else title)
        for index, figure in enumerate(self.figures.values()):
            figure.setText(texts[index] if index < len(texts) else NO_FIGURE)
