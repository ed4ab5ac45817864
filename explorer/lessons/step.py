"""One SGD step, slowed down: the trainer's own update on a copy of a few vectors, with every number it involves."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.arrays import Array
from explorer.lanes import aligned_rows
from explorer.lessons.example import Example
from explorer.training.glove_kernel import bias_marks, glove_update, new_table, table_parts, weight_of
from explorer.training.kernel import logistic_update, new_block, pair_loss
from explorer.training.softmax import softmax_update

MOST_SHOWN = 7


@dataclass(frozen=True)
class Step:
    """Arrays have an entry for each target. In GloVe the one "probability" is the weight f(X)."""

    before: Example
    after: Example
    rate: float
    scores: Array
    probabilities: Array
    errors: Array
    loss: float

    @cached_property
    def gradient(self) -> Array:
        """The loss's gradient for h."""
        pulls = 2 * self.probabilities * self.errors if self.before.loss == "glove" else self.errors
        return pulls @ self.before.outputs[list(self.before.targets)]

    @cached_property
    def shown(self) -> list[int]:
        """The targets worth a line each: of a large softmax, the right word and its likeliest rivals."""
        if self.before.loss != "softmax" or len(self.errors) <= MOST_SHOWN:
            return list(range(len(self.errors)))
        right = self.before.labels.index(True)
        return [right, *(j for j in np.argsort(-self.probabilities)[:MOST_SHOWN].tolist() if j != right)][:MOST_SHOWN]

    @property
    def drawn(self) -> list[int]:
        """The vectors that get an arrow."""
        return [*range(self.before.inputs), *(self.before.inputs + self.before.targets[j] for j in self.shown)]

    @cached_property
    def tips(self) -> tuple[Array, Array]:
        """Where in the plane those arrows end, before the step and after. The mean of several inputs comes last."""
        before, after = (
            np.vstack([each.vectors[self.drawn], *([each.hidden] if each.inputs > 1 else [])]) @ self.plane.T
            for each in (self.before, self.after)
        )
        return before, after

    @cached_property
    def largest_value(self) -> float:
        return float(np.abs(self.after.vectors).max())

    @property
    def factors(self) -> Array:
        """For each target, the probability of its label."""
        return np.where(self.before.labels, self.probabilities, 1 - self.probabilities)

    @cached_property
    def node_chances(self) -> Array:
        """For each node of the example's tree, the probability of getting there from the root."""
        example = self.before
        assert example.tree
        leaves, every = len(example.tree.leaves), tuple(range(len(example.outputs)))
        bit_0 = _logistic_step(replace(example, targets=every, labels=(False,) * len(every)), 0).probabilities
        chances = np.ones(2 * leaves - 1)
        for inner in every[::-1]:
            chances[example.tree.children[inner]] = chances[leaves + inner] * np.array([bit_0[inner], 1 - bit_0[inner]])
        return chances

    @cached_property
    def plane(self) -> Array:
        """Two unit rows along h and its gradient. Every vector moves within this plane, and every score shows in it."""
        if self.before.vectors.shape[1] == 2:
            return np.eye(2)
        dims = self.before.vectors.shape[1]
        axes, sizes = np.linalg.qr(np.column_stack([self.before.hidden, -self.gradient]))
        axes = (axes * np.where(np.diag(sizes) < 0, -1, 1)).T
        return np.vstack([axes, np.zeros(dims)])[:2]


def sgd_step(example: Example, rate: float, *, hold_outputs: bool = False) -> Step:
    step = {"softmax": _softmax_step, "glove": _glove_step}.get(example.loss, _logistic_step)(example, float(rate))
    if not hold_outputs:
        return step
    after = step.after.with_vectors(np.vstack([step.after.vectors[: example.inputs], example.outputs]))
    if example.biases is not None and after.biases is not None:
        after = replace(after, biases=np.array([after.biases[0], example.biases[1]]))
    return replace(step, after=after)


def look_ahead(example: Example, rate: float, hold_outputs: bool) -> tuple[Step, Step]:
    """The next step and the one after it, with what is slow in a large example worked out."""
    step = sgd_step(example, rate, hold_outputs=hold_outputs)
    _ = step.tips, step.largest_value
    return step, sgd_step(step.after, rate)


def _logistic_step(example: Example, rate: float) -> Step:
    inputs, count, dims = example.inputs, len(example.targets), example.vectors.shape[1]
    table, block = aligned_rows(len(example.vectors), dims), new_block(inputs, count, dims)
    table[:, :dims] = example.vectors
    block.inputs[:], block.targets[:count], block.labels[0, :count] = range(inputs), example.targets, example.labels
    logistic_update(table[:inputs], table[inputs:], block, inputs, count, float(rate), inputs > 1, 0)
    scores, errors = block.scores[0, :count], block.errors[0, :count].astype(float)
    loss = sum(map(pair_loss, scores, block.labels[0, :count], strict=True))
    after = example.with_vectors(table[:, :dims])
    return Step(example, after, rate, scores.astype(float), errors + example.labels, errors, loss)


def _softmax(scores: Array, axis: int) -> Array:
    powers = np.exp(scores - scores.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


def _softmax_step(example: Example, rate: float) -> Step:
    vectors, right, hidden = example.vectors.copy(), example.labels.index(True), example.hidden[None]
    one = np.ones((1, 1), vectors.dtype)
    _, moves = softmax_update(hidden, vectors[example.inputs :], np.arange(1), np.array([[right]]), one, rate, _softmax)
    vectors[: example.inputs] += moves
    scores = (example.outputs @ hidden[0]).astype(float)
    probabilities, loss = _softmax(scores, 0), float(np.logaddexp.reduce(scores) - scores[right])
    return Step(
        example, example.with_vectors(vectors), rate, scores, probabilities, probabilities - example.labels, loss
    )


def _glove_step(example: Example, rate: float) -> Step:
    assert example.biases is not None
    dims, weight, log_count = example.vectors.shape[1], weight_of(np.float32(example.count)), math.log(example.count)
    table = new_table(example.vectors, example.biases, example.history)
    error = glove_update(table[:1], table[1:], bias_marks(dims), 0, 0, log_count, weight, rate)
    vectors, biases, history = table_parts(table, dims)
    after = replace(example.with_vectors(vectors), biases=biases, history=history)
    return Step(
        example, after, rate, np.array([error + log_count]), np.array([weight]), np.array([error]), weight * error**2
    )
