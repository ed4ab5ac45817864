"""Ward's clustering, in which only clusters that share a border may merge."""

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _cost(means: Floats, sizes: Array, one: int, other: int) -> float:
    squared = np.float32(0)
    for dim in range(means.shape[1]):
        squared += (means[one, dim] - means[other, dim]) ** 2
    return squared * sizes[one] * sizes[other] / (sizes[one] + sizes[other])


@njit(cache=True, nogil=True)
def merge_down(means: Floats, sizes: Array, borders: Array, counts: Array) -> Array:
    """For each of the falling `counts`, the cluster of each item when that many are left. Spoils its arguments."""
    owners, cuts = np.arange(len(means)), np.empty((len(counts), len(means)), np.int64)
    costs = np.array([_cost(means, sizes, one, other) for one, other in borders])
    left, live, seen_at = len(means), len(borders), np.full(len(means), -1)
    for level, count in enumerate(counts):
        while left > count and live:
            kept, gone = borders[costs[:live].argmin()]
            means[kept] += (means[gone] - means[kept]) * np.float32(sizes[gone] / (sizes[kept] + sizes[gone]))
            sizes[kept] += sizes[gone]
            for item in range(len(owners)):
                owners[item] = kept if owners[item] == gone else owners[item]
            seen_at[kept] = seen_at[gone] = left
            # Backwards, so that the last border can take the place of one that is now inside or a repeat.
            for at in range(live - 1, -1, -1):
                one, other = borders[at, 0], borders[at, 1]
                if one in (kept, gone) or other in (kept, gone):
                    other = other if one in (kept, gone) else one
                    if seen_at[other] == left:
                        live -= 1
                        borders[at, 0], borders[at, 1], costs[at] = borders[live, 0], borders[live, 1], costs[live]
                    else:
                        seen_at[other] = left
                        borders[at, 0], borders[at, 1], costs[at] = kept, other, _cost(means, sizes, kept, other)
            left -= 1
        cuts[level] = owners
    return cuts
