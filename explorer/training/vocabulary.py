"""The words that get vectors, most frequent first."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Array
from explorer.training.chances import noise_shares
from explorer.training.corpus import Corpus
from explorer.training.kernel import LEFT_OUT, LINE_BREAK
from explorer.training.numbering import BREAK
from explorer.training.settings import require_vocabulary


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    counts: Array
    # For each of the corpus's word numbers: its row here, LEFT_OUT or LINE_BREAK.
    rows: Array

    @classmethod
    def of(cls, corpus: Corpus, min_count: int) -> Vocabulary:
        require_vocabulary(corpus.counts, min_count)
        frequent = np.flatnonzero(corpus.counts >= min_count)
        numbers = frequent[np.argsort(-corpus.counts[frequent], kind="stable")]
        rows = np.full(len(corpus.words), LEFT_OUT, np.int32)
        rows[numbers] = np.arange(len(numbers))
        rows[BREAK] = LINE_BREAK
        return cls([corpus.words[number] for number in numbers.tolist()], corpus.counts[numbers], rows)

    @property
    def tokens(self) -> int:
        return int(self.counts.sum())

    def noise_table(self, random: np.random.Generator) -> Array:
        """Rows in proportion to count^0.75, shuffled: reading it in order draws negatives and allows prefetching."""
        table = np.repeat(np.arange(len(self.words), dtype=np.uint32), self._noise_places())
        random.shuffle(table)
        return table

    def group_noise(self, groups: Array) -> tuple[Array, Array]:
        """A table sorted by group, and where each word's group lies in it. Group -1 is none, and has no room."""
        places, order = np.maximum(self._noise_places(), 1), np.argsort(groups, kind="stable")
        table = np.repeat(order.astype(np.uint32), places[order])
        ends = np.cumsum(np.bincount(groups + 1, places)).astype(np.int64)
        spans = np.column_stack([ends[groups], ends[groups + 1]])
        # A word that is alone in its group has nothing there to be told apart from.
        spans[(groups < 0) | (spans[:, 1] - spans[:, 0] == places)] = 0
        return table, spans

    def _noise_places(self) -> Array:
        shares = np.cumsum(noise_shares(self.counts))
        ends = np.rint(shares / shares[-1] * max(1 << 20, 32 * len(self.words))).astype(np.int64)
        return np.diff(ends, prepend=0)
