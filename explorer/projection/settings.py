"""What UMAP can be told."""

from dataclasses import dataclass

from explorer.errors import require_choice
from explorer.settings import require_within_limits, setting

METRICS = ("cosine", "euclidean")


@dataclass(frozen=True)
class UmapSettings:
    metric: str = METRICS[0]
    neighbours: int = setting(
        15, 2, 200, "Neighbours", "How many near rows each row holds on to. More shows large shapes; fewer, detail."
    )
    min_dist: float = setting(0.05, 0.0, 1.0, "Minimum distance", "How tightly similar rows may pack together.")
    repulsion: float = setting(2.0, 0.1, 20.0, "Repulsion", "How hard unrelated rows push each other away.")
    epochs: int | None = setting(None, 20, 5000, "Epochs", "How long the layout settles. More is slower and cleaner.")
    seed: int = setting(0, 0, 2**31 - 1, "Seed", "The same seed gives the same map on the same machine.")

    def __post_init__(self) -> None:
        require_choice("metric", self.metric, METRICS)
        require_within_limits(self)

    def epochs_for(self, rows: int) -> int:
        return self.epochs or (400 if rows <= 30_000 else 150)
