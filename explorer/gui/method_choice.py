"""The two lists that choose a way of training."""

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from explorer.gui.widgets import choice
from explorer.model import METHODS, OBJECTIVES, loss_of

METHOD_TIP = (
    "Skip-gram predicts a word's neighbours from the word, and CBOW the word from its neighbours. "
    "GloVe counts neighbours first, and fits the vectors to the counts."
)
OBJECTIVE_TIP = (
    "How a prediction is scored: against a few random words, down a tree of yes-or-no choices, "
    "or against every word, which is exact but slow."
)


class MethodChoice(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.methods = choice(METHODS, METHOD_TIP, self._follow)
        self.objectives = choice(OBJECTIVES, OBJECTIVE_TIP, self._follow)
        self.objectives.setPlaceholderText("Least squares")
        self.method, self._objective = "skipgram", "negative"

    @property
    def objective(self) -> str:
        return "negative" if self.method == "glove" else self._objective

    @property
    def loss(self) -> str:
        return loss_of(self.method, self.objective)

    def choose(self, method: str, objective: str, *, fixed: bool = False) -> None:
        """Without a signal."""
        self.method, self._objective = method, objective if objective in OBJECTIVES else self._objective
        with QSignalBlocker(self.methods), QSignalBlocker(self.objectives):
            self.methods.setCurrentIndex(self.methods.findData(method))
            self.objectives.setCurrentIndex(self.objectives.findData(self.loss))
        self.methods.setEnabled(not fixed)
        self.objectives.setEnabled(not fixed and method != "glove")

    def _follow(self, value: str) -> None:
        self.choose(self.methods.currentData(), self.objectives.currentData())
        self.changed.emit()
