"""Takes the rows for one example out of a model, and puts them back into a copy of it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from explorer.arrays import Array, frozen
from explorer.errors import InputError, counted, quoted, shortened
from explorer.lessons.example import Example, TreeSketch
from explorer.model import Model
from explorer.training.chances import noise_shares
from explorer.training.huffman import HuffmanTree, huffman_tree

NEGATIVES = 3
# A larger tree is shown as one path.
MOST_LEAVES = 32
LONGEST_NAME = 20


class Source:
    """A model with its words, and what follows from their counts."""

    def __init__(self, model: Model, words: Sequence[str]) -> None:
        self.model, self.words = model, words

    @cached_property
    def tree(self) -> HuffmanTree:
        return huffman_tree(self.model.counts)

    @cached_property
    def _noise(self) -> Array:
        return np.cumsum(noise_shares(self.model.counts))

    @cached_property
    def _every_name(self) -> tuple[str, ...]:
        return tuple(shortened(word, LONGEST_NAME) for word in self.words)

    def example(self, inputs: Iterable[int], word: int, random: np.random.Generator) -> Example:
        """In which the words `inputs` predict `word`."""
        model, inputs, tree = self.model, list(inputs), None
        if model.loss == "hierarchical":
            outputs, names, targets, labels, tree = self._path_to(word)
        else:
            outputs = list(range(len(model.C))) if model.loss == "softmax" else [word]
            if model.loss == "negative":
                drawn = np.searchsorted(self._noise, random.random(NEGATIVES) * self._noise[-1]).tolist()
                outputs = list(dict.fromkeys([word, *drawn]))
            names = self._every_name if model.loss == "softmax" else self._names(outputs)
            targets, labels = tuple(range(len(outputs))), tuple(row == word for row in outputs)
        vectors = frozen(np.vstack([model.W[inputs], model.C[outputs]]))
        names = self._names(inputs) + names
        example = Example(model.loss, names, vectors, len(inputs), targets, labels, (*inputs, *outputs), tree)
        if model.biases is None:
            return example
        biases = np.array([model.biases[inputs[0], 0], model.biases[word, 1]])
        return replace(example, count=self._count(inputs[0], word), biases=biases)

    def after(self, example: Example) -> Source:
        """With the example's rows as they now are. A word that is twice in a window moves twice."""
        model, split = self.model, example.inputs
        W, C, inputs, outputs = model.W.copy(), model.C.copy(), list(example.rows[:split]), list(example.rows[split:])
        np.add.at(W, inputs, example.vectors[:split] - model.W[inputs])
        C[outputs], biases = example.outputs, None
        if model.biases is not None:
            biases = model.biases.copy()
            biases[inputs + outputs, [0, 1]] = example.biases
        other = Source(replace(model, W=W, C=C, biases=biases), self.words)
        vars(other).update({**vars(self), "model": other.model})
        return other

    def partners(self, word: int) -> Array:
        """For GloVe, the words whose count with this one was kept, the commonest first."""
        assert self.model.pairs is not None
        pairs = self.model.pairs[(self.model.pairs == word).any(axis=1)]
        return np.where(pairs[:, 0] == word, pairs[:, 1], pairs[:, 0])

    def _count(self, word: int, context: int) -> float:
        pairs, counts = self.model.pairs, self.model.pair_counts
        assert pairs is not None
        assert counts is not None
        for found in np.flatnonzero((pairs[:, 0] == min(word, context)) & (pairs[:, 1] == max(word, context))):
            return float(counts[found])
        others = ", ".join(self._names(self.partners(word)[:40][-4:].tolist()))
        raise InputError(
            f"{quoted(self.words[word])} and {quoted(self.words[context])} met too seldom for their count to be kept. "
            + (f"Try {others}." if others else "Try commoner words.")
        )

    def _names(self, rows: Iterable[int]) -> tuple[str, ...]:
        return tuple(shortened(self.words[row], LONGEST_NAME) for row in rows)

    def _path_to(self, word: int) -> tuple[list[int], tuple[str, ...], tuple[int, ...], tuple[bool, ...], TreeSketch]:
        size, children = len(self.model.counts), self.tree.children
        nodes, bits = (steps.tolist() for steps in self.tree.path(word))
        labels = tuple(bit == 0 for bit in bits)
        if size <= MOST_LEAVES:
            outputs, targets, sketch = (
                list(range(size - 1)),
                nodes,
                TreeSketch(children, self._names(range(size)), word),
            )
        else:
            # The root comes last, so the path's nodes are numbered backwards; leaf j hangs from node j.
            outputs, depth = nodes[::-1], len(nodes)
            branches = [int(children[node, 1 - bit]) for node, bit in zip(outputs, bits[::-1], strict=True)]
            leaves = (*map(self._branch_name, branches), *self._names([word]))
            folded = np.array([(depth + j, j)[:: -1 if bit else 1] for j, bit in enumerate(bits[::-1])])
            targets, sketch = list(range(depth))[::-1], TreeSketch(folded, leaves, depth)
        # Inner nodes are named from the root down.
        names = tuple(f"node {len(outputs) - position}" for position in range(len(outputs)))
        return outputs, names, tuple(targets), labels, sketch

    def _branch_name(self, node: int) -> str:
        size = len(self.model.counts)
        if node < size:
            return self._names([node])[0]
        return counted(int(np.count_nonzero(self.tree.nodes == node - size)), "word")
