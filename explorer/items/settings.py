"""What training on a log can be told, and the values chosen for those left open."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from explorer.arrays import Array
from explorer.errors import InputError, require_choice
from explorer.settings import setting
from explorer.training.settings import TrainingSettings

METHODS = ("skipgram", "cbow")
USUAL_GROUP_SHARE = 0.3


@dataclass(frozen=True)
class ItemSettings(TrainingSettings):
    UNIT: ClassVar[str] = "event"

    dims: int = setting(100, 1, 4096, "Dimensions", "How many numbers each item's vector has.")
    window: int | None = setting(
        None, 1, 200, "Window", "How many items on each side count as neighbours. In a basket they are drawn at random."
    )
    negatives: int = setting(5, 1, 200, "Negatives", "How many random items each true pair is told apart from.")
    min_count: int | None = setting(None, 1, 10**9, "Minimum count", "Items that occur less often get no vector.")  # type: ignore[assignment]
    sample: float | None = setting(
        None, 0.0, 1.0, "Subsampling", "Items with more than this share of the log are thinned out; 0 keeps them all."
    )
    epochs: int | None = setting(None, 1, 100_000, "Epochs", "How many times the log is read.")
    group_negatives: float | None = setting(
        None, 0.0, 1.0, "Same-group share", "The share of negatives that are drawn from the item's own group."
    )

    def __post_init__(self) -> None:
        require_choice("method", self.method, METHODS)
        super().__post_init__()

    def suited(self, events: int, items: int, *, has_groups: bool) -> ItemSettings:
        if self.group_negatives and not has_groups:
            raise InputError("Negatives from the same group need groups. Name their column with --group.")
        good: dict[str, Any] = {
            "vectors": "sum",
            "min_count": 1 if events < 1000 else 2 if events < 1_000_000 else 5,
            # In a small catalogue every item has a large share.
            "sample": round(min(max(10 / items, 1e-3), 1.0), 5),
            "epochs": round(min(max(30 * (5e5 / events) ** 0.5, 3), 100)),
            "group_negatives": USUAL_GROUP_SHARE if has_groups else 0.0,
        }
        chosen = replace(self, **{name: value for name, value in good.items() if getattr(self, name) is None})
        return chosen.fitted(events)


def require_common_items(counts: Array, min_count: int) -> None:
    if np.count_nonzero(counts >= min_count) < 2:
        raise InputError(
            f"Fewer than two items occur {min_count:,} times or more. Set min_count to {np.sort(counts)[-2]:,} or less."
        )
