"""Rough times for the stages of a large layout, from their cost a row on two cores."""

from explorer.projection.settings import UmapSettings
from explorer.threads import CORES

# Further cores help less and less.
MICROSECOND = 1e-6 * (2 / CORES) ** 0.6
# UMAP's first sketch takes about as long as this many of its epochs.
SKETCH_EPOCHS = 20


def stage_seconds(rows: int, dims: int, settings: UmapSettings) -> tuple[float, float, float]:
    """Finding neighbours, UMAP itself, and sharpening."""
    unit = rows * settings.neighbours / 15 * MICROSECOND
    epochs = SKETCH_EPOCHS + settings.epochs_for(rows)
    return (15 + 0.2 * dims) * unit, 0.4 * epochs * unit, 0 if settings.is_classic else 25 * unit
