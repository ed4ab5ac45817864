"""The two directions along which a space varies most: a picture that is ready at once."""

import numpy as np

from explorer.arrays import LONGEST, Array, Floats, evenly_spaced, row_blocks
from explorer.projection.rows import with_unusable_rows
from explorer.space import Space
from explorer.threads import on_all_cores

# The axes come from about this many values; every row is then placed on them.
FITTED_VALUES = 4_000_000
SUBSPACE = 24
ITERATIONS = 10


def pca(space: Space, *, unit_length: bool = True) -> Floats:
    """N x 2. By default rows are first scaled to unit length, as cosine sees them. 2-D input stays as it is."""
    if space.dims <= 2:
        finite = np.flatnonzero((np.abs(space.working) < LONGEST).all(axis=1))
        return with_unusable_rows(np.pad(space.working[finite], ((0, 0), (0, 2 - space.dims))), finite, len(space))
    usable = space.usable_rows
    points = np.empty((len(space), 2), np.float32)
    if len(usable):
        fitted = evenly_spaced(usable, max(FITTED_VALUES // space.dims, 2000))
        sample = space.unit(fitted) if unit_length else space.working[fitted]
        mean = sample.mean(axis=0, dtype=np.float64).astype(np.float32)
        axes = _leading_axes(sample - mean)

        def place(block: slice) -> None:
            with np.errstate(all="ignore"):
                # Unlike a matrix product, this rounds every row alike, so identical rows share a place.
                along = np.einsum("ij,kj->ik", space.working[block], axes)
                points[block] = (along / space.norms[block, np.newaxis] if unit_length else along) - axes @ mean

        on_all_cores(place, row_blocks(len(space), space.dims))
    return points if len(usable) == len(space) else with_unusable_rows(points[usable], usable, len(space))


def _leading_axes(centred: Floats) -> Array:
    """Subspace iteration, which unlike a full decomposition stays quick with thousands of dimensions."""
    centred = centred / (np.abs(centred).max() or 1)
    basis = np.random.default_rng(0).standard_normal((centred.shape[1], SUBSPACE), np.float32)
    for _ in range(ITERATIONS):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    inside = centred @ basis
    axes = (basis @ np.linalg.eigh(inside.T @ inside)[1][:, :-3:-1]).T
    return np.ascontiguousarray(axes * np.sign(axes[[0, 1], np.abs(axes).argmax(axis=1)])[:, np.newaxis])
