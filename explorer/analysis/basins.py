"""Cuts a map into small patches, one round each peak of its density, and says which patches touch."""

from typing import NamedTuple

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats
from explorer.grids import blurred, cells_of

ROWS_A_BASIN, MOST_BASINS = 12, 2500


class Basins(NamedTuple):
    # For each point.
    homes: Array
    # Pairs of basins, which join them all together.
    borders: Array


def basins(points: Floats) -> Basins:
    wanted = min(len(points) / ROWS_A_BASIN, MOST_BASINS)
    # Blurred by 1.3 cells, an even crowd has a peak in every 45 cells or so, and a map fills about half of its grid.
    side = int(np.clip((90 * wanted) ** 0.5, 24, 480))
    cells = cells_of(points, side)
    counts = np.bincount(cells, minlength=side * side)
    peaks = _climb(blurred(counts.reshape(side, side), 1.3))
    owners = np.full(side * side, -1, np.int32)
    owners[counts > 0] = np.unique(peaks[counts > 0], return_inverse=True)[1]
    homes = owners[cells]
    grid = _flooded(owners, side).reshape(side, side)
    ones, others = np.append(grid[1:], grid[:, 1:]), np.append(grid[:-1], grid[:, :-1])
    pairs = np.sort(np.column_stack([ones, others])[ones != others], axis=1).astype(np.int64)
    return Basins(homes, np.column_stack(np.divmod(np.unique(pairs[:, 0] << 32 | pairs[:, 1]), 1 << 32)))


@njit(cache=True, nogil=True)
def _climb(density: Floats) -> Array:
    """The cell at which a walk uphill from each cell ends."""
    side, heights = len(density), density.reshape(-1)
    ends = np.arange(side * side)
    for y in range(side):
        for x in range(side):
            for other_y in range(max(y - 1, 0), min(y + 2, side)):
                for other_x in range(max(x - 1, 0), min(x + 2, side)):
                    if density[other_y, other_x] > heights[ends[y * side + x]]:
                        ends[y * side + x] = other_y * side + other_x
    for cell in range(len(ends)):
        while ends[ends[cell]] != ends[cell]:
            ends[cell] = ends[ends[cell]]
    return ends


@njit(cache=True, nogil=True)
def _flooded(owners: Array, side: int) -> Array:
    """Gives each empty cell to the nearest basin, so that islands have borders too."""
    queue = np.empty(len(owners), np.int64)
    taken = np.flatnonzero(owners >= 0)
    queue[: len(taken)], end = taken, len(taken)
    for at in range(len(owners)):
        y, x = divmod(queue[at], side)
        for other_y, other_x in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
            if 0 <= other_y < side and 0 <= other_x < side and owners[other_y * side + other_x] < 0:
                owners[other_y * side + other_x], queue[end] = owners[queue[at]], other_y * side + other_x
                end += 1
    return owners
