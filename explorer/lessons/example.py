"""The few vectors that one SGD step learns from."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Array, frozen


@dataclass(frozen=True)
class TreeSketch:
    """A Huffman tree, or one path of it with each branch that leaves the path folded into a leaf."""

    # As in HuffmanTree: leaves are numbered first, then the inner nodes, which are the example's outputs.
    children: Array
    leaves: tuple[str, ...]
    word: int

    @property
    def layout(self) -> tuple[list[int], dict[int, int]]:
        """The leaves in the order of their codes, and every node's depth."""
        order, depths, waiting = [], {}, [(2 * len(self.leaves) - 2, 0)]
        while waiting:
            node, depths[node] = waiting.pop()
            if node < len(self.leaves):
                order.append(node)
            else:
                waiting += [
                    (child, depths[node] + 1) for child in self.children[node - len(self.leaves)].tolist()[::-1]
                ]
        return order, depths


@dataclass(frozen=True)
class Example:
    """Rows of W come first in `names` and `vectors`, and then rows of C, the outputs."""

    loss: str
    names: tuple[str, ...]
    vectors: Array
    inputs: int
    # The outputs that are scored, and for each whether its label is 1.
    targets: tuple[int, ...]
    labels: tuple[bool, ...]
    # Each vector's row in its table.
    rows: tuple[int, ...] = ()
    tree: TreeSketch | None = None
    # For GloVe: X, then b and b', and AdaGrad's sums for each vector and its bias.
    count: float = 1.0
    biases: Array | None = None
    history: Array | float = 1.0

    @property
    def outputs(self) -> Array:
        return self.vectors[self.inputs :]

    @property
    def hidden(self) -> Array:
        return self.vectors[: self.inputs].mean(axis=0)

    @property
    def predicted(self) -> str:
        if self.tree:
            return self.tree.leaves[self.tree.word]
        return self.names[self.inputs + self.targets[self.labels.index(True) if any(self.labels) else 0]]

    @property
    def task(self) -> str:
        inputs = " + ".join(self.names[: self.inputs])
        if self.loss == "glove":
            return f"Predict how often “{inputs}” is near “{self.predicted}”"
        return f"From “{inputs}”, predict “{self.predicted}”" if self.tree or any(self.labels) else "Negatives only"

    @property
    def code(self) -> str:
        return "".join("0" if label else "1" for label in self.labels)

    def with_vectors(self, vectors: ArrayLike) -> Example:
        return replace(self, vectors=frozen(np.array(vectors, self.vectors.dtype)))

    def moved(self, word: int, vector: ArrayLike) -> Example:
        vectors = self.vectors.copy()
        vectors[word] = vector
        return self.with_vectors(vectors)

    def flipped(self, target: int) -> Example:
        """In a softmax exactly one word is right, so there this chooses it."""
        if self.loss == "softmax":
            return replace(self, labels=tuple(j == target for j in range(len(self.labels))))
        return replace(self, labels=tuple(label != (j == target) for j, label in enumerate(self.labels)))

    def with_negative(self, word: str, vector: ArrayLike) -> Example:
        return replace(
            self,
            names=(*self.names, word),
            vectors=frozen(np.vstack([self.vectors, vector])),
            targets=(*self.targets, len(self.targets)),
            labels=(*self.labels, False),
        )
