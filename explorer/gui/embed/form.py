"""What to embed, and with which model."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from explorer.gui import dialogs
from explorer.gui.source_choice import SourceChoice
from explorer.gui.widgets import button, choice, column, explained, label, narrowed, row
from explorer.study import CONTEXTS, DEFAULT_MODELS, PHOTOS, TEXTS, TOKENS


class Kind(NamedTuple):
    title: str
    meaning: str
    other_models: tuple[str, ...]


KINDS = {
    TEXTS: Kind(
        "Texts",
        "A point for each row of a table, or each line of a text. The search box then takes sentences.",
        (
            "sentence-transformers/all-mpnet-base-v2",
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "intfloat/e5-small-v2",
        ),
    ),
    PHOTOS: Kind(
        "Photos",
        "A point for each photo in a folder and its subfolders. With a CLIP model, text can find them.",
        ("microsoft/resnet-50", "openai/clip-vit-base-patch32"),
    ),
    CONTEXTS: Kind(
        "A word in context",
        "A point for each occurrence of one word, so that its senses come apart. Give a text, or type sentences.",
        ("google-bert/bert-base-uncased", "google-bert/bert-base-multilingual-cased", "FacebookAI/roberta-base"),
    ),
    TOKENS: Kind(
        "A model's tokens",
        "The table in which a language model looks up each token.",
        ("openai-community/gpt2", "google-bert/bert-base-uncased"),
    ),
}
EXAMPLE_WORD = "bank"
EXAMPLE_SENTENCES = """We sat on the bank of the river.
The boat drifted towards the far bank of the stream.
Reeds grew along the muddy bank.
The river burst its bank after the storm.
He fished from the grassy bank of the canal.
An otter slid down the bank into the water.
She opened an account at the bank.
The bank refused to lend him the money.
I paid the cheque into my bank this morning.
The bank raised its interest rates.
He asked the bank for a mortgage.
Her savings are safe in the bank."""


class EmbedForm(QWidget):
    kind_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.kinds = choice({name: kind.title for name, kind in KINDS.items()}, "What each point will stand for")
        self.meaning = label(role="muted", wrap=True)
        self.source = SourceChoice("Drop a file or a folder", "A folder of photos, or of texts")
        self.word = explained(QLineEdit(EXAMPLE_WORD), "The word whose occurrences become points")
        self.sentences = explained(QPlainTextEdit(EXAMPLE_SENTENCES), "One sentence on each line")
        self.sentences.setTabChangesFocus(True)
        self.model = narrowed(explained(QComboBox(editable=True), "A name on Hugging Face, or a folder"), 10)
        self.model.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.model.setCompleter(None)  # type: ignore[arg-type]
        pick = button("Use a folder…", self._choose_model, "A model that is saved on this computer", "link")
        self._word_title = label("Word", "strong")
        parts = self.kinds, self.meaning, self._word_title, self.word, self.source
        title = label("Model", "strong")
        self.setLayout(column(*parts, row(title, pick, grow=title), self.model))
        # A dropped file is for the window, and these would paste its address.
        for box in (self.sentences, self.sentences.viewport(), self.word, *self.model.findChildren(QLineEdit)):
            box.setAcceptDrops(False)
        self.kinds.currentIndexChanged.connect(self._follow_kind)
        self._follow_kind()

    @property
    def kind(self) -> str:
        return self.kinds.currentData()

    def set_kind(self, kind: str) -> None:
        self.kinds.setCurrentIndex(self.kinds.findData(kind))

    def _choose_model(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self.model.setEditText(str(paths[0]))

        dialogs.choose_folder(self, chosen, "Choose a model's folder")

    def _follow_kind(self) -> None:
        self.meaning.setText(KINDS[self.kind].meaning)
        self.model.clear()
        self.model.addItems([DEFAULT_MODELS[self.kind], *KINDS[self.kind].other_models])
        self.model.view().setMinimumWidth(self.model.view().sizeHintForColumn(0) + 28)
        self.source.setVisible(self.kind != TOKENS)
        for widget in (self._word_title, self.word):
            widget.setVisible(self.kind == CONTEXTS)
        self.kind_changed.emit()
