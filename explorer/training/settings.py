"""What a training run can be told, the limits of each setting, and the values chosen for those left open."""

from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from explorer.arrays import Array
from explorer.errors import InputError, require_choice
from explorer.model import METHODS, OBJECTIVES, loss_of, require_view, usual_view
from explorer.settings import require_within_limits, setting
from explorer.threads import CORES

MOST_SOFTMAX_WORDS = 20_000
# The settings that mean nothing to each loss.
UNUSED = {
    "negative": (),
    "hierarchical": ("negatives",),
    "softmax": ("negatives",),
    "glove": ("objective", "negatives", "sample"),
}
TOKENISED_MEANING = "Take the text as it is, split at spaces only, instead of lower-casing it and dropping punctuation."


@dataclass(frozen=True)
class TrainingSettings:
    UNIT: ClassVar[str] = "word"

    method: str = "skipgram"
    objective: str = "negative"
    vectors: str | None = None
    tokenised: bool = False
    dims: int = setting(100, 1, 4096, "Dimensions", "How many numbers each word's vector has.")
    window: int | None = setting(None, 1, 200, "Window", "How many words on each side count as neighbours.")
    negatives: int = setting(5, 1, 200, "Negatives", "How many random words each true pair is told apart from.")
    min_count: int = setting(5, 1, 10**9, "Minimum count", "Words that occur less often get no vector.")
    sample: float | None = setting(
        None, 0.0, 1.0, "Subsampling", "Words with more than this share of the text are thinned out; 0 keeps them all."
    )
    epochs: int | None = setting(None, 1, 100_000, "Epochs", "How many times the text is read.")
    rate: float | None = setting(
        None, 1e-5, 10.0, "Learning rate", "The size of the first steps; later ones are smaller."
    )
    threads: int | None = setting(None, 1, 1024, "Threads", "One thread and the same seed give identical vectors.")
    seed: int = setting(0, 0, 2**31 - 1, "Seed", "Decides the starting vectors and every random draw.")

    def __post_init__(self) -> None:
        require_choice("method", self.method, tuple(METHODS))
        require_choice("objective", self.objective, tuple(OBJECTIVES))
        if self.method == "glove" and self.objective != "negative":
            raise InputError("GloVe has an objective of its own. Name none, or choose the method skipgram or cbow.")
        if self.vectors is not None:
            require_view(self.vectors, self.loss)
        require_within_limits(self)

    @property
    def loss(self) -> str:
        return loss_of(self.method, self.objective)

    @property
    def in_use(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name not in UNUSED[self.loss]}

    def fitted(self, tokens: int) -> Self:
        """These settings, with a good value for this method and a text of this size wherever they say None."""
        passes = (2e7 / tokens) ** 0.5
        good: dict[str, Any] = {
            "vectors": usual_view(self.method),
            "window": 5,
            # A short text cannot spare as many of its frequent words, and needs more passes.
            "sample": round(min(max(min(3000 / tokens, 1e-3), 50 / tokens, 1e-4), 1.0), 5),
            "epochs": round(min(max(5 * passes, 3), 200)),
            "rate": 0.05,
            "threads": CORES,
        }
        if self.loss == "glove":
            good |= {"window": 10, "epochs": round(min(max(15 * passes, 10), 200)), "rate": 0.1}
        elif (self.method, self.loss) == ("skipgram", "hierarchical"):
            good["rate"] = 0.04
        elif self.loss == "softmax":
            good["epochs"] = round(min(max(passes, 1), 200))
        return replace(self, **{name: value for name, value in good.items() if getattr(self, name) is None})


def require_vocabulary(counts: Array, min_count: int) -> None:
    if np.count_nonzero(counts >= min_count) >= 2:
        return
    if np.count_nonzero(counts) < 2:
        raise InputError("The text has fewer than two different words. Choose a longer text.")
    raise InputError(
        f"Fewer than two words occur {min_count:,} times or more. "
        f"Set min_count to {np.sort(counts)[-2]:,} or less, or choose a longer text."
    )


def require_few_words(counts: Array) -> None:
    """For the full softmax. `counts` fall from first to last."""
    if len(counts) > MOST_SOFTMAX_WORDS:
        raise InputError(
            f"The full softmax takes up to {MOST_SOFTMAX_WORDS:,} words, and this vocabulary has {len(counts):,}. "
            f"Set min_count to {counts[MOST_SOFTMAX_WORDS] + 1:,} or more, "
            "or choose negative sampling or hierarchical softmax."
        )
