"""GloVe: vectors fitted to the logarithms of co-occurrence counts."""

from collections.abc import Generator, Iterator
from typing import IO, Any

import numpy as np

from explorer.arrays import Array
from explorer.model import Model
from explorer.progress import Progress, Status
from explorer.threads import map_ahead
from explorer.training.cooccurrence import PAIR, PAIRS_AT_ONCE, counted_pairs, words_of
from explorer.training.corpus import Corpus
from explorer.training.glove_kernel import bias_marks, new_table, table_parts, train_pairs
from explorer.training.learning import HOPELESS_FACTOR, Stride, small_random
from explorer.training.vocabulary import Vocabulary

CHUNK_PAIRS = 1 << 17
# The commonest pairs stay with the model, for the lesson on its real vectors.
KEPT_PAIRS = 200_000


class Glove:
    """The counts wait in `spool`, so memory follows the vocabulary."""

    def __init__(
        self, corpus: Corpus, vocabulary: Vocabulary, settings: Any, spool: IO[bytes], progress: Progress
    ) -> None:
        self._counts, self._settings, self._spool = vocabulary.counts, settings, spool
        self._random = np.random.default_rng(settings.seed)
        self._commonest = np.empty(0, PAIR)
        for pairs in counted_pairs(
            _pieces(corpus, vocabulary, settings.window, progress), settings.window, settings.threads
        ):
            spool.write(pairs.data)
            self._keep_commonest(pairs)
            progress(Status(f"Adding up the counts: {spool.tell() // PAIR.itemsize:,} pairs"))
        self._pairs = spool.tell() // PAIR.itemsize
        self.hopeless_loss = HOPELESS_FACTOR * (1 + np.log(self._commonest["count"].max(initial=1)) ** 2)
        size, dims = len(self._counts), settings.dims
        self._W, self._C = (new_table(small_random(size, dims, self._random)[:, :dims], np.zeros(size)) for _ in "WC")

    def strides(self) -> Generator[Stride]:
        marks, done = bias_marks(self._settings.dims), 0

        def learn(chunk: tuple[Array, bool]) -> tuple[float, int]:
            return train_pairs(self._W, self._C, marks, *chunk, float(self._settings.rate)), len(chunk[0])

        for loss, pairs in map_ahead(learn, self._chunks(), self._settings.threads):
            done += pairs
            yield Stride(done / (2 * self._pairs * self._settings.epochs), loss, pairs)

    def model(self) -> Model:
        dims, common = self._settings.dims, self._commonest
        (W, word_biases, _), (C, context_biases, _) = table_parts(self._W, dims), table_parts(self._C, dims)
        biases, pairs = np.column_stack([word_biases, context_biases]), words_of(common)
        return Model(
            "glove", "glove", self._settings.vectors, self._counts, W, C, biases, pairs, common["count"].copy()
        )

    def _keep_commonest(self, pairs: Array) -> None:
        least = self._commonest["count"][-1] if len(self._commonest) == KEPT_PAIRS else 0
        both = np.concatenate([self._commonest, pairs[pairs["count"] > least]])
        self._commonest = both[np.argsort(-both["count"], kind="stable")[:KEPT_PAIRS]]

    def _chunks(self) -> Iterator[tuple[Array, bool]]:
        starts = range(0, self._pairs, CHUNK_PAIRS)
        for _ in range(self._settings.epochs):
            for number in self._random.permutation(2 * len(starts)).tolist():
                self._spool.seek(starts[number // 2] * PAIR.itemsize)
                yield np.frombuffer(self._spool.read(CHUNK_PAIRS * PAIR.itemsize), PAIR), number % 2 == 1


def _pieces(corpus: Corpus, vocabulary: Vocabulary, window: int, progress: Progress) -> Iterator[Array]:
    step = PAIRS_AT_ONCE // window
    for start in range(0, corpus.length, step):
        progress(Status("Counting which words occur together", start / corpus.length))
        yield vocabulary.rows.take(corpus.chunk(start, step))
