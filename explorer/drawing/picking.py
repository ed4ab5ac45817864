"""Which point is under the mouse."""

from numba import njit

from explorer.arrays import Floats


@njit(cache=True, nogil=True)
def nearest_point(points: Floats, x: float, y: float, reach: float) -> int:
    """The earliest of the nearest rows within reach of (x, y), or -1."""
    nearest, least = -1, reach * reach
    for row in range(len(points)):
        squared = (points[row, 0] - x) ** 2 + (points[row, 1] - y) ** 2
        if squared < least:
            nearest, least = row, squared
    return nearest
