"""A neighbour graph in many separate pieces says nothing of where the pieces belong, but their centres do."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from explorer.arrays import Array, Floats

# Larger pieces could not slip past each other if they were put down overlapping.
LARGEST_SHARE = 0.05


def rearranged(
    points: Floats, vectors: Floats, neighbours: Array, lay_out: Callable[[Floats], Floats]
) -> Floats | None:
    """Moves each piece to its centre's place in a layout of the centres. None if the graph has a large piece."""
    count, each = neighbours.shape
    edges = np.ones(neighbours.size, bool), neighbours.ravel(), np.arange(count + 1) * each
    _, pieces = connected_components(sparse.csr_matrix(edges, (count, count)), connection="weak")
    sizes = np.bincount(pieces)
    if sizes.max() > LARGEST_SHARE * count:
        return None
    means = sparse.csr_matrix(((1 / sizes[pieces]).astype(np.float32), (pieces, np.arange(count))))
    places, offsets = lay_out(means @ vectors), np.nan_to_num(points - (means @ points)[pieces])
    spreads = np.sqrt(means @ np.square(offsets).sum(axis=1)) + 1e-12
    wanted = 0.5 * places.std(axis=0).mean() * np.sqrt(sizes / count)
    return (places[pieces] + offsets * (wanted / spreads)[pieces, np.newaxis]).astype(np.float32)
