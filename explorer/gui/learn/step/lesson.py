"""A lesson's state: the example, the steps taken, and the step that would come next."""

from collections import deque
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from explorer.gui.runner import Runner
from explorer.lessons.example import Example
from explorer.lessons.step import Step, look_ahead
from explorer.lessons.toy import Toy

PLAY_MS, TOY_PLAY_MS = 350, 60
# Play starts a step at a time and gathers speed. It stops by itself after each run of steps.
FASTEST_STEPS, RUN_STEPS = 48, 5000
LARGEST_VALUE = 99.0
# An example with more numbers is stepped off the window's thread, and fewer of its steps can be undone.
QUICK_VALUES, REMEMBERED_VALUES = 20_000, 20_000_000


class _Moment(NamedTuple):
    example: Example
    # The model that the example is part of, if there are more examples to come.
    toy: Toy | None
    # (Steps before, loss) for each step, or for each run of them their mean.
    losses: tuple[tuple[int, float], ...] = ()
    steps: int = 0
    # After Play the words are shown alone, until the next Step.
    has_played: bool = False


class Lesson(QObject):
    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rate, self.hold_outputs = 0.0, False
        self.next: Step | None = None
        self.after_next: Step | None = None
        self._start: tuple[Example | Toy, float] | None = None
        self._now: _Moment | None = None
        self._past: deque[_Moment] = deque()
        self._runner, self._player, self._ticks = Runner(self), QTimer(self), 0
        self._player.timeout.connect(self._tick)

    @property
    def toy(self) -> Toy | None:
        return self._now.toy if self._now else None

    @property
    def steps(self) -> int:
        return self._now.steps if self._now else 0

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    @property
    def is_racing(self) -> bool:
        """Whether the examples go by too fast to be read."""
        return self.playing and self.toy is not None

    @property
    def shows_arrows(self) -> bool:
        return not (self.is_racing or (self._now and self._now.has_played))

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_step(self) -> bool:
        return self.next is not None and self.next.largest_value <= LARGEST_VALUE

    @property
    def losses(self) -> list[tuple[int, float]]:
        """A toy's examples differ from each other, so the one to come is no part of its curve."""
        if not (self._now and self.next):
            return []
        return [*self._now.losses, *([] if self.toy else [(self.steps, self.next.loss)])]

    def begin(self, start: Example | Toy, rate: float) -> None:
        self._player.stop()
        self._start, self.rate, self.hold_outputs = (start, rate), rate, False
        moment = _Moment(start.example, start) if isinstance(start, Toy) else _Moment(start, None)
        self._past = deque(maxlen=max(REMEMBERED_VALUES // moment.example.vectors.size, 2))
        self._show(moment)

    def reset(self) -> None:
        if self._start:
            self.begin(*self._start)

    def step(self, count: int = 1, *, continuing: bool = False) -> None:
        """`continuing` joins this to the change before, so that one Undo takes back both."""
        if self._runner.busy:
            return
        if not (self._now and self.next and self.can_step):
            self.play(False)
            return
        now, example, toy, loss = self._now, self.next.after, None, self.next.loss
        if now.toy:
            toy, loss = now.toy.played(count, self.rate, hold_outputs=self.hold_outputs)
            example = toy.example
        losses = (*now.losses, (now.steps, loss))
        self._change(_Moment(example, toy, losses, now.steps + count, has_played=continuing), continuing)

    def edit(self, example: Example, *, continuing: bool = False) -> None:
        if now := self._now:
            toy = now.toy and now.toy.edited(example)
            self._change(now._replace(example=toy.example if toy else example, toy=toy), continuing)

    def undo(self) -> None:
        self._player.stop()
        if self._past:
            self._show(self._past.pop())

    def play(self, playing: bool) -> None:
        if playing != self.playing:
            self._ticks = 0
            self._player.start(TOY_PLAY_MS if self.toy else PLAY_MS) if playing else self._player.stop()
            self.changed.emit()

    def set_rate(self, rate: float) -> None:
        self.rate = rate
        self._show(self._now)

    def set_hold_outputs(self, hold: bool) -> None:
        self.hold_outputs = hold
        self._show(self._now)

    def _tick(self) -> None:
        self._ticks += 1
        if self.toy is None:
            self.step()
            return
        left = RUN_STEPS - self.steps % RUN_STEPS
        count = min(self._ticks, FASTEST_STEPS, left)
        if count == left:
            self._player.stop()
        self.step(count, continuing=self._ticks > 1)

    def _change(self, moment: _Moment, continuing: bool) -> None:
        if self._now and not continuing:
            self._past.append(self._now)
        self._show(moment)

    def _show(self, moment: _Moment | None) -> None:
        def take(steps: tuple[Step, Step]) -> None:
            self.next, self.after_next = steps
            self.changed.emit()

        if moment is None:
            return
        self._now, arguments = moment, (moment.example, self.rate, self.hold_outputs)
        self._runner.cancel()
        if moment.example.vectors.size <= QUICK_VALUES:
            take(look_ahead(*arguments))
        else:
            self._runner.submit(lambda progress: look_ahead(*arguments), take, self.failed.emit)
