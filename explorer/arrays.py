"""Array types, and the few operations on vectors that every part needs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float32]

BLOCK_VALUES = 1 << 20
# Outside these lengths, products of float32 vectors overflow or vanish.
SHORTEST, LONGEST = 1e-18, 1e18


def frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array


def row_blocks(rows: int, dims: int, values: int = BLOCK_VALUES) -> Iterator[slice]:
    """Slices that cover the rows a few megabytes at a time, so that temporary arrays stay small."""
    step = max(1, values // dims)
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def evenly_spaced(rows: Array, most: int) -> Array:
    return rows[:: -(-len(rows) // most) or 1]


def unit_rows(vectors: Array) -> Array:
    """Each row scaled to length 1. A row of zeros is left as it is."""
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)


def places_of(chosen: Array, count: int) -> Array:
    """For each number below `count`, its place among the chosen ones, or -1."""
    places = np.full(count, -1)
    places[chosen] = np.arange(len(chosen))
    return places
