"""The few questions that need a window of their own. None blocks: each calls back with its answer."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

APP_NAME = "Embedding Explorer"
VECTOR_FILES = ["All files (*)", "Vectors (*.txt *.vec *.bin *.npy *.emb *.tsv *.gz)"]
TEXT_FILES = ["All files (*)", "Texts (*.txt *.text *.md *.gz)"]
SAVE_FORMATS = {
    "word2vec binary (*.bin)": "bin",
    "word2vec text (*.txt *.vec)": "txt",
    "NumPy array with a label file (*.npy)": "npy",
}
Button = QMessageBox.StandardButton


def choose_files(parent: QWidget, chosen: Callable[[list[Path]], object]) -> None:
    dialog = _file_dialog(parent, "Open vectors or a text", VECTOR_FILES, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.open()


def choose_text(parent: QWidget, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, "Choose a text to train on", TEXT_FILES, lambda paths: chosen(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_destination(parent: QWidget, name: str, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, "Save vectors", list(SAVE_FORMATS), lambda paths: chosen(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(SAVE_FORMATS.values())))
    dialog.filterSelected.connect(lambda selected: dialog.setDefaultSuffix(SAVE_FORMATS[selected]))
    dialog.selectFile(name.partition(".")[0])
    dialog.open()


def confirm_loss(parent: QWidget, text: str, discard: Callable[[], object], save: Callable[[], object] | None) -> None:
    box = _message_box(parent, text, Button.Discard | Button.Cancel | (Button.Save if save else Button.NoButton))
    box.setIcon(QMessageBox.Icon.Warning)
    box.setDefaultButton(Button.Save if save else Button.Cancel)
    answers = {Button.Discard: discard, Button.Save: save}
    box.finished.connect(lambda: (answers.get(box.standardButton(box.clickedButton())) or (lambda: None))())
    box.open()


def about(parent: QWidget) -> None:
    text = (
        f"{APP_NAME} {version('embedding-explorer-desktop')}, under the MIT licence.\n\n"
        "The sample's vectors were trained on text by Wikipedia's contributors, and are shared under CC BY-SA 3.0."
    )
    _message_box(parent, text, Button.Close).open()


def _file_dialog(
    parent: QWidget, title: str, filters: list[str], chosen: Callable[[list[Path]], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    dialog.accepted.connect(lambda: chosen([Path(name) for name in dialog.selectedFiles()]))
    return dialog


def _message_box(parent: QWidget, text: str, buttons: QMessageBox.StandardButton) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, APP_NAME, text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box
