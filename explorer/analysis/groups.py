"""Broad groups of similar rows, by k-means on directions in the full space."""

import numpy as np

from explorer.arrays import Array, Floats, evenly_spaced, row_blocks
from explorer.space import Space

FITTED_VALUES = 1_000_000
ITERATIONS = 20


def groups(space: Space, count: int) -> Array:
    """Each row's group, from 0 for the largest; -1 for a row with no direction."""
    usable = space.usable_rows
    membership = np.full(len(space), -1, np.int8)
    if not len(usable):
        return membership
    sample = space.unit(evenly_spaced(usable, max(FITTED_VALUES // space.dims, 2000)))
    count = max(1, min(count, round(len(sample) ** 0.5 / 1.5)))
    members = (sample @ np.random.default_rng(0).choice(sample, count, replace=False).T).argmax(axis=1)
    for _ in range(ITERATIONS):
        centres, members = refined_centres(sample, members, count)
    centres = centres[np.argsort(-np.bincount(members, minlength=count), kind="stable")]
    with np.errstate(all="ignore"):
        for block in row_blocks(len(space), space.dims):
            membership[block] = (space.working[block] @ centres.T).argmax(axis=1)
    membership[np.isnan(space.norms)] = -1
    return membership


def refined_centres(unit: Floats, members: Array, count: int) -> tuple[Floats, Array]:
    """One round of k-means: the centres of the groups as they are, and each row's nearest centre."""
    centres = np.eye(count, dtype=np.float32)[members].T @ unit
    centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-12
    return centres, (unit @ centres.T).argmax(axis=1)
