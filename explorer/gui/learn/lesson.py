"""The lesson's state: the example, the steps taken, and the step that would come next."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from explorer.gui.runner import Runner
from explorer.training.example import WORKED_EXAMPLE, WORKED_RATE, Example

if TYPE_CHECKING:
    from explorer.training.step import Step

PLAY_MS = 350
LARGEST_VALUE = 99.0


class Lesson(QObject):
    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.example, self.rate, self.hold_contexts = WORKED_EXAMPLE, WORKED_RATE, False
        # For each thing that Undo can take back: the example before it, and the loss there if it was a step.
        self._past: list[tuple[Example, float | None]] = []
        self.next: Step | None = None
        self.after_next: Step | None = None
        self._player = QTimer(self, interval=PLAY_MS)
        self._player.timeout.connect(self.step)
        self._sgd_step: Any = None
        Runner(self).submit(_load_trainer, self._become_ready, self.failed.emit)

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_step(self) -> bool:
        return self.next is not None and bool(abs(self.next.after.vectors).max() <= LARGEST_VALUE)

    @property
    def losses(self) -> list[float]:
        """The loss before each step taken, and now."""
        return [loss for _, loss in self._past if loss is not None] + ([self.next.loss] if self.next else [])

    def step(self) -> None:
        if self.next and self.can_step:
            self._past.append((self.example, self.next.loss))
            self._show(self.next.after)
        else:
            self.play(False)

    def edit(self, example: Example, *, continuing: bool = False) -> None:
        """`continuing` joins this to the edit before, so that one Undo takes back a whole drag."""
        if not continuing:
            self._past.append((self.example, None))
        self._show(example)

    def undo(self) -> None:
        self._player.stop()
        if self._past:
            self._show(self._past.pop()[0])

    def reset(self) -> None:
        self._player.stop()
        self._past.clear()
        self.rate, self.hold_contexts = WORKED_RATE, False
        self._show(WORKED_EXAMPLE)

    def play(self, playing: bool) -> None:
        self._player.start() if playing else self._player.stop()
        self.changed.emit()

    def set_rate(self, rate: float) -> None:
        self.rate = rate
        self._show(self.example)

    def set_hold_contexts(self, hold: bool) -> None:
        self.hold_contexts = hold
        self._show(self.example)

    def _become_ready(self, sgd_step: Any) -> None:
        self._sgd_step = sgd_step
        self._show(self.example)

    def _show(self, example: Example) -> None:
        self.example = example
        if self._sgd_step:
            step = self.next = self._sgd_step(example, self.rate, hold_contexts=self.hold_contexts)
            self.after_next = self._sgd_step(step.after, self.rate)
        self.changed.emit()


def _load_trainer(progress: object) -> Any:
    """The first step loads or compiles the kernel, so it is taken off the window's thread."""
    sgd_step = import_module("explorer.training.step").sgd_step
    sgd_step(WORKED_EXAMPLE, WORKED_RATE)
    return sgd_step
