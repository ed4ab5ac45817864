"""The dots of a map, ready for the kernels. This module does not load numba."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Array, Floats

# A relief that shades nothing.
FLAT = np.zeros((2, 2, 4), np.float32)


class Tiles(NamedTuple):
    """Tile t holds `points[starts[t]:starts[t + 1]]`, in row order. The outer tiles reach to infinity."""

    points: Floats
    rows: Array
    starts: Array
    side: int
    left: float
    bottom: float
    # Tiles for each unit of the map.
    scale: float


class Cloud(NamedTuple):
    tiles: Tiles
    # In the tiles' order, as `inks` describes.
    looks: Array
    # 256 rows of (R, G, B), from 0 to 255.
    palette: Array
    background: tuple[float, float, float]
    relief: Floats = FLAT
    is_sized: bool = False
