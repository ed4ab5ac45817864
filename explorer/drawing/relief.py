"""The shading under the dots: how crowded each part of the map is, and the colour of the crowd."""

import numpy as np

from explorer.arrays import Array, Floats, evenly_spaced
from explorer.drawing.cloud import FLAT
from explorer.drawing.inks import DIM
from explorer.grids import blurred, cells_of

SIDE = 224
MOST_POINTS = 100_000
FEWEST_POINTS = 200
# The first contour lies at this share of the usual density, and each further one at this multiple of the last.
COAST, CONTOUR_RATIO = 0.11, 2.4


def relief(points: Floats, looks: Array, palette: Array) -> Floats:
    """A grid of (R, G, B, height), where the height counts contours. Dimmed points have no part in it."""
    inks = evenly_spaced(looks, MOST_POINTS).astype(np.uint8)
    cells, inks = cells_of(evenly_spaced(points, MOST_POINTS).copy(), SIDE)[inks != DIM], inks[inks != DIM]
    if len(cells) < FEWEST_POINTS:
        return FLAT
    sums = [np.bincount(cells, weights, SIDE * SIDE) for weights in (*(each.take(inks) for each in palette.T), None)]
    sigma = float(np.clip(1.9 * (100_000 / min(len(points), 100_000)) ** 0.2, 1.9, 4.5))
    grid = blurred(np.stack(sums, axis=1).reshape(SIDE, SIDE, 4), sigma)
    density = grid[..., 3] + 1e-12
    grid[..., :3] /= density[..., np.newaxis]
    usual = np.median(density.ravel()[evenly_spaced(cells, 5000)])
    grid[..., 3] = (np.log(density / (COAST * usual)) / np.log(CONTOUR_RATIO)).clip(-1, 3.9)
    grid[[0, -1], :, 3] = grid[:, [0, -1], 3] = -1
    return grid
