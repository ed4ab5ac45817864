"""Space -> a place on the map for every row."""

from typing import Any

import numpy as np

from explorer.arrays import Floats
from explorer.progress import Progress, Status, silent
from explorer.projection import cache
from explorer.projection.pca import pca
from explorer.projection.rows import distinct_rows, with_unusable_rows
from explorer.projection.settings import UmapSettings
from explorer.space import Space
from explorer.threads import CORES

# With fewer distinct rows there is no neighbourhood to model, and PCA shows them faithfully.
FEWEST_UMAP_ROWS = 10


def project(space: Space, *, progress: Progress = silent, **settings: Any) -> Floats:
    """An N x 2 UMAP layout. The keywords are the fields of `UmapSettings`."""
    return umap_layout(space, UmapSettings(**settings), progress=progress)


def expected_seconds(space: Space, settings: UmapSettings) -> float:
    """A rough time for a large layout, from its cost a row on two cores. Further cores help less and less."""
    microseconds = 25 + 0.25 * space.dims + 0.4 * settings.epochs_for(len(space))
    return len(space) * microseconds / 1e6 * settings.neighbours / 15 * (2 / CORES) ** 0.6


def cached_umap_layout(space: Space, settings: UmapSettings, *, progress: Progress = silent) -> Floats:
    key = cache.key(space, settings)
    points = cache.fetch(key, len(space))
    if points is None:
        points = umap_layout(space, settings, progress=progress)
        cache.keep(key, points)
    return points


def umap_layout(space: Space, settings: UmapSettings, *, progress: Progress = silent) -> Floats:
    if space.dims <= 2:
        return pca(space)
    progress(Status("Starting UMAP"))
    # UMAP would scatter identical rows, so it sees each only once.
    usable = space.usable_rows
    vectors = space.working[usable]
    if settings.metric == "cosine":
        vectors /= space.norms[usable, np.newaxis]
    firsts, copies = distinct_rows(vectors)
    if len(firsts) < FEWEST_UMAP_ROWS:
        return pca(space, unit_length=settings.metric == "cosine")

    from explorer.projection import umap_engine

    points = umap_engine.lay_out(vectors if len(firsts) == len(vectors) else vectors[firsts], settings, progress)[
        copies
    ]
    placed = np.isfinite(points).all(axis=1)
    return with_unusable_rows(_turned_wide(points[placed]), usable[placed], len(space))


def _turned_wide(points: Floats) -> Floats:
    """A layout's angle means nothing, so lay its long side along the screen's."""
    centred = points - points.mean(axis=0)
    _, axes = np.linalg.eigh(np.cov(centred.T))
    return (centred[:, :1] * axes[0, ::-1] + centred[:, 1:] * axes[1, ::-1]).astype(np.float32)
