"""A text as word numbers. They wait in a temporary file, so memory follows the vocabulary and not the text."""

import itertools
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO

import numpy as np

from explorer.arrays import Array
from explorer.errors import InputError, visible
from explorer.impostors import refuse_impostor
from explorer.progress import Progress, Status
from explorer.streams import PathLike, after_last, open_source
from explorer.threads import map_ahead
from explorer.training import tokens

# Every corpus numbers these two first. Splitting leaves the empty word wherever there was only punctuation.
NOT_WORDS = (tokens.BREAK_TOKEN, "")
BREAK, NOTHING = range(2)


@dataclass(frozen=True)
class Corpus:
    """Every distinct word in order of first appearance, and how often each occurs."""

    words: list[str]
    counts: Array
    length: int
    _numbers: IO[bytes]

    def chunk(self, start: int, length: int) -> Array:
        self._numbers.seek(4 * start)
        return np.frombuffer(self._numbers.read(4 * min(length, self.length - start)), np.int32)


@contextmanager
def read_corpus(path: PathLike, tokenised: bool, threads: int, progress: Progress) -> Iterator[Corpus]:
    numbering: dict[str, int] = defaultdict(itertools.count(len(NOT_WORDS)).__next__)
    numbering.update(zip(NOT_WORDS, itertools.count()))
    counts, at_line_start = np.zeros(0, np.int64), True
    with tempfile.TemporaryFile() as spool:
        with open_source(path, bounded=False) as source:
            refuse_impostor(source.head)
            if b"\0" in source.head:
                raise InputError("it is not text. Choose a text file: plain, or packed with gzip, bzip2 or xz.")
            pieces = source.blocks(after_last(b"\n\r \t"))
            for block in map_ahead(partial(tokens.split, tokenised=tokenised), pieces, threads):
                numbers = np.fromiter(map(numbering.__getitem__, block.words), np.int32, len(block.words))
                if len(counts) < len(numbering):
                    counts = np.pad(counts, (0, len(numbering)))
                counts[numbers] += block.counts
                sequence = numbers.take(block.sequence)
                sequence = _without_empty_lines(sequence[sequence != NOTHING], at_line_start)
                at_line_start = sequence[-1] == BREAK if len(sequence) else at_line_start
                spool.write(sequence.data)
                progress(Status(f"Counting the words in {visible(source.place.name)}", source.fraction_read))
        counts[: len(NOT_WORDS)] = 0
        yield Corpus(list(numbering), counts[: len(numbering)], max(spool.tell() // 4 - int(at_line_start), 0), spool)


def _without_empty_lines(sequence: Array, at_line_start: bool) -> Array:
    """Blank lines and the kind of line end then have no effect on the random draws."""
    breaks = np.flatnonzero(sequence == BREAK)
    return np.delete(sequence, breaks[np.diff(breaks, prepend=-1 if at_line_start else -2) == 1])
