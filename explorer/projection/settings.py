"""What UMAP can be told."""

from dataclasses import dataclass

from explorer.errors import require_choice
from explorer.settings import require_within_limits, setting

METRICS = ("cosine", "euclidean")
CLASSIC_MEANING = "UMAP alone, without sharpening: wider gaps between groups, and fewer true neighbours side by side."


@dataclass(frozen=True)
class UmapSettings:
    metric: str = METRICS[0]
    neighbours: int = setting(
        15, 2, 200, "Neighbours", "How many near rows each row holds on to. More shows large shapes; fewer, detail."
    )
    min_dist: float | None = setting(
        None, 0.0, 1.0, "Minimum distance", "For classic UMAP: how tightly similar rows may pack together."
    )
    repulsion: float | None = setting(
        None, 0.1, 20.0, "Repulsion", "For classic UMAP: how hard unrelated rows push each other away."
    )
    epochs: int | None = setting(None, 20, 5000, "Epochs", "How long UMAP settles. More is slower and cleaner.")
    seed: int = setting(0, 0, 2**31 - 1, "Seed", "The same seed gives the same map on the same machine.")
    classic: bool = False

    def __post_init__(self) -> None:
        require_choice("metric", self.metric, METRICS)
        require_within_limits(self)

    @property
    def is_classic(self) -> bool:
        """Sharpening would undo a chosen minimum distance or repulsion."""
        return bool(self.classic) or self.min_dist is not None or self.repulsion is not None

    def epochs_for(self, rows: int) -> int:
        if self.is_classic:
            return self.epochs or (400 if rows <= 30_000 else 150)
        return self.epochs or min(max(1_200_000 // rows, 20), 200)
