"""What to train on, and how."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from explorer.errors import visible
from explorer.formats.options import Choice
from explorer.gui import dialogs
from explorer.gui.method_choice import MethodChoice
from explorer.gui.settings_form import SettingsForm
from explorer.gui.widgets import ElidedLabel, button, choice, column, explained, framed, plain_tooltip, row
from explorer.training.settings import TOKENISED_MEANING, UNUSED, TrainingSettings

READING_OPTIONS = {
    "text": ("Text column", "The column of the table that holds the text"),
    "encoding": ("Encoding", "The text is not UTF-8. Choose the encoding that spells its words rightly."),
}


class TrainingForm(QWidget):
    # The first means that the text must be read again.
    text_changed, settings_changed = Signal(), Signal()

    def __init__(self) -> None:
        super().__init__()
        self.corpus: Path | None = None
        self._chosen: dict[str, str] = {}
        self.corpus_name = ElidedLabel("Drop a text here", "strong")
        file = button("File…", lambda: dialogs.choose_text(self, self.set_corpus), "A text, an archive or a table")
        folder = button("Folder…", lambda: dialogs.choose_texts(self, self.set_corpus), "Every text in a folder")
        self.tokenised = explained(QCheckBox("Keep case and punctuation"), TOKENISED_MEANING)
        self.tokenised.toggled.connect(self.text_changed)
        self.method, self.fields = MethodChoice(self), SettingsForm(TrainingSettings)
        self.fields.add("Objective", self.method.objectives, row=0)
        self.fields.add("Method", self.method.methods, row=0)
        self.readings = {name: choice({}, tip) for name, (_, tip) in READING_OPTIONS.items()}
        for name, box in self.readings.items():
            self.fields.add(READING_OPTIONS[name][0], box, row=0)
            box.currentIndexChanged.connect(lambda index, name=name: self._choose_reading(name))
        for field in self.fields.boxes.values():
            field.setKeyboardTracking(False)
            field.valueChanged.connect(self.settings_changed)
        self.method.changed.connect(self._follow_method)
        source = framed(row(self.corpus_name, file, folder, margin=8, spacing=4, grow=self.corpus_name), "card")
        self.setLayout(column(source, self.tokenised, self.fields, spacing=10))
        self.show_choices({})

    @property
    def reading(self) -> dict[str, Any]:
        return {**self._chosen, "tokenised": self.tokenised.isChecked()}

    @property
    def settings(self) -> dict[str, Any]:
        return {"method": self.method.method, "objective": self.method.objective, **self.fields.values()}

    def set_corpus(self, path: Path) -> None:
        self.corpus, self._chosen = path, {}
        self.corpus_name.setText(visible(path.name))
        self.corpus_name.setToolTip(plain_tooltip(str(path)))
        self.show_choices({})
        self.text_changed.emit()

    def show_choices(self, choices: dict[str, Choice]) -> None:
        for name, box in self.readings.items():
            if name in self._chosen:
                continue
            self.fields.setRowVisible(box, name in choices)
            with QSignalBlocker(box):
                box.clear()
                for value, about in choices[name].values.items() if name in choices else ():
                    box.addItem(visible(value) if name == "text" else about, value)
                    if value == choices[name].chosen:
                        box.setCurrentIndex(box.count() - 1)

    def _choose_reading(self, name: str) -> None:
        self._chosen[name] = self.readings[name].currentData()
        self.text_changed.emit()

    def _follow_method(self) -> None:
        for name, box in self.fields.boxes.items():
            self.fields.setRowVisible(box, name not in UNUSED[self.method.loss])
        self.settings_changed.emit()
