"""One SGD step, slowed down: the trainer's own update on a copy of a few vectors, with every number it involves."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Array
from explorer.lanes import aligned_rows
from explorer.training.example import Example
from explorer.training.kernel import logistic_update, new_block, pair_loss


@dataclass(frozen=True)
class Step:
    """Arrays have one entry for each context word, except `gradient`, which is the centre word's."""

    before: Example
    after: Example
    rate: float
    scores: Array
    probabilities: Array
    errors: Array
    losses: Array
    gradient: Array

    @property
    def loss(self) -> float:
        return float(self.losses.sum())


def sgd_step(example: Example, rate: float, *, hold_contexts: bool = False) -> Step:
    count, dims = example.contexts.shape
    W, C, block = aligned_rows(1, dims), aligned_rows(count, dims), new_block(1, count, dims)
    W[0, :dims], C[:, :dims] = example.vectors[0], example.contexts
    block.targets[:count], block.labels[:count] = range(count), example.is_neighbour
    logistic_update(W, C, block, 1, count, float(rate))

    scores, errors = block.scores[0, :count].astype(float), block.errors[0, :count].astype(float)
    moved = np.vstack([W[:, :dims], example.contexts if hold_contexts else C[:, :dims]])
    return Step(
        before=example,
        after=example.with_vectors(moved),
        rate=rate,
        scores=scores,
        probabilities=errors + example.is_neighbour,
        errors=errors,
        losses=np.array([pair_loss(block.scores[0, j], block.labels[j]) for j in range(count)]),
        gradient=errors @ example.contexts,
    )
