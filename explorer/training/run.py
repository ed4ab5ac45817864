"""Takes a learner through its strides: reports on it, pauses or stops it, and catches it if it diverges."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.arrays import frozen
from explorer.errors import InputError
from explorer.lanes import packed
from explorer.model import Model
from explorer.progress import Progress, Status
from explorer.training.learning import Learner
from explorer.training.reports import Steering, TrainingReport
from explorer.training.vocabulary import Vocabulary

CURVE_POINTS = 60
# A few unlucky examples are no sign of divergence.
ENOUGH_EXAMPLES = 32
PAUSED_SECONDS = 0.05


class Run:
    """Only a run with `steering` is watched, and takes pictures."""

    def __init__(
        self,
        learner: Learner,
        vocabulary: Vocabulary,
        settings: Any,
        progress: Progress,
        steering: Callable[[], Steering] | None = None,
    ) -> None:
        self._learner, self._settings, self._progress = learner, settings, progress
        self._tokens, self._size = vocabulary.tokens, len(vocabulary.words)
        self._steering, self._watcher = steering or Steering, None
        if steering:
            from explorer.training.watching import Watcher

            self._watcher = Watcher(vocabulary.words)
        self.done = 0.0
        self._curve: list[tuple[float, float]] = []
        self._probes: tuple[str, ...] | None = None
        self._started = time.perf_counter()

    def to_the_end(self) -> Model:
        loss, examples = 0.0, 0
        self._report()
        with closing(self._learner.strides()) as strides:
            for stride in strides:
                self.done, loss, examples = stride.done, loss + stride.loss, examples + stride.examples
                if not loss <= self._learner.hopeless_loss * max(examples, ENOUGH_EXAMPLES):
                    raise self._diverged()
                if examples and self.done * CURVE_POINTS >= len(self._curve) + 1:
                    self._curve.append((self.done * self._settings.epochs, loss / examples))
                    loss, examples = 0.0, 0
                self._report()
                self._wait_while_paused()
                if self._steering().finish and (self._curve or examples):
                    break
        if not (self._curve or examples):
            raise InputError(
                "No word was seen beside another, so there is nothing to learn. Use running text, or a higher sample."
            )
        model = self._learner.model()
        with np.errstate(all="ignore"):
            if not np.isfinite(model.W.sum() + model.C.sum()):
                raise self._diverged()
        self._report(is_last=True)
        # Last of all, since it spoils the learner's tables.
        return replace(model, W=frozen(packed(model.W)), C=frozen(packed(model.C)))

    def _wait_while_paused(self) -> None:
        while self._steering().paused and not self._steering().finish:
            paused = time.perf_counter()
            self._report("Paused")
            time.sleep(PAUSED_SECONDS)
            self._started += time.perf_counter() - paused

    def _report(self, verb: str = "Training", *, is_last: bool = False) -> None:
        epochs, done, seconds = self._settings.epochs, self.done, time.perf_counter() - self._started
        frame, probes = None, self._steering().probes
        if self._watcher and (is_last or probes != self._probes or self._watcher.is_due(done, seconds)):
            frame, self._probes = self._watcher.frame(self._learner.model(), probes, done, epochs), probes
        speed = done * epochs * self._tokens / seconds
        left = 0 if is_last else seconds * (1 - done) / done if done else np.nan
        curve, unit = tuple(self._curve), self._settings.UNIT
        report = TrainingReport(self._settings, self._tokens, self._size, speed, seconds, left, curve, frame)
        text = f"{verb}: epoch {min(int(done * epochs) + 1, epochs)} of {epochs}, {speed:,.0f} {unit}s a second"
        self._progress(Status(text, done, report, must_arrive=frame is not None))

    def _diverged(self) -> InputError:
        rate = self._settings.rate
        return InputError(f"Training diverged: the learning rate {rate:g} is too high. Try {rate / 5:g}.")
