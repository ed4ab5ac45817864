"""The stages of a UMAP layout, and the rows that must be kept out of them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.arrays import Array, Floats, frozen
from explorer.progress import Progress, Status, silent, within
from explorer.projection import cache
from explorer.projection.costs import stage_seconds
from explorer.projection.pca import pca
from explorer.projection.rows import distinct_rows, with_unusable_rows
from explorer.projection.settings import UmapSettings
from explorer.space import Space

# With fewer distinct rows there is no neighbourhood to model, and PCA shows them faithfully.
FEWEST_UMAP_ROWS = 10
# With fewer, each row's neighbours are much of the space, and there is nothing to sharpen.
FEWEST_SHARPENED_ROWS = 100
# A layout is judged by this many neighbours of each row.
JUDGED = 15


class Umap(NamedTuple):
    points: Floats
    # Each row's JUDGED-th nearest row, which marks the edge of its true neighbourhood; -1 where that is not known.
    horizons: Array


class _Distinct:
    """UMAP would scatter identical rows, so it sees each only once."""

    def __init__(self, space: Space, metric: str) -> None:
        self._count, self.usable = len(space), space.usable_rows
        vectors = space.working[self.usable]
        if metric == "cosine":
            vectors /= space.norms[self.usable, np.newaxis]
        elif len(vectors):
            # UMAP's tolerances assume distances of about 1.
            vectors /= np.abs(vectors).max()
        self._firsts, self.copies = distinct_rows(vectors)
        self.vectors = vectors if len(self._firsts) == len(vectors) else vectors[self._firsts]

    def graph(self, settings: UmapSettings, progress: Progress) -> tuple[Array, Array]:
        from explorer.projection.umap_engine import neighbour_graph

        count = min(max(settings.neighbours, JUDGED) + 1, len(self.vectors))
        return neighbour_graph(self.vectors, count, settings, progress)

    def horizons(self, graph: Array) -> Array:
        """Copies count as neighbours, so a row with many has a near horizon."""
        graph = graph[:, : JUDGED + 1]
        reached = np.bincount(self.copies).astype(np.int32)[graph].cumsum(axis=1, dtype=np.int32)
        edges = graph[np.arange(len(graph)), (reached[:, :-1] <= JUDGED).sum(axis=1)]
        result = np.full(self._count, -1, np.int32)
        result[self.usable] = self.usable[self._firsts[edges]][self.copies]
        return result


def cached_umap(space: Space, settings: UmapSettings, dims: int = 2, *, progress: Progress = silent) -> Umap:
    key = cache.key(space, settings, dims)
    if (stored := cache.fetch(key, len(space))) is not None:
        return Umap(stored[:, :-1].copy(), stored[:, -1].copy().view(np.int32))
    result = umap(space, settings, dims, progress=progress)
    cache.keep(key, np.column_stack([result.points, result.horizons.view(np.float32)]))
    return result


def umap(space: Space, settings: UmapSettings, dims: int = 2, *, progress: Progress = silent) -> Umap:
    unknown = np.full(len(space), -1, np.int32)
    if space.dims <= dims:
        return Umap(pca(space, dims), unknown)
    progress(Status("Starting UMAP"))
    rows = _Distinct(space, settings.metric)
    if len(rows.vectors) < FEWEST_UMAP_ROWS:
        return Umap(pca(space, dims, unit_length=settings.metric == "cosine"), unknown)

    from explorer.projection import islands, sharpening, umap_engine

    if dims != 2 or len(rows.vectors) < FEWEST_SHARPENED_ROWS:
        settings = replace(settings, classic=True)
    ends = np.cumsum(stage_seconds(len(rows.vectors), space.dims, settings))
    found, laid_out, _ = (ends / ends[-1]).tolist()
    graph = rows.graph(settings, within(progress, 0, found))
    points = umap_engine.lay_out(rows.vectors, graph, settings, dims, within(progress, found, laid_out))
    if not settings.is_classic:
        # A neighbour that was not found is -1, and a row's spring to itself does nothing.
        neighbours = np.where(graph[0] < 0, np.arange(len(points))[:, np.newaxis], graph[0])
        nearest = neighbours[:, 1 : settings.neighbours + 1]
        anchors = islands.rearranged(points, rows.vectors, nearest, lambda means: umap(Space(means), settings).points)
        if anchors is None:
            anchors = pca(Space(frozen(rows.vectors.view())), unit_length=False)
        else:
            points = anchors
        points = sharpening.sharpened(points, nearest, anchors, within(progress, laid_out, 1))
    points = points[rows.copies]
    placed = np.isfinite(points).all(axis=1)
    layout = with_unusable_rows(_turned_wide(points[placed]), rows.usable[placed], len(space))
    return Umap(layout, rows.horizons(graph[0]))


def find_horizons(space: Space, metric: str, progress: Progress) -> Array:
    """For a layout that came without them."""
    rows = _Distinct(space, metric)
    if len(rows.vectors) < 2:
        return np.where(np.isnan(space.norms), -1, np.arange(len(space))).astype(np.int32)
    return rows.horizons(rows.graph(UmapSettings(metric), progress)[0])


def _turned_wide(points: Floats) -> Floats:
    """A layout's angle means nothing, so lay its long side along the screen's."""
    centred = points - points.mean(axis=0)
    _, axes = np.linalg.eigh(np.cov(centred.T))
    return np.einsum("ij,jk->ik", centred, axes[:, ::-1]).astype(np.float32)
