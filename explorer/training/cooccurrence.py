"""How often words occur near each other. A pair d words apart counts 1/d, whichever comes first.

Pairs are counted by sorting. Their keys are scrambled, so the sorted order is also a shuffled one to train in.
"""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, starmap

import numpy as np

from explorer.arrays import Array
from explorer.threads import map_ahead
from explorer.training.kernel import LEFT_OUT, LINE_BREAK

PAIR = np.dtype([("first", np.uint32), ("second", np.uint32), ("count", np.float32)])
# A key is two words of 28 bits, over 8 bits for their distance.
WORD_BITS, DISTANCE_BITS = 28, 8
SCRAMBLE = 0x9E3779B97F4A7C15
UNSCRAMBLE = pow(SCRAMBLE, -1, 1 << 64)
PAIRS_AT_ONCE = 1 << 22
_COUNTED = np.dtype([("key", np.uint64), ("count", np.float32)])


def _near_pairs(words: Array, window: int) -> Iterator[tuple[Array, Array, int]]:
    """For each distance, the earlier and the later words of the pairs that share a line."""
    words = words[words != LEFT_OUT]
    is_word = unbroken = words != LINE_BREAK
    for distance in range(1, min(window, len(words)) + 1):
        unbroken = unbroken[:-1] & is_word[distance:]
        yield words[:-distance][unbroken], words[distance:][unbroken], distance


def table_rows(words: Array, window: int, wanted: Sequence[int], size: int) -> Array:
    """Some whole rows of the table. Only the windows around those words are looked at."""
    rows = np.zeros((len(wanted), size))
    for row, word in zip(rows, wanted, strict=True):
        centres = np.flatnonzero(words == word)
        for direction in (-1, 1):
            places = centres
            for distance in range(1, window + 1):
                places = places[(places + direction >= 0) & (places + direction < len(words))] + direction
                places = places[words[places] != LINE_BREAK]
                row += np.bincount(words[places], minlength=size) / distance
    return rows


def words_of(pairs: Array) -> Array:
    return np.column_stack([pairs["first"], pairs["second"]])


def counted_pairs(pieces: Iterable[Array], window: int, threads: int) -> Iterator[Array]:
    """The table's upper triangle as arrays of PAIR, shuffled. Each piece is counted alone, and waits on disk."""
    with tempfile.TemporaryFile() as spool:

        def read(start: int, end: int) -> Array:
            spool.seek(start * _COUNTED.itemsize)
            return np.frombuffer(spool.read((end - start) * _COUNTED.itemsize), _COUNTED)

        ends = [0]
        for run in map_ahead(lambda words: _count(words, window), pieces, threads):
            spool.write(run.data)
            ends.append(ends[-1] + len(run))
        if ends[-1]:
            parts = -(-2 * ends[-1] // PAIRS_AT_ONCE)
            cuts = np.array([_cuts(read(start, end), parts) + start for start, end in pairwise(ends)])
            slices = (cuts[:, part : part + 2].tolist() for part in range(parts))
            yield from map_ahead(_merge, (np.concatenate(list(starmap(read, each))) for each in slices), threads)


def _cuts(run: Array, parts: int) -> Array:
    """Where a run divides into equal ranges of keys. The same range of every run can be added up by itself."""
    limits = np.arange(parts, dtype=np.uint64) * np.uint64(((1 << 64) - 1) // parts)
    return np.append(np.searchsorted(run["key"], limits), len(run))


def _count(words: Array, window: int) -> Array:
    keys = np.concatenate([_keys(*pairs) for pairs in _near_pairs(words, window)] or [np.empty(0, np.uint64)])
    keys.sort()
    distances = keys.astype(np.uint8)
    keys -= distances
    return _summed(keys, 1 / distances.astype(np.float32))


def _keys(earlier: Array, later: Array, distance: int) -> Array:
    keys = np.minimum(earlier, later).astype(np.uint64) << WORD_BITS | np.maximum(earlier, later).astype(np.uint64)
    return keys * np.uint64((SCRAMBLE << DISTANCE_BITS) % (1 << 64)) + np.uint64(distance)


def _summed(keys: Array, counts: Array) -> Array:
    firsts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]])[: len(keys)])
    summed = np.empty(len(firsts), _COUNTED)
    summed["key"], summed["count"] = keys[firsts], np.add.reduceat(counts, firsts)
    return summed


def _merge(runs: Array) -> Array:
    order = np.argsort(np.ascontiguousarray(runs["key"]))
    summed = _summed(runs["key"][order], runs["count"][order])
    words = summed["key"] * np.uint64(UNSCRAMBLE) >> DISTANCE_BITS
    pairs = np.empty(len(summed), PAIR)
    pairs["first"], pairs["second"] = words >> WORD_BITS, words & (1 << WORD_BITS) - 1
    # A word near itself is counted from both ends, as any other pair is across the whole table.
    pairs["count"] = summed["count"] * (1 + (pairs["first"] == pairs["second"]))
    return pairs
