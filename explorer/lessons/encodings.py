"""A few words as one-hot vectors and as dense ones."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.groups import groups
from explorer.arrays import Array
from explorer.lessons.text import Text
from explorer.space import Space
from explorer.training.corpus import read_corpus
from explorer.training.settings import TrainingSettings
from explorer.training.trainer import fit
from explorer.training.vocabulary import Vocabulary

DIMS, STEPS, GROUPS = 6, 60_000, 3


class Encodings(NamedTuple):
    """Similar words are next to each other."""

    words: list[str]
    one_hot: Array
    dense: Array

    @property
    def similarities(self) -> tuple[Array, Array]:
        return _cosines(self.one_hot), _cosines(self.dense)

    def looked_up(self, row: int) -> Array:
        return self.one_hot[row] @ self.dense


def _trained(text: Text) -> Space:
    epochs = max(STEPS // len(text.rows), 1)
    settings = TrainingSettings(dims=DIMS, window=2, min_count=1, sample=0, epochs=min(epochs, 600), threads=1)
    with read_corpus([text.as_passage()], tokenised=True) as corpus:
        return fit(corpus, Vocabulary.of(corpus, settings.min_count), settings)


def word_groups(text: Text) -> Array:
    space = _trained(text)
    return groups(space, GROUPS)[[space.labels.index(word) for word in text.words]]


def encodings(text: Text) -> Encodings:
    space = _trained(text)
    order = _chain(_cosines(space.vectors))
    return Encodings(space.labels.take(order), np.eye(len(order), dtype=np.float32), space.vectors[order])


def table_bytes(words: int, dims: int) -> int:
    return words * dims * np.dtype(np.float32).itemsize


def _cosines(vectors: Array) -> Array:
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit @ unit.T


def _chain(similarity: Array) -> list[int]:
    """From the oddest word, always on to the word most like the last few."""
    order = [int(similarity.sum(axis=1).argmin())]
    while left := [row for row in range(len(similarity)) if row not in order]:
        order.append(max(left, key=lambda row: similarity[row, order[-3:]].sum() + 2 * similarity[row, order[-1]]))
    return order
