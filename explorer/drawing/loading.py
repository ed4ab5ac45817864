"""Loads or compiles the map's kernels ahead of the first frame, which can then never wait for them."""

import numpy as np

from explorer.arrays import frozen
from explorer.drawing import lettering, picking, raster, relief, tiles, turning
from explorer.drawing.cloud import Cloud
from explorer.drawing.viewport import Viewport, map_points
from explorer.grids import blurred


def load_kernels() -> None:
    points, view, looks = map_points(np.eye(2)), Viewport(-1.0, 1.0, 4.0, 8, 8), frozen(np.zeros(2, np.uint16))
    tiled = tiles.tiled(points)
    relief.relief(points, looks, np.zeros((256, 3)))
    blurred(np.ones((2, 2)), 1)
    raster.rasterise(Cloud(tiled, looks, np.zeros((256, 3)), (0, 0, 0)), view)
    picking.nearest_point(tiled, looks, 0.0, 0.0, 1.0)
    picking.points_under(points, view, np.ones((8, 8), np.uint8))
    turning.seen(map_points(np.eye(3)), turning.rotation(0, 0))
    lettering.candidates(tiled, looks, view)
    lettering.place(np.ones((1, 2)), np.ones((1, 2)), np.ones((1, 4)), np.ones((1, 4)), np.ones((1, 4)), 8, 8)
