"""Loads or compiles the map's kernels ahead of the first frame, which can then never wait for them."""

import numpy as np

from explorer.arrays import frozen
from explorer.drawing import lettering, picking, raster
from explorer.drawing.viewport import Viewport, map_points


def load_kernels() -> None:
    points, view = map_points(np.eye(2)), Viewport(-1.0, 1.0, 4.0, 8, 8)
    raster.rasterise(points, frozen(np.zeros(2, np.uint8)), np.zeros((1, 3)), 0, view)
    picking.nearest_point(points, 0.0, 0.0, 1.0)
    picking.points_under(points, view, np.ones((8, 8), np.uint8))
    lettering.candidates(points, view)
    lettering.place(np.ones((1, 2)), np.ones((1, 2)), np.ones((1, 3)), np.ones((1, 4)), np.ones((1, 4)), 8, 8)
