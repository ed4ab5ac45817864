"""How a layout's coordinates meet the screen's."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Array, Floats, frozen


class Viewport(NamedTuple):
    """The point (x, y) falls on pixel ((x - left) * scale, (top - y) * scale)."""

    left: float
    top: float
    scale: float
    width: int
    height: int

    def to_pixels(self, points: Array) -> Array:
        return (points - np.array([self.left, self.top])) * (self.scale, -self.scale)

    def magnified(self, factor: float) -> Viewport:
        return Viewport(
            self.left, self.top, self.scale * factor, round(self.width * factor), round(self.height * factor)
        )


def map_points(layout: Array) -> Floats:
    """A layout centred and scaled to be 2 across, so that any two can be compared, blended and zoomed alike."""
    low, high = np.array([(column.min(), column.max()) for column in layout.T], np.float64).T
    return frozen(((layout - (low + high) / 2) * (2 / ((high - low).max() or 1))).astype(np.float32, order="C"))


def blend(start: Floats, end: Floats, share: float) -> Floats:
    points = end - start
    points *= np.float32(share)
    points += start
    return frozen(points)
