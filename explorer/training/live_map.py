"""A small map that follows vectors while they change: t-SNE's forces, carried on from the last picture."""

import numpy as np
from numba import njit

from explorer.analysis.groups import refined_centres
from explorer.arrays import Array, Floats

NEIGHBOURS = 8
GROUPS = 9
ITERATIONS = 60
# Less than in t-SNE, so that groups form quickly and stand apart.
REPULSION = 0.35


class LiveMap:
    def __init__(self, size: int) -> None:
        self._places = np.random.default_rng(0).standard_normal((2, size), np.float32) * np.float32(size**0.5 / 4)
        self._members = np.arange(size) % GROUPS

    def follow(self, vectors: Floats) -> tuple[Array, Array]:
        """Each row's place, within -1 to 1, and its group."""
        # Young vectors all lean one way, which would hide how they differ.
        unit = vectors - vectors.mean(axis=0)
        unit /= np.linalg.norm(unit, axis=1, keepdims=True) + 1e-30
        similarity = unit @ unit.T
        np.fill_diagonal(similarity, -2)
        count = max(min(NEIGHBOURS, len(unit) // 5), 1)
        _relax(self._places, np.argpartition(-similarity, count - 1)[:, :count].copy(), ITERATIONS)
        self._members = refined_centres(unit, self._members, GROUPS)[1]
        low, high = self._places.min(axis=1), self._places.max(axis=1)
        return (self._places.T - (low + high) / 2) / ((high - low) / 2 + 1e-9), self._members


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _relax(places: Floats, neighbours: Array, iterations: int) -> None:
    """Neighbours attract and all points repel."""
    x, y, size = places[0], places[1], places.shape[1]
    velocity, push, one = np.zeros_like(places), np.empty_like(places), np.float32(1)
    for _ in range(iterations):
        crowding = np.float32(1e-9)
        for i in range(size):
            push_x = push_y = near = np.float32(0)
            for j in range(size):
                dx, dy = x[i] - x[j], y[i] - y[j]
                closeness = one / (one + dx * dx + dy * dy)
                near += closeness
                push_x += closeness * closeness * dx
                push_y += closeness * closeness * dy
            push[0, i], push[1, i] = push_x, push_y
            crowding += near - one
        strength = REPULSION * size / crowding
        for i in range(size):
            for axis in range(2):
                velocity[axis, i] = 0.8 * velocity[axis, i] + push[axis, i] * strength - 1e-3 * places[axis, i]
        for i in range(size):
            for j in neighbours[i]:
                dx, dy = x[i] - x[j], y[i] - y[j]
                pull = 0.5 / neighbours.shape[1] / (1 + dx * dx + dy * dy)
                velocity[0, i] -= pull * dx
                velocity[1, i] -= pull * dy
                velocity[0, j] += pull * dx
                velocity[1, j] += pull * dy
        for i in range(size):
            x[i] += velocity[0, i]
            y[i] += velocity[1, i]
