"""How far to trust a layout: the share of a row's nearest rows on the map that are among its nearest in the space.

A row counts if it is no further away than the last true neighbour, so ties between identical rows cost nothing.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.spatial import KDTree

from explorer.arrays import Array, Floats, row_blocks
from explorer.progress import Progress, Status, silent, within
from explorer.projection.nonlinear import JUDGED, find_horizons
from explorer.search.bulk import nearest_rows
from explorer.space import Space
from explorer.threads import CORES, on_all_cores

SAMPLED_ROWS = 500


class Truth(NamedTuple):
    """Some rows and their horizons, by which any layout of the space can be judged."""

    rows: Array
    horizons: Array
    metric: str


def sampled_truth(space: Space, metric: str = "cosine", progress: Progress = silent) -> Truth:
    """Exact, for random rows."""
    usable = space.usable_rows
    rows = np.random.default_rng(0).choice(usable, min(SAMPLED_ROWS, len(usable)), replace=False)
    return Truth(rows, nearest_rows(space, rows, max(_judged(space), 1), metric, progress)[:, -1], metric)


def kept_share(space: Space, points: Array, truth: Truth) -> float | None:
    """None where no row has a neighbour."""
    return float(_shares(space, points, truth, silent).mean()) if _judged(space) > 0 else None


def kept_by_row(
    space: Space, points: Array, horizons: Array | None = None, metric: str = "cosine", *, progress: Progress = silent
) -> Floats:
    """Every row's share, or NaN. The horizons come from UMAP's neighbour graph, which is approximate."""
    rows, shares = space.usable_rows, np.full(len(space), np.nan, np.float32)
    if _judged(space) > 0:
        if horizons is None or (horizons[rows] < 0).any():
            horizons, progress = find_horizons(space, metric, within(progress, 0, 0.8)), within(progress, 0.8, 1)
        shares[rows] = _shares(space, points, Truth(rows, horizons[rows], metric), progress)
    return shares


def _judged(space: Space) -> int:
    return min(JUDGED, len(space.usable_rows) - 1)


def _shares(space: Space, points: Array, truth: Truth, progress: Progress) -> Floats:
    # The tree would scan all the copies of a place for each of them, so they are parted by a hair.
    usable, shares = space.usable_rows, np.empty(len(truth.rows), np.float32)
    places = points[usable].astype(np.float64)
    places += np.random.default_rng(0).random(places.shape) * 1e-10 * (np.abs(places).max() or 1)
    tree, count = KDTree(places, balanced_tree=False, compact_nodes=False), _judged(space)
    scales = (1 / space.norms if truth.metric == "cosine" else np.ones(len(space))).astype(np.float32)
    for block in row_blocks(len(shares), JUDGED):
        progress(Status("Counting the neighbours kept", block.start / len(shares)))
        rows = truth.rows[block]
        beside = usable[tree.query(places[np.searchsorted(usable, rows)], count + 1, workers=CORES)[1][:, 1:]]
        parts = rows, truth.horizons[block].astype(np.int64), beside, shares[block]
        calls = [[part[some] for part in parts] for some in row_blocks(len(rows), 1, 4096)]
        on_all_cores(lambda call: _count_within(space.working, scales, *call), calls)
    return shares


@njit(cache=True, nogil=True, fastmath=True)
def _count_within(vectors: Floats, scales: Floats, rows: Array, horizons: Array, beside: Array, shares: Floats) -> None:
    for i, row in enumerate(rows):
        furthest, count = _squared_distance(vectors, scales, row, horizons[i]), 0
        for other in beside[i]:
            count += _squared_distance(vectors, scales, row, other) <= furthest * (1 + 1e-5)
        shares[i] = count / beside.shape[1]


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _squared_distance(vectors: Floats, scales: Floats, one: int, other: int) -> np.float32:
    total = np.float32(0)
    for dim in range(vectors.shape[1]):
        total += (vectors[one, dim] * scales[one] - vectors[other, dim] * scales[other]) ** 2
    return total
