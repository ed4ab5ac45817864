"""Where a new vector falls in a layout, judged from its nearest rows, and which of those landed far away."""

from collections.abc import Sequence

import numpy as np

from explorer.arrays import Array
from explorer.search.neighbours import Neighbour

CONSULTED = 10
# A map is 2 across.
FAR = 0.2


def landing(points: Array, neighbours: Sequence[Neighbour]) -> Array:
    """The middle of the largest huddle of them. A plain mean would fall in the gap between two huddles.

    The neighbours' scores are cosines.
    """
    places = points[[found.row for found in neighbours[:CONSULTED]]].astype(np.float64)
    distances = np.array([max(1 - found.score, 0) for found in neighbours[:CONSULTED]])
    weights = ((distances[0] + 1e-9) / (distances + 1e-9)) ** 4
    gaps = np.linalg.norm(places[:, np.newaxis] - places, axis=2)
    reach = np.quantile(gaps, 0.3) or 1e-12
    support = weights / (1 + (gaps / reach) ** 4)
    huddle = support[support.sum(axis=1).argmax()]
    return huddle @ places / huddle.sum()


def landed_far(points: Array, centre: Array, rows: list[int]) -> Array:
    """Which rows lie more than a tenth of the map from the centre. On a sparse map the limit is wider."""
    return np.linalg.norm(points[rows] - centre, axis=1) > max(FAR, 10 / len(points) ** 0.5)
