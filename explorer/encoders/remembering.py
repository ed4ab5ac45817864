"""Embeds each distinct input once, and only if the cache lacks it."""

import time
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from explorer.arrays import Array, Floats, row_blocks
from explorer.encoders.cache import VectorCache
from explorer.errors import counted
from explorer.progress import Progress, Status

# Inputs are looked up, and handed to the model, this many at a time.
CHUNK = 16_384
KEEP_SECONDS = 1.0

# Takes positions, and yields some of them at a time with their vectors. It may leave out any that it cannot read.
Encode = Callable[[Array], Iterator[tuple[Array, Floats]]]


def embedded(keys: Sequence[bytes], encode: Encode, cache: VectorCache, noun: str, progress: Progress) -> Floats:
    """A vector for each key, or NaN where `encode` gave none."""
    firsts: dict[bytes, int] = {}
    sources = np.array([firsts.setdefault(key, at) for at, key in enumerate(keys)])
    distinct = np.fromiter(firsts.values(), np.int64)
    vectors, done = np.empty((len(keys), 0), np.float32), 0
    unkept: list[int] = []

    def put(rows: Array | list[int], values: Floats) -> None:
        nonlocal vectors, done
        if not vectors.size:
            vectors = np.full((len(keys), values.shape[1]), np.nan, np.float32)
        vectors[rows], done = values, done + len(rows)

    def keep() -> None:
        cache.keep([keys[at] for at in unkept], vectors[unkept])
        unkept.clear()

    for block in row_blocks(len(distinct), 1, CHUNK):
        known = cache.fetch([keys[at] for at in distinct[block]])
        if known:
            put([firsts[key] for key in known], np.array(list(known.values())))
        missing, kept_at = np.array([at for at in distinct[block] if keys[at] not in known], int), time.monotonic()
        try:
            for rows, values in encode(missing) if len(missing) else ():
                put(rows, values)
                unkept.extend(rows.tolist())
                if time.monotonic() - kept_at > KEEP_SECONDS:
                    keep()
                    kept_at = time.monotonic()
                progress(Status(f"Embedding: {done:,} of {counted(len(distinct), noun)}", done / len(distinct)))
        finally:
            keep()
    copies = np.flatnonzero(sources != np.arange(len(keys)))
    vectors[copies] = vectors[sources[copies]]
    return vectors
