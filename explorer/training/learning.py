"""What the ways of training have in common."""

from collections.abc import Generator, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from explorer.arrays import Array, Floats
from explorer.lanes import aligned_rows
from explorer.model import Model
from explorer.training.corpus import Corpus
from explorer.training.vocabulary import Vocabulary

CHUNK_TOKENS = 1 << 16
LAST_RATE_SHARE = 1e-3
# Healthy training never comes near this multiple of the loss of untrained vectors.
HOPELESS_FACTOR = 3


class Stride(NamedTuple):
    """A piece of training. `loss` is summed over `examples`, which may be only a sample."""

    done: float
    loss: float
    examples: int


class Learner(Protocol):
    hopeless_loss: float

    def strides(self) -> Generator[Stride]:
        """Trains as it is read, and stops when it is closed."""

    def model(self) -> Model:
        """As it stands. The arrays change as training goes on."""


class Chunk(NamedTuple):
    words: Array
    # The share of all training that is done before and after this chunk.
    start: float
    end: float
    seed: int

    def rate(self, first_rate: float, share: float) -> float:
        """The learning rate at a share of the way through the chunk."""
        return first_rate * max(1 - self.start - share * (self.end - self.start), LAST_RATE_SHARE)


def chunks(corpus: Corpus, vocabulary: Vocabulary, epochs: int, random: np.random.Generator) -> Iterator[Chunk]:
    """Each epoch's chunks in a new order, so that the end of the text does not have the last word."""
    done, everything = 0, corpus.length * epochs
    for _ in range(epochs):
        for start in random.permutation(range(0, corpus.length, CHUNK_TOKENS)):
            words = vocabulary.rows.take(corpus.chunk(int(start), CHUNK_TOKENS))
            yield Chunk(words, done / everything, (done + len(words)) / everything, int(random.integers(2**63)))
            done += len(words)


def small_random(rows: int, dims: int, random: np.random.Generator) -> Floats:
    """Starting vectors, in rows padded for the kernels."""
    table = aligned_rows(rows, dims)
    random.random(dtype=np.float32, out=table)
    table -= 0.5
    table *= 2 / dims
    table[:, dims:] = 0
    return table
