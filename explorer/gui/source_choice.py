"""The file or folder that a page works on, and the choices that reading it leaves open."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from explorer.errors import visible
from explorer.formats.options import Choice
from explorer.gui import dialogs
from explorer.gui.widgets import ElidedLabel, button, choice, column, framed, narrowed, plain_tooltip, row

READING_OPTIONS = {
    "text": ("Text column", "The column of the table that holds the text"),
    "encoding": ("Encoding", "The text is not UTF-8. Choose the encoding that spells its words rightly."),
}


class SourceChoice(QWidget):
    # It must be read again.
    changed = Signal()

    def __init__(self, invitation: str, folder_tip: str) -> None:
        """Without a tip, no folder can be chosen."""
        super().__init__()
        self.path: Path | None = None
        self.chosen: dict[str, str] = {}
        self._invitation, self.name = invitation, ElidedLabel(invitation, "strong")
        file = button("File…", lambda: dialogs.choose_text(self, self.set_path), "A text, an archive or a table")
        folder = button(
            "Folder…",
            lambda: dialogs.choose_folder(self, lambda paths: self.set_path(paths[0]), folder_tip),
            folder_tip,
        )
        self.readings = {name: narrowed(choice({}, tip), 8) for name, (_, tip) in READING_OPTIONS.items()}
        self._fields = QFormLayout(horizontalSpacing=16, verticalSpacing=6)
        for name, box in self.readings.items():
            self._fields.addRow(READING_OPTIONS[name][0], box)
            box.currentIndexChanged.connect(lambda index, name=name: self._choose(name))
        self.setLayout(
            column(framed(row(self.name, file, folder, margin=8, spacing=4, grow=self.name), "card"), self._fields)
        )
        folder.setVisible(bool(folder_tip))
        self.show_choices({})

    def set_path(self, path: Path | None) -> None:
        self.path, self.chosen = path, {}
        self.name.setText(visible(path.name) if path else self._invitation)
        self.name.setToolTip(plain_tooltip(str(path or "")))
        self.show_choices({})
        self.changed.emit()

    def show_choices(self, choices: dict[str, Choice]) -> None:
        for name, box in self.readings.items():
            if name in self.chosen:
                continue
            self._fields.setRowVisible(box, name in choices)
            with QSignalBlocker(box):
                box.clear()
                for value, about in choices[name].values.items() if name in choices else ():
                    box.addItem(visible(value) if name == "text" else about, value)
                    if value == choices[name].chosen:
                        box.setCurrentIndex(box.count() - 1)

    def _choose(self, name: str) -> None:
        self.chosen[name] = self.readings[name].currentData()
        self.changed.emit()
