"""What a training run can be told, the limits of each setting, and the values chosen for those left open."""

from dataclasses import dataclass, replace
from typing import Any

from explorer.errors import require_choice
from explorer.settings import require_within_limits, setting
from explorer.threads import CORES

METHODS = ("skipgram",)
OBJECTIVES = ("negative",)
TOKENISED_MEANING = "Take the text as it is, split at spaces only, instead of lower-casing it and dropping punctuation."


@dataclass(frozen=True)
class TrainingSettings:
    method: str = METHODS[0]
    objective: str = OBJECTIVES[0]
    tokenised: bool = False
    dims: int = setting(100, 1, 4096, "Dimensions", "How many numbers each word's vector has.")
    window: int | None = setting(None, 1, 200, "Window", "How many words on each side count as neighbours.")
    negatives: int = setting(5, 1, 200, "Negatives", "How many random words each true pair is told apart from.")
    min_count: int = setting(5, 1, 10**9, "Minimum count", "Words that occur less often get no vector.")
    sample: float | None = setting(
        None, 0.0, 1.0, "Subsampling", "Words with more than this share of the text are thinned out; 0 keeps them all."
    )
    epochs: int | None = setting(None, 1, 100_000, "Epochs", "How many times the text is read.")
    rate: float | None = setting(None, 1e-5, 10.0, "Learning rate", "The size of the first steps; it falls to 0.")
    threads: int | None = setting(None, 1, 1024, "Threads", "One thread and the same seed give identical vectors.")
    seed: int = setting(0, 0, 2**31 - 1, "Seed", "Decides the starting vectors and every random draw.")

    def __post_init__(self) -> None:
        require_choice("method", self.method, METHODS)
        require_choice("objective", self.objective, OBJECTIVES)
        require_within_limits(self)

    def fitted(self, tokens: int) -> "TrainingSettings":
        """These settings, with a good value for a text of this size wherever they say None."""
        good: dict[str, Any] = {
            "window": 5,
            # A short text cannot spare as many of its frequent words, and needs more passes.
            "sample": round(min(max(min(3000 / tokens, 1e-3), 50 / tokens, 1e-4), 1.0), 5),
            "epochs": round(min(max(5 * (2e7 / tokens) ** 0.5, 3), 200)),
            "rate": 0.05,
            "threads": CORES,
        }
        return replace(self, **{name: value for name, value in good.items() if getattr(self, name) is None})


@dataclass(frozen=True)
class TrainingReport:
    """The partial result that a run sends with its progress."""

    settings: TrainingSettings
    tokens: int
    vocabulary_size: int
    words_a_second: float
    # (Epochs done, mean loss of a word and one neighbour with their negatives.)
    losses: tuple[tuple[float, float], ...]
