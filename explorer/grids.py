"""Smooth pictures of where the points of a map are."""

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats

# A grid covers the square from -REACH to REACH, which holds a map with a margin.
REACH = 1.125


def cells_of(points: Floats, side: int) -> Array:
    """Each point's place in the flattened grid, whose first row is the lowest."""
    places = ((points + np.float32(REACH)) * np.float32(side / (2 * REACH))).astype(np.int32).clip(0, side - 1)
    return places[:, 1] * side + places[:, 0]


def blurred(grid: Array, sigma: float) -> Floats:
    """A Gaussian blur along the first two axes."""
    reach = int(3 * sigma) + 1
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2).astype(np.float32)
    for _ in range(2):
        lines = np.ascontiguousarray(grid, np.float32).reshape(len(grid), -1)
        grid = _blur_down(lines, weights / weights.sum()).reshape(grid.shape).swapaxes(0, 1)
    return np.ascontiguousarray(grid)


@njit(cache=True, nogil=True, fastmath=True)
def _blur_down(lines: Floats, weights: Floats) -> Floats:
    result, reach = np.zeros_like(lines), len(weights) // 2
    for line in range(len(lines)):
        for other in range(max(line - reach, 0), min(line + reach + 1, len(lines))):
            weight, source, target = weights[other - line + reach], lines[other], result[line]
            for i in range(len(source)):
                target[i] += weight * source[i]
    return result
