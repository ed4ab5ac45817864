"""How a layout's coordinates meet the screen's."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Array, Floats, frozen

CLOSEST_OVERVIEW = 2000.0


class Viewport(NamedTuple):
    """The point (x, y) falls on pixel ((x - left) * scale, (top - y) * scale)."""

    left: float
    top: float
    scale: float
    width: int
    height: int

    def to_pixels(self, points: Array) -> Array:
        return (points - np.array([self.left, self.top])) * (self.scale, -self.scale)

    def from_pixel(self, x: float, y: float) -> tuple[float, float]:
        return self.left + x / self.scale, self.top - y / self.scale

    def bounds(self, margin: float = 0) -> tuple[float, float, float, float]:
        """Left, bottom, right and top on the map, with a margin in pixels."""
        left, top = self.left - margin / self.scale, self.top + margin / self.scale
        return left, top - (self.height + 2 * margin) / self.scale, left + (self.width + 2 * margin) / self.scale, top

    def magnified(self, factor: float) -> Viewport:
        return Viewport(
            self.left, self.top, self.scale * factor, round(self.width * factor), round(self.height * factor)
        )


def map_frame(layout: Array) -> tuple[Array, float]:
    """The middle of a layout, and the scale that fits it in a square 2 across or, in 3-D, a ball."""
    low, high = np.array([(column.min(), column.max()) for column in layout.T], np.float64).T
    middle = (low + high) / 2
    reach = (high - low).max() / 2 if len(middle) == 2 else np.linalg.norm(layout - middle, axis=1).max()
    return middle, 1 / (float(reach) or 1)


def map_points(layout: Array) -> Floats:
    """A layout in the frame that all share, so that any two can be compared, blended and zoomed alike."""
    middle, scale = map_frame(layout)
    return frozen(((layout - middle) * scale).astype(np.float32, order="C"))


def fitting_scale(extent: Array, width: float, height: float) -> float:
    """The largest at which something so wide and high fits, with room for its labels."""
    return float((np.maximum([width * 0.96 - 60, height * 0.96 - 36], 20) / np.maximum(extent, 1e-9)).min())


def overview(points: Floats, width: int, height: int) -> Viewport:
    low, high = points.min(axis=0), points.max(axis=0)
    scale, (x, y) = min(fitting_scale(high - low, width, height), CLOSEST_OVERVIEW), ((low + high) / 2).tolist()
    return Viewport(x - width / 2 / scale, y + height / 2 / scale, scale, width, height)


def blend(start: Floats, end: Floats, share: float) -> Floats:
    points = end - start
    points *= np.float32(share)
    points += start
    return frozen(points)
