"""Which text to train on, and how."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from explorer.errors import shortened
from explorer.gui.method_choice import MethodChoice
from explorer.gui.settings_form import SettingsForm
from explorer.gui.source_choice import SourceChoice
from explorer.gui.widgets import column, explained
from explorer.jobs.late import job_named
from explorer.model import METHODS
from explorer.training.forecast import Forecast, Survey, forecast
from explorer.training.settings import TOKENISED_MEANING, UNUSED, TrainingSettings


class TrainingForm(QWidget):
    # The first means that the text must be read again.
    source_changed, settings_changed = Signal(), Signal()
    INVITATION = "Drop a text, a folder of texts, or a table with a text column. Then press Train."
    FIGURES = ("Tokens to train on", "Vocabulary", "Expected time", "Words a second", "Loss")

    def __init__(self) -> None:
        super().__init__()
        self.source = SourceChoice("Drop a text here", "Every text in a folder")
        self.source.changed.connect(self.source_changed)
        self.tokenised = explained(QCheckBox("Keep case and punctuation"), TOKENISED_MEANING)
        self.tokenised.toggled.connect(self.source_changed)
        self.method, self.fields = MethodChoice(self), SettingsForm(TrainingSettings)
        self.fields.add("Objective", self.method.objectives, row=0)
        self.fields.add("Method", self.method.methods, row=0)
        self.fields.connect_changes(self.settings_changed)
        self.method.changed.connect(self._follow_method)
        self.setLayout(column(self.source, self.tokenised, self.fields, spacing=10))

    @property
    def reading(self) -> dict[str, Any]:
        return {**self.source.chosen, "tokenised": self.tokenised.isChecked()}

    @property
    def settings(self) -> dict[str, Any]:
        return {"method": self.method.method, "objective": self.method.objective, **self.fields.values()}

    @property
    def title(self) -> str:
        return METHODS[self.method.method]

    def survey_job(self) -> Callable[..., Survey]:
        return job_named("training.surveying.survey", self.source.path, **self.reading)

    def training_job(self) -> Callable[..., Any]:
        return job_named("training.trainer.train", self.source.path, **self.settings, **self.reading)

    def show_survey(self, survey: Survey) -> str:
        """Returns the first words."""
        self.source.show_choices(survey.choices)
        return "  ".join(shortened(word, 40) for word in survey.opening)

    def forecast(self, survey: Survey) -> Forecast:
        return forecast(survey, TrainingSettings(**self.settings))

    def _follow_method(self) -> None:
        for name, box in self.fields.boxes.items():
            self.fields.setRowVisible(box, name not in UNUSED[self.method.loss])
        self.settings_changed.emit()
