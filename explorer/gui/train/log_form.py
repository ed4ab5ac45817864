"""Which log to train on, and how."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from explorer.errors import InputError, visible
from explorer.gui import dialogs
from explorer.gui.settings_form import SettingsForm
from explorer.gui.source_choice import SourceChoice
from explorer.gui.state import State
from explorer.gui.train.log_preview import LogPreview
from explorer.gui.widgets import ElidedLabel, button, choice, column, explained, framed, icon_button, row
from explorer.items.preview import LogSurvey
from explorer.items.settings import METHODS, ItemSettings
from explorer.jobs.late import job_named
from explorer.model import METHODS as METHOD_TITLES
from explorer.training.forecast import Forecast

NO_CATALOGUE = "A catalogue, if you have one"
EVALUATE_TIP = "Train a second time without some sequences, and score that on them. It takes twice as long."
METHOD_TIP = "Skip-gram predicts the other items from each one, and CBOW each item from the others."


class LogForm(QWidget):
    # The first means that the log must be read again.
    source_changed, settings_changed = Signal(), Signal()
    INVITATION = "Drop a table of events, or a text with one basket or playlist on each line. Then press Train."
    FIGURES = ("Events to train on", "Items", "Expected time", "Events a second", "Loss")
    title = "items"

    def __init__(self, state: State) -> None:
        super().__init__()
        self.source, self.preview = SourceChoice("Drop an event log here", ""), LogPreview(state)
        self.catalogue: Path | None = None
        self._catalogue_name = ElidedLabel(NO_CATALOGUE, "muted")
        pick = button(
            "File…", lambda: dialogs.choose_text(self, self.set_catalogue, "Choose a catalogue"), "Names and attributes"
        )
        self._remove = icon_button("close", "Use no catalogue", lambda: self.set_catalogue(None))
        self._remove.hide()
        self.evaluate = explained(QCheckBox("Judge on held-out sequences"), EVALUATE_TIP)
        self.fields = SettingsForm(ItemSettings)
        self.method = choice({name: METHOD_TITLES[name] for name in METHODS}, METHOD_TIP)
        self.fields.add("Method", self.method, row=0)
        self.fields.connect_changes(self.settings_changed)
        for signal in (self.evaluate.toggled, self.method.currentIndexChanged):
            signal.connect(self.settings_changed)
        self.source.changed.connect(self._start_afresh)
        self.preview.changed.connect(self.source_changed)
        self._is_judging_chosen = False
        self.evaluate.clicked.connect(lambda: setattr(self, "_is_judging_chosen", True))
        catalogue = framed(
            row(self._catalogue_name, self._remove, pick, margin=8, spacing=4, grow=self._catalogue_name), "card"
        )
        self.setLayout(column(self.source, catalogue, self.evaluate, self.fields))

    def set_log(self, path: Path, catalogue: Path | None) -> None:
        self._name_catalogue(catalogue)
        self.source.set_path(path)

    def set_catalogue(self, path: Path | None) -> None:
        self._name_catalogue(path)
        self.preview.forget("group")
        self.source_changed.emit()

    def take(self, path: Path, *, is_table: bool) -> None:
        """A table that is not plainly a log is the catalogue of one that is ready."""
        if is_table and self.preview.is_ready:
            self.set_catalogue(path)
        else:
            self.source.set_path(path)

    def survey_job(self) -> Callable[..., LogSurvey]:
        return job_named("items.surveying.survey_log", self.source.path, self.catalogue, **self.preview.options)

    def training_job(self) -> Callable[..., Any]:
        options = {**self.preview.options, **self._settings, "evaluate": self.evaluate.isChecked()}
        return job_named("items.training.train_items", self.source.path, self.catalogue, **options)

    def show_survey(self, survey: LogSurvey) -> str:
        self.preview.show_survey(survey)
        if not (self._is_judging_chosen or survey.problem):
            self.evaluate.setChecked(survey.can_be_judged)
        return ""

    def forecast(self, survey: LogSurvey) -> Forecast:
        if survey.problem:
            raise InputError(survey.problem)
        return survey.forecast(ItemSettings(**self._settings), evaluate=self.evaluate.isChecked())

    @property
    def _settings(self) -> dict[str, Any]:
        return {"method": self.method.currentData(), **self.fields.values()}

    def _name_catalogue(self, path: Path | None) -> None:
        self.catalogue = path
        self._catalogue_name.setText(visible(path.name) if path else NO_CATALOGUE)
        self._remove.setVisible(path is not None)

    def _start_afresh(self) -> None:
        self.preview.clear()
        self.source_changed.emit()
