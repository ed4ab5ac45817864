"""What to train on, and how."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from explorer.gui.method_choice import MethodChoice
from explorer.gui.settings_form import SettingsForm
from explorer.gui.source_choice import SourceChoice
from explorer.gui.widgets import column, explained
from explorer.training.settings import TOKENISED_MEANING, UNUSED, TrainingSettings


class TrainingForm(QWidget):
    # The first means that the text must be read again.
    text_changed, settings_changed = Signal(), Signal()

    def __init__(self) -> None:
        super().__init__()
        self.source = SourceChoice("Drop a text here", "Every text in a folder")
        self.source.changed.connect(self.text_changed)
        self.tokenised = explained(QCheckBox("Keep case and punctuation"), TOKENISED_MEANING)
        self.tokenised.toggled.connect(self.text_changed)
        self.method, self.fields = MethodChoice(self), SettingsForm(TrainingSettings)
        self.fields.add("Objective", self.method.objectives, row=0)
        self.fields.add("Method", self.method.methods, row=0)
        for field in self.fields.boxes.values():
            field.setKeyboardTracking(False)
            field.valueChanged.connect(self.settings_changed)
        self.method.changed.connect(self._follow_method)
        self.setLayout(column(self.source, self.tokenised, self.fields, spacing=10))

    @property
    def reading(self) -> dict[str, Any]:
        return {**self.source.chosen, "tokenised": self.tokenised.isChecked()}

    @property
    def settings(self) -> dict[str, Any]:
        return {"method": self.method.method, "objective": self.method.objective, **self.fields.values()}

    def _follow_method(self) -> None:
        for name, box in self.fields.boxes.items():
            self.fields.setRowVisible(box, name not in UNUSED[self.method.loss])
        self.settings_changed.emit()
