"""Text to word numbers. The costly rules of `tokens` run once for each distinct token, not for each occurrence."""

import itertools
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numba import njit

from explorer.arrays import Array
from explorer.lanes import prefetch
from explorer.texts import as_text
from explorer.words import words_in

# Word 0 stands for the end of a line, and splitting leaves word 1 wherever there was only punctuation.
NOT_WORDS = ("\n", "")
BREAK, NOTHING = range(2)
# Where words have no spaces between them nearly every token is new, so only so many are remembered.
MOST_SLOTS, MOST_PARTS = 1 << 23, 1 << 24
_LF, _CR, _SPACE = b"\n\r "
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_NEWLINE_KEY = np.uint64(1)


class Scan(NamedTuple):
    data: bytes
    # A 64-bit hash stands for each token. Among ten million distinct tokens, two share one in 3 texts in a million.
    keys: Array
    # Where each token starts and ends.
    edges: Array


def scan(data: bytes) -> Scan:
    keys, edges = np.empty(len(data), np.uint64), np.empty(2 * len(data), np.int32)
    count = _scan(np.frombuffer(data, np.uint8), keys, edges)
    return Scan(data, keys[:count], edges[: 2 * count])


@njit(cache=True, nogil=True)
def _scan(data: Array, keys: Array, edges: Array) -> int:
    count = at = np.uintp(0)
    one, size = np.uintp(1), np.uintp(len(data))
    while at < size:
        start, key = at, _MIXER
        while at < size and data[at] > _SPACE:
            key = (key ^ data[at]) * _MIXER
            key ^= key >> np.uint64(32)
            at += one
        if at > start:
            keys[count], edges[count + count], edges[count + count + one] = key, start, at
            count += one
        if at < size and (data[at] == _LF or (data[at] == _CR and (at + one == size or data[at + one] != _LF))):
            keys[count], edges[count + count], edges[count + count + one] = _NEWLINE_KEY, at, at
            count += one
        at += one
    return int(count)


class Numbering:
    """Numbers words in order of first appearance, and counts them."""

    def __init__(self, tokenised: bool) -> None:
        self._tokenised = tokenised
        self._numbers: dict[str, int] = defaultdict(itertools.count(len(NOT_WORDS)).__next__)
        self._numbers.update(zip(NOT_WORDS, itertools.count()))
        self._counts = np.zeros(0, np.int64)
        # Line ends since the last word, or -1 before the first.
        self._newlines = -1
        self._forget_tokens(0)

    @property
    def words(self) -> list[str]:
        return list(self._numbers)

    @property
    def counts(self) -> Array:
        return self._counts[: len(self._numbers)]

    def numbers(self, text: Scan, newlines_to_break: int) -> Array:
        """With one BREAK wherever so many line ends stand between two words, so blank lines change nothing."""
        needed = (len(self._part_starts) + len(text.keys)) * 4 // 3
        if needed >= len(self._slots) or len(self._parts) > MOST_PARTS:
            self._forget_tokens(max(min(2 * needed, MOST_SLOTS), 2 * len(text.keys) + 4))
        tokens, new = _look_up(text.keys, self._slots, len(self._part_starts) - 1)
        if len(new):
            self._learn(text, new)
        if len(self._counts) < len(self._numbers):
            self._counts = np.pad(self._counts, (0, len(self._numbers)))
        numbers, self._newlines = _spell_out(
            text.keys, tokens, self._part_starts, self._parts, self._counts, self._newlines, newlines_to_break
        )
        return numbers

    def _forget_tokens(self, room: int) -> None:
        # A hash table of (key, token), and token t's word numbers: parts[part_starts[t] : part_starts[t + 1]].
        self._slots = np.zeros((1 << max(room - 1, 0).bit_length(), 2), np.uint64)
        self._part_starts, self._parts = np.zeros(1, np.int32), np.zeros(0, np.int32)

    def _learn(self, text: Scan, new: Array) -> None:
        buffers = [None, pa.py_buffer(text.edges), pa.py_buffer(text.data)]
        tokens_and_gaps = pa.Array.from_buffers(pa.binary(), len(text.edges) - 1, buffers)
        lists = words_in(as_text(tokens_and_gaps.take(2 * new)), self._tokenised)
        words = lists.values.to_pylist()
        self._part_starts = np.append(self._part_starts, lists.offsets.to_numpy()[1:] + len(self._parts))
        self._parts = np.append(self._parts, np.fromiter(map(self._numbers.__getitem__, words), np.int32, len(words)))


@njit(cache=True, nogil=True)
def _look_up(keys: Array, slots: Array, known: int) -> tuple[Array, Array]:
    """Each key's token number, and the positions of the keys that are new."""
    tokens, new, added = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64), 0
    mask = np.uint64(len(slots) - 1)
    for at, key in enumerate(keys):
        prefetch(slots, keys[min(at + 16, len(keys) - 1)] & mask, 0)
        slot = key & mask
        while slots[slot, 0] != key and slots[slot, 0]:
            slot = (slot + np.uint64(1)) & mask
        if not slots[slot, 0]:
            slots[slot, 0], slots[slot, 1], new[added] = key, known + added, at
            added += 1
        tokens[at] = slots[slot, 1]
    return tokens, new[:added]


@njit(cache=True, nogil=True)
def _spell_out(
    keys: Array, tokens: Array, part_starts: Array, parts: Array, counts: Array, newlines: int, newlines_to_break: int
) -> tuple[Array, int]:
    most = 1
    for token in tokens:
        most += part_starts[token + 1] - part_starts[token]
    numbers, count = np.empty(most, np.int32), 0
    for at, token in enumerate(tokens):
        newlines += keys[at] == _NEWLINE_KEY and newlines >= 0
        for part in range(part_starts[token], part_starts[token + 1]):
            if parts[part] != NOTHING:
                numbers[count] = BREAK
                count += newlines >= newlines_to_break
                numbers[count] = parts[part]
                counts[parts[part]] += 1
                count, newlines = count + 1, 0
    return numbers[:count], newlines
