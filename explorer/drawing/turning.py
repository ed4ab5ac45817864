"""A 3-D layout seen from one side, as a flat map whose nearer dots are larger."""

import math

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats, frozen

# The sizes of the furthest dots and of the nearest.
FAR_SIZE, NEAR_SIZE = 1, 4


def rotation(yaw: float, pitch: float) -> Floats:
    """Its rows point right, up and towards the eye. Yaw turns about the upright axis, and pitch then tips that."""
    cy, sy, cp, sp = math.cos(yaw), math.sin(yaw), math.cos(pitch), math.sin(pitch)
    return np.array([[cy, 0, sy], [sp * sy, cp, -sp * cy], [-cp * sy, sp, cp * cy]], np.float32)


def seen(points: Floats, turn: Floats) -> tuple[Floats, Array]:
    """The flat points, and each one's size."""
    flat, sizes = np.empty((len(points), 2), np.float32), np.empty(len(points), np.uint8)
    _turn(points.reshape(-1), turn, flat.reshape(-1), sizes)
    return frozen(flat), sizes


@njit(cache=True, nogil=True, fastmath=True)
def _turn(points: Floats, turn: Floats, flat: Floats, sizes: Array) -> None:
    (a, b, c), (d, e, f), (g, h, i) = turn[0], turn[1], turn[2]
    for row in range(len(sizes)):
        x, y, z = points[3 * row], points[3 * row + 1], points[3 * row + 2]
        flat[2 * row], flat[2 * row + 1] = a * x + b * y + c * z, d * x + e * y + f * z
        nearness = (g * x + h * y + i * z) * np.float32(2.5) + np.float32((FAR_SIZE + NEAR_SIZE + 1) / 2)
        sizes[row] = min(max(np.int32(nearness), FAR_SIZE), NEAR_SIZE)
