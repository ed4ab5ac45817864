"""A centre word with its true neighbours and negatives: what one SGD step learns from."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Array, frozen

# Starting places for further negatives, spread so that their arrows stay apart.
SPARE_NEGATIVES = {
    "volcano": (-0.25, 0.2),
    "teapot": (0.1, -0.3),
    "senate": (-0.3, -0.05),
    "violin": (0.35, 0.3),
    "gravel": (-0.15, -0.3),
}


@dataclass(frozen=True)
class Example:
    """The centre word comes first in `words` and `vectors`. `is_neighbour` describes the context words after it."""

    words: tuple[str, ...]
    vectors: Array
    is_neighbour: tuple[bool, ...]

    @property
    def contexts(self) -> Array:
        return self.vectors[1:]

    @property
    def spare_negatives(self) -> list[str]:
        return [word for word in SPARE_NEGATIVES if word not in self.words]

    def with_vectors(self, vectors: ArrayLike) -> "Example":
        return replace(self, vectors=frozen(np.array(vectors, float)))

    def moved(self, word: int, vector: ArrayLike) -> "Example":
        vectors = self.vectors.copy()
        vectors[word] = vector
        return self.with_vectors(vectors)

    def flipped(self, context: int) -> "Example":
        return replace(self, is_neighbour=tuple(label != (j == context) for j, label in enumerate(self.is_neighbour)))

    def with_negative(self) -> "Example":
        word = self.spare_negatives[0]
        vectors = frozen(np.vstack([self.vectors, SPARE_NEGATIVES[word]]))
        return Example((*self.words, word), vectors, (*self.is_neighbour, False))


WORKED_EXAMPLE = Example(
    ("running", "jogging", "invoice"), frozen(np.array([[0.2, 0.1], [0.1, 0.3], [0.3, -0.1]])), (True, False)
)
WORKED_RATE = 0.5
