"""The few questions that need a window of their own. None blocks: each calls back with its answer."""

import re
from collections.abc import Callable
from pathlib import Path
lazy from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

APP_NAME = "Embedding Explorer"
VECTOR_FILES = [
    "All files (*)",
    "Projects (*.explorer)",
    "Vectors (*.txt *.vec *.bin *.model *.kv *.npy *.npz *.safetensors *.pt *.pbtxt *.gz *.bz2 *.xz *.zip)",
    "Tables (*.csv *.tsv *.parquet *.arrow *.feather *.json *.jsonl)",
]
TEXT_FILES = ["All files (*)", "Texts (*.txt *.text *.md *.gz *.bz2 *.xz *.zip)", VECTOR_FILES[-1]]
SAVE_FORMATS = {
    "Project, with its map and selections (*.explorer)": "explorer",
    "CSV table (*.csv)": "csv",
    "Parquet table (*.parquet)": "parquet",
    "word2vec binary (*.bin)": "bin",
    "word2vec text (*.txt *.vec)": "txt",
    "NumPy array with a label file (*.npy)": "npy",
    "Projector tensor with a metadata file (*.tsv)": "tsv",
}
FIGURE_FORMATS = {"PNG image (*.png)": "png", "SVG drawing (*.svg)": "svg"}
TABLE_FORMATS = {title: suffix for title, suffix in SAVE_FORMATS.items() if suffix in ("csv", "parquet")}
Button = QMessageBox.StandardButton


def choose_files(parent: QWidget, chosen: Callable[[list[Path]], object], *, several: bool = True) -> None:
    dialog = _file_dialog(parent, "Open vectors or a text", VECTOR_FILES, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_folder(
    parent: QWidget,
    chosen: Callable[[list[Path]], object],
    title: str = "Open a folder of shards or texts, or a TensorBoard log",
) -> None:
    dialog = _file_dialog(parent, title, [], chosen)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def choose_text(parent: QWidget, chosen: Callable[[Path], object], title: str = "Choose a text") -> None:
    dialog = _file_dialog(parent, title, TEXT_FILES, lambda paths: chosen(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_texts(parent: QWidget, chosen: Callable[[Path], object]) -> None:
    choose_folder(parent, lambda paths: chosen(paths[0]), "Choose a folder of texts")


def choose_destination(
    parent: QWidget,
    title: str,
    name: str,
    suffix: str,
    chosen: Callable[[Path], object],
    kinds: dict[str, str] = SAVE_FORMATS,
) -> None:
    dialog = _file_dialog(parent, title, list(kinds), lambda paths: chosen(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectNameFilter(next(kind for kind in kinds if kinds[kind] == suffix))
    dialog.setDefaultSuffix(suffix)
    dialog.filterSelected.connect(lambda selected: dialog.setDefaultSuffix(kinds[selected]))
    # Whatever followed a dot would be taken for the suffix.
    dialog.selectFile(re.sub(r"[./\\:]", " ", name))
    dialog.open()


def ask_name(parent: QWidget, question: str, named: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(APP_NAME)
    dialog.setLabelText(question)
    dialog.textValueSelected.connect(named)
    dialog.open()


def offer_recovery(parent: QWidget, text: str, recover: Callable[[], object], discard: Callable[[], object]) -> None:
    box = _message_box(parent, text, Button.Open | Button.Discard | Button.Cancel)
    box.button(Button.Open).setText("Recover")
    box.button(Button.Cancel).setText("Ask Next Time")
    box.setDefaultButton(Button.Open)
    _open_with_answers(box, {Button.Open: recover, Button.Discard: discard})


def confirm_loss(parent: QWidget, text: str, discard: Callable[[], object], save: Callable[[], object] | None) -> None:
    box = _message_box(parent, text, Button.Discard | Button.Cancel | (Button.Save if save else Button.NoButton))
    box.setIcon(QMessageBox.Icon.Warning)
    box.setDefaultButton(Button.Save if save else Button.Cancel)
    _open_with_answers(box, {Button.Discard: discard, Button.Save: save})


def about(parent: QWidget) -> None:
    text = (
        f"{APP_NAME} {version('embedding-explorer-desktop')}, under the MIT licence.\n\n"
        "The sample's vectors were trained on text by Wikipedia's contributors, and are shared under CC BY-SA 3.0."
    )
    _message_box(parent, text, Button.Close).open()


def _open_with_answers(
    box: QMessageBox, answers: dict[QMessageBox.StandardButton, Callable[[], object] | None]
) -> None:
    box.finished.connect(lambda: (answers.get(box.standardButton(box.clickedButton())) or (lambda: None))())
    box.open()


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
