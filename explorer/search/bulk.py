"""The exact nearest rows of many queries at once, a block of scores at a time."""

from typing import TYPE_CHECKING

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats, row_blocks
from explorer.progress import Progress, Status, silent

if TYPE_CHECKING:
    from explorer.space import Space

QUERIES_AT_ONCE = 512


def comparable(space: Space, rows: Array | slice, metric: str, centre: Floats | float = 0) -> Floats:
    """Rows between which plain distance ranks as the metric does. Centring keeps float32 precise far from zero."""
    return space.unit(rows) if metric == "cosine" else space.working[rows] - centre


def nearest_rows(space: Space, rows: Array, k: int, metric: str = "cosine", progress: Progress = silent) -> Array:
    """For each of the usable `rows`, the k nearest other rows, nearest first, and -1 where there are no more."""
    centre = space.working[rows].mean(axis=0) if len(rows) else 0
    queries = comparable(space, rows, metric, centre)
    best, found = np.full((len(rows), k), -np.inf, np.float32), np.full((len(rows), k), -1, np.int32)
    for block in row_blocks(len(space), QUERIES_AT_ONCE):
        progress(Status("Finding true neighbours", block.start / len(space)))
        with np.errstate(all="ignore"):
            others = comparable(space, block, metric, centre)
            # Unusable rows get NaN, which beats nothing.
            handicaps = np.einsum("ij,ij->i", others, others) / 2 + 0 * space.norms[block]
            for some in row_blocks(len(rows), 1, QUERIES_AT_ONCE):
                _keep_best(queries[some] @ others.T, handicaps, block.start, rows[some], best[some], found[some])
    return found


@njit(cache=True, nogil=True)
def _keep_best(products: Floats, handicaps: Floats, first: int, askers: Array, best: Floats, found: Array) -> None:
    for query in range(len(products)):
        scores, floor = products[query], best[query, -1]
        for column in range(len(scores)):
            score = scores[column] - handicaps[column]
            if score > floor and first + column != askers[query]:
                place = best.shape[1] - 1
                while place and best[query, place - 1] < score:
                    best[query, place], found[query, place] = best[query, place - 1], found[query, place - 1]
                    place -= 1
                best[query, place], found[query, place] = score, first + column
                floor = best[query, -1]
