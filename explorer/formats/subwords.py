"""fastText's word vectors: the mean of a word's own row and the rows of the character n-grams of `<word>`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

from explorer.arrays import Array, Floats, frozen, row_blocks
from explorer.errors import InputError
from explorer.mapping import Store
from explorer.progress import Progress, Status
from explorer.threads import map_ahead

FNV_START, FNV_PRIME = 2166136261, 16777619
LONGEST_NGRAM = 64


def word_vectors(
    words: pa.Array,
    own: Array,
    buckets: Array,
    shortest: Any,
    longest: Any,
    *,
    whole_words: Sequence[bytes],
    progress: Progress,
) -> Floats:
    """`whole_words` have no n-grams."""
    lengths_fit = all(isinstance(length, int) and 0 <= length <= LONGEST_NGRAM for length in (shortest, longest))
    if not lengths_fit or buckets.shape[1] != own.shape[1]:
        raise InputError("its subword settings are damaged. Save or download it again.")
    kind = pa.large_binary()
    words = words.cast(kind)
    marked = pc.binary_join_element_wise(pa.scalar("<", kind), words, pa.scalar(">", kind), pa.scalar("", kind))
    marked = pc.if_else(pc.is_in(words, pa.array(whole_words, kind)), pa.scalar("", kind), marked)
    _, offsets, data = marked.buffers()
    bounds, text = frozen(np.frombuffer(offsets, np.int64)), frozen(np.frombuffer(data, np.int8))
    buckets = frozen(np.ascontiguousarray(buckets, np.float32))

    def compose(rows: slice) -> tuple[int, Floats]:
        sums = np.array(own[rows], np.float32, order="C")
        _average_in(sums, text, bounds[rows.start :], buckets, shortest, longest if len(buckets) else 0)
        return rows.stop, sums

    store = Store(4 * own.size)
    for done, vectors in map_ahead(compose, row_blocks(*own.shape)):
        store.add(vectors.data.cast("B"))
        progress(Status("Adding up each word's subwords", done / len(own)))
    return frozen(np.frombuffer(store.finish(), np.float32).reshape(own.shape))


@njit(cache=True, nogil=True)
def _average_in(sums: Floats, text: Array, bounds: Array, buckets: Floats, shortest: int, longest: int) -> None:
    for row in range(len(sums)):
        first, end, count = bounds[row], bounds[row + 1], 1
        total = sums[row]
        for start in range(first, end):
            if text[start] & 0xC0 == 0x80:
                continue
            code, stop = FNV_START, start
            for length in range(1, longest + 1):
                if stop == end:
                    break
                # One more character. fastText hashes its bytes as signed.
                while True:
                    code = ((code ^ (text[stop] & 0xFFFFFFFF)) * FNV_PRIME) & 0xFFFFFFFF
                    stop += 1
                    if stop == end or text[stop] & 0xC0 != 0x80:
                        break
                if length >= shortest and not (length == 1 and (start == first or stop == end)):
                    bucket = buckets[code % len(buckets)]
                    for dim in range(len(total)):
                        total[dim] += bucket[dim]
                    count += 1
        for dim in range(len(total)):
            total[dim] /= np.float32(count)
