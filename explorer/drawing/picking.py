"""Which point is under the mouse, and which are inside a lasso."""

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats
from explorer.drawing.cloud import Tiles
from explorer.drawing.inks import DIM
from explorer.drawing.tiles import spans
from explorer.drawing.viewport import Viewport


@njit(cache=True, nogil=True)
def nearest_point(tiles: Tiles, looks: Array, x: float, y: float, reach: float) -> int:
    """The earliest of the nearest rows within reach of (x, y), or -1. Dimmed ones come last."""
    nearest, least = -1, np.inf
    for start, end in spans(tiles, x - reach, y - reach, x + reach, y + reach):
        for at in range(start, end):
            squared = (tiles.points[at, 0] - x) ** 2 + (tiles.points[at, 1] - y) ** 2
            if squared < reach * reach:
                squared += reach * reach * (looks[at] & 255 == DIM)
                if squared < least:
                    nearest, least = tiles.rows[at], squared
    return nearest


@njit(cache=True, nogil=True)
def points_under(points: Floats, view: Viewport, stencil: Array) -> Array:
    """For each row, whether it falls on a set pixel of a picture of the view."""
    inside = np.zeros(len(points), np.bool_)
    for row in range(len(points)):
        x, y = (points[row, 0] - view.left) * view.scale, (view.top - points[row, 1]) * view.scale
        inside[row] = 0 <= x < stencil.shape[1] and 0 <= y < stencil.shape[0] and stencil[int(y), int(x)] != 0
    return inside
