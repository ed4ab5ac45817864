"""Hands a file to the page that can use it. A page is made when it is first shown, and only then listens."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from explorer.gui.state import EMBED, JUDGE, LEARN, TRAIN, State
from explorer.gui.theme import RESOURCES


class Offers(QObject):
    corpus_offered = Signal(Path)
    # With its catalogue, or None.
    log_offered = Signal(Path, object)
    # For whichever of the Train page's forms is in view.
    file_offered = Signal(Path)
    lesson_text_offered = Signal(Path)
    input_offered = Signal(Path)
    # With its kind, if that is plain.
    test_offered = Signal(str, Path)

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._state = state

    def training(self, path: Path) -> None:
        self._state.set_page(TRAIN)
        self.corpus_offered.emit(path)

    def log(self, path: Path, catalogue: Path | None = None) -> None:
        self._state.set_page(TRAIN)
        self.log_offered.emit(path, catalogue)

    def shop_log(self) -> None:
        self.log(RESOURCES / "samples" / "shop-log.csv.gz", RESOURCES / "samples" / "shop-catalogue.csv")

    def embedding(self, path: Path) -> None:
        self._state.set_page(EMBED)
        self.input_offered.emit(path)

    def test(self, path: Path, kind: str = "") -> None:
        self._state.set_page(JUDGE)
        self.test_offered.emit(kind, path)

    def text(self, path: Path) -> None:
        """To the page in view or, from the map, to train on."""
        takers = {
            LEARN: self.lesson_text_offered.emit,
            EMBED: self.embedding,
            JUDGE: self.test,
            TRAIN: self.file_offered.emit,
        }
        takers.get(self._state.page, self.training)(path)
