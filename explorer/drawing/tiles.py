"""A map's points sorted into square tiles, so that a frame or a click reads only those near it."""

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats, evenly_spaced, frozen
from explorer.drawing.cloud import Tiles

MOST_TILES_A_SIDE = 256
POINTS_A_TILE = 16


def one_tile(points: Floats) -> Tiles:
    """For points that are moving, which would not repay sorting."""
    return Tiles(points, frozen(np.arange(len(points), dtype=np.int32)), np.array([0, len(points)]), 1, 0.0, 0.0, 1.0)


def tiled(points: Floats) -> Tiles:
    side = int(np.clip((len(points) / POINTS_A_TILE) ** 0.5, 1, MOST_TILES_A_SIDE))
    # A few far-off points must not leave all the rest in one tile.
    low, high = np.quantile(evenly_spaced(points, 10_000), (0.002, 0.998), axis=0)
    scale = side / max(float((high - low).max()), 1e-9)
    ordered, rows, starts = _sorted(points, side, float(low[0]), float(low[1]), scale)
    return Tiles(frozen(ordered), frozen(rows), starts, side, float(low[0]), float(low[1]), scale)


@njit(cache=True, nogil=True, inline="always")
def tile_of(offset: float, scale: float, side: int) -> int:
    return int(min(max(offset * scale, 0), side - 1))


@njit(cache=True, nogil=True)
def tile_box(tiles: Tiles, left: float, bottom: float, right: float, top: float) -> tuple[int, int, int, int]:
    """The first and last column, and the first and last line, of the tiles that meet a box."""
    return (
        tile_of(left - tiles.left, tiles.scale, tiles.side),
        tile_of(right - tiles.left, tiles.scale, tiles.side),
        tile_of(bottom - tiles.bottom, tiles.scale, tiles.side),
        tile_of(top - tiles.bottom, tiles.scale, tiles.side),
    )


@njit(cache=True, nogil=True)
def spans(tiles: Tiles, left: float, bottom: float, right: float, top: float) -> Array:
    """(Start, end) pairs that hold every point in a box, and some around it."""
    first, last, lowest, highest = tile_box(tiles, left, bottom, right, top)
    result = np.empty((highest - lowest + 1, 2), np.int64)
    for line in range(lowest, highest + 1):
        result[line - lowest] = tiles.starts[line * tiles.side + first], tiles.starts[line * tiles.side + last + 1]
    return result


@njit(cache=True, nogil=True)
def _sorted(points: Floats, side: int, left: float, bottom: float, scale: float) -> tuple[Floats, Array, Array]:
    homes, starts = np.empty(len(points), np.uint16), np.zeros(side * side + 1, np.int64)
    for row in range(len(points)):
        homes[row] = tile_of(points[row, 1] - bottom, scale, side) * side + tile_of(points[row, 0] - left, scale, side)
        starts[homes[row] + 1] += 1
    starts = np.cumsum(starts)
    ordered, rows, cursors = np.empty_like(points), np.empty(len(points), np.int32), starts.copy()
    for row, home in enumerate(homes):
        at = cursors[home]
        ordered[at, 0], ordered[at, 1], rows[at] = points[row, 0], points[row, 1], row
        cursors[home] += 1
    return ordered, rows, starts
