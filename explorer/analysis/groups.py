"""Broad groups of similar rows, by k-means on directions in the full space."""

import numpy as np

from explorer.arrays import Array, Floats, evenly_spaced, row_blocks, unit_rows
from explorer.space import Space
from explorer.threads import on_all_cores

FITTED_ROWS = 4000
ITERATIONS = 20


def groups(space: Space, count: int) -> Array:
    """Each row's group, from 0 for the largest; -1 for a row with no direction."""
    usable = space.usable_rows
    membership = np.full(len(space), -1, np.int8)
    if not len(usable):
        return membership
    sample = space.unit(evenly_spaced(usable, FITTED_ROWS))
    count = max(1, min(count, round(len(sample) ** 0.5 / 1.5)))
    members = (sample @ np.random.default_rng(0).choice(sample, count, replace=False).T).argmax(axis=1)
    for _ in range(ITERATIONS):
        centres, members = refined_centres(sample, members, count)
    centres = centres[np.argsort(-np.bincount(members, minlength=count), kind="stable")]
    axes = np.ascontiguousarray(centres.T)

    def assign(block: slice) -> None:
        with np.errstate(all="ignore"):
            membership[block] = (space.working[block] @ axes).argmax(axis=1)

    # Blocks this small stay in the cache, and BLAS starts no threads of its own for them.
    on_all_cores(assign, row_blocks(len(space), max(space.dims, count), 1 << 16))
    membership[np.isnan(space.norms)] = -1
    return membership


def refined_centres(unit: Floats, members: Array, count: int) -> tuple[Floats, Array]:
    """One round of k-means: the centres of the groups as they are, and each row's nearest centre."""
    centres = unit_rows(np.eye(count, dtype=np.float32)[members].T @ unit)
    return centres, (unit @ centres.T).argmax(axis=1)
