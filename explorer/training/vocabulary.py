"""The words that get vectors, most frequent first, and the chances that follow from their counts."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Array, Floats
from explorer.errors import InputError
from explorer.training.corpus import BREAK, Corpus
from explorer.training.kernel import LEFT_OUT, LINE_BREAK

NOISE_POWER = 0.75


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    counts: Array
    # For each of the corpus's word numbers: its row here, LEFT_OUT or LINE_BREAK.
    rows: Array

    @classmethod
    def of(cls, corpus: Corpus, min_count: int) -> "Vocabulary":
        frequent = np.flatnonzero(corpus.counts >= min_count)
        if len(frequent) < 2:
            if np.count_nonzero(corpus.counts) < 2:
                raise InputError("The text has fewer than two different words. Choose a longer text.")
            raise InputError(
                f"Fewer than two words occur {min_count:,} times or more. "
                f"Set min_count to {np.sort(corpus.counts)[-2]:,} or less, or choose a longer text."
            )
        numbers = frequent[np.argsort(-corpus.counts[frequent], kind="stable")]
        rows = np.full(len(corpus.words), LEFT_OUT, np.int32)
        rows[numbers] = np.arange(len(numbers))
        rows[BREAK] = LINE_BREAK
        return cls([corpus.words[number] for number in numbers.tolist()], corpus.counts[numbers], rows)

    @property
    def tokens(self) -> int:
        return int(self.counts.sum())

    def keep_chance(self, sample: float) -> Floats:
        """The chance that subsampling keeps each word, by word2vec's formula. A `sample` of 0 keeps all."""
        ratio = (sample or 1) * self.tokens / self.counts
        return np.minimum(np.sqrt(ratio) + ratio, 1).astype(np.float32)

    def noise_table(self, random: np.random.Generator) -> Array:
        """Rows in proportion to count^0.75, shuffled: reading it in order draws negatives and allows prefetching."""
        size = max(1 << 20, 32 * len(self.words))
        shares = np.cumsum(self.counts**NOISE_POWER)
        ends = np.rint(shares / shares[-1] * size).astype(np.int64)
        table = np.repeat(np.arange(len(self.words), dtype=np.uint32), np.diff(ends, prepend=0))
        random.shuffle(table)
        return table
