"""The directions along which a space varies most: a picture that is ready at once."""

import numpy as np

from explorer.arrays import LONGEST, Array, Floats, evenly_spaced
from explorer.projection.linear import Axes
from explorer.projection.rows import with_unusable_rows
from explorer.space import Space

# The axes come from about this many values; every row is then placed on them.
FITTED_VALUES = 4_000_000
SUBSPACE = 24
ITERATIONS = 10


def pca(space: Space, dims: int = 2, *, unit_length: bool = True) -> Floats:
    """N x dims. By default rows are first scaled to unit length, as cosine sees them. Flat input stays as it is."""
    if space.dims > dims:
        return principal_axes(space, dims, unit_length=unit_length).layout(space)
    finite = np.flatnonzero((np.abs(space.working) < LONGEST).all(axis=1))
    return with_unusable_rows(np.pad(space.working[finite], ((0, 0), (0, dims - space.dims))), finite, len(space))


def principal_axes(space: Space, dims: int, *, unit_length: bool = True) -> Axes:
    """Each is named with its share of the variance."""
    fitted = evenly_spaced(space.usable_rows, max(FITTED_VALUES // space.dims, 2000))
    sample = space.unit(fitted) if unit_length else space.working[fitted]
    mean = (sample.sum(axis=0, dtype=np.float64) / max(len(sample), 1)).astype(np.float32)
    directions, shares = _leading_axes(sample - mean, dims)
    ends = tuple(("", f"PC {number}: {share:.1%} of variance") for number, share in enumerate(shares, 1))
    return Axes(directions, mean, ends, unit_length)


def _leading_axes(centred: Floats, count: int) -> tuple[Floats, Array]:
    """Subspace iteration, which unlike a full decomposition stays quick with thousands of dimensions."""
    centred = centred / (np.abs(centred).max(initial=0) or 1)
    basis = np.random.default_rng(0).standard_normal((centred.shape[1], SUBSPACE), np.float32)
    for _ in range(ITERATIONS):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    inside = centred @ basis
    variances, turns = np.linalg.eigh(inside.T @ inside)
    axes = (basis @ turns[:, ::-1][:, :count]).T
    signs = np.sign(axes[range(count), np.abs(axes).argmax(axis=1)])
    shares = variances[::-1][:count].clip(0) / (np.einsum("ij,ij->i", centred, centred).sum() or 1)
    return np.ascontiguousarray(axes * signs[:, np.newaxis], np.float32), shares
