"""What passes between a training run and whoever watches it."""

from typing import NamedTuple

from explorer.arrays import Array, Floats
from explorer.training.settings import TrainingSettings


class Steering(NamedTuple):
    # Words whose neighbours are to be shown. With none, some are chosen.
    probes: tuple[str, ...] = ()
    paused: bool = False
    # Stop, and return the vectors as they are.
    finish: bool = False


class Frame(NamedTuple):
    """The vectors at one moment."""

    epoch: float
    words: list[str]
    points: Floats
    groups: Array
    # Each probe's neighbours and their cosines, or None if it is not in the vocabulary.
    neighbours: dict[str, list[tuple[str, float]] | None]


class TrainingReport(NamedTuple):
    """The partial result that a run sends with its progress."""

    settings: TrainingSettings
    tokens: int
    vocabulary_size: int
    words_a_second: float
    seconds: float
    # 0 once it has ended, and NaN until there is something to go by.
    seconds_left: float
    # (Epochs done, mean loss of an example.)
    losses: tuple[tuple[float, float], ...]
    # Each is sent once.
    frame: Frame | None = None
