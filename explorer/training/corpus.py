"""A text as word numbers. They wait in a temporary file, so memory follows the vocabulary and not the text."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import IO, Any, cast

import numpy as np

from explorer.arrays import Array
from explorer.formats.prose import Passage
from explorer.progress import Progress, Status, silent
from explorer.threads import map_ahead
from explorer.training.numbering import Numbering, scan

# Numbering is done in order on one thread, which these are enough to feed.
SCANNING_THREADS = 2


@dataclass(frozen=True)
class Corpus:
    """Every distinct word in order of first appearance, and how often each occurs."""

    words: list[str]
    counts: Array
    length: int
    # How much of the text was read.
    share: float
    _numbers: IO[bytes]

    def chunk(self, start: int, length: int) -> Array:
        self._numbers.seek(4 * start)
        return np.frombuffer(self._numbers.read(4 * min(length, self.length - start)), np.int32)


@contextmanager
def read_corpus(
    passages: Iterable[Passage], tokenised: bool, progress: Progress = silent, most_words: float = np.inf
) -> Iterator[Corpus]:
    """It stops soon after `most_words`."""
    numbering, share = Numbering(tokenised), 1.0
    with tempfile.TemporaryFile() as spool:
        scans = map_ahead(lambda passage: (passage, scan(passage.data)), passages, SCANNING_THREADS)
        with closing(cast(Any, scans)):
            for passage, scanned in scans:
                spool.write(numbering.numbers(scanned, 2 if passage.is_wrapped and not tokenised else 1).data)
                progress(Status("Counting the words", passage.fraction_read))
                if spool.tell() // 4 >= most_words:
                    share = passage.fraction_read
                    break
        yield Corpus(numbering.words, numbering.counts, spool.tell() // 4, share, spool)
