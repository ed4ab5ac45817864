"""The rows that a projection cannot treat like the rest: copies, and those with no direction."""

import numpy as np
import pyarrow as pa

from explorer.arrays import Array, Floats, row_blocks


def distinct_rows(vectors: Floats) -> tuple[Array, Array]:
    """The first row with each distinct vector, and for every row its place among those."""
    # Arrow cannot tell apart more than 2 GB of rows, so it sees a 128-bit hash of each.
    factors = np.random.default_rng(0).integers(0, 2**64, (2, vectors.shape[1]), np.uint64)
    hashes = np.empty((len(vectors), 2), np.uint64)
    for block in row_blocks(*vectors.shape):
        hashes[block] = np.einsum("ij,kj->ik", vectors[block].view(np.uint32).astype(np.uint64), factors)
    rows = pa.Array.from_buffers(pa.binary(16), len(vectors), [None, pa.py_buffer(hashes)])
    copies = rows.dictionary_encode().indices.to_numpy()
    return np.unique(copies, return_index=True)[1], copies


def with_unusable_rows(points: Array, placed_rows: Array, rows: int) -> Floats:
    """A layout of every row. Those without a place of their own wait together off the lower left corner."""
    layout = np.zeros((rows, points.shape[1]), np.float32)
    if 0 < len(points) < rows:
        layout[:] = points.min(axis=0) - 0.04 * (np.ptp(points, axis=0).max() or 1)
    layout[placed_rows] = points
    return layout
