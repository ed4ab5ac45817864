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


def nearest_rows(
    space: Space, rows: Array, k: int, metric: str = "cosine", progress: Progress = silent, among: Array | None = None
) -> Array:
    """For each of the usable `rows`, the k nearest others that the mask allows, and -1 where there are no more."""
    centre = space.working[rows].mean(axis=0) if len(rows) else 0
    queries = comparable(space, rows, metric, centre)
    best, found = np.full((len(rows), k), -np.inf, np.float32), np.full((len(rows), k), -1, np.int32)
    for block in row_blocks(len(space), QUERIES_AT_ONCE):
        progress(Status("Finding true neighbours", block.start / len(space)))
        with np.errstate(all="ignore"):
            others, numbers = comparable(space, block, metric, centre), np.arange(block.start, block.stop)
            # Unusable rows get NaN, which beats nothing.
            handicaps = np.einsum("ij,ij->i", others, others) / 2 + 0 * space.norms[block]
            if among is not None:
                handicaps[~among[block]] = np.nan
            for some in row_blocks(len(rows), 1, QUERIES_AT_ONCE):
                keep_best(queries[some] @ others.T, handicaps, numbers, rows[some], best[some], found[some])
    return found


@njit(cache=True, nogil=True)
def keep_best(products: Floats, handicaps: Floats, numbers: Array, askers: Array, best: Floats, found: Array) -> None:
    """Merges a block of scores, of the rows `askers` with the rows `numbers`, into each asker's best so far."""
    for query in range(len(products)):
        scores, floor = products[query], best[query, -1]
        for column in range(len(scores)):
            score = scores[column] - handicaps[column]
            if score > floor and numbers[column] != askers[query]:
                place = best.shape[1] - 1
                while place and best[query, place - 1] < score:
                    best[query, place], found[query, place] = best[query, place - 1], found[query, place - 1]
                    place -= 1
                best[query, place], found[query, place] = score, numbers[column]
                floor = best[query, -1]
