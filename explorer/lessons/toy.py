"""A model small enough to draw whole, which learns from a text one example at a time."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Array
from explorer.lessons.encodings import word_groups
from explorer.lessons.example import Example
from explorer.lessons.extraction import Source
from explorer.lessons.step import sgd_step
from explorer.lessons.text import Text
from explorer.lessons.windows import predictions
from explorer.model import Model, usual_view
from explorer.training.cooccurrence import counted_pairs, words_of

WINDOW = 2
START_SIZE = 0.4
RATE, GLOVE_RATE = 0.08, 0.5
GLOVE_TOKENS = 10_000


@dataclass(frozen=True)
class Toy:
    source: Source
    # Every example of one pass through the text, shuffled.
    agenda: list[tuple[list[int], int]]
    # GloVe's AdaGrad sums, for W and for C.
    history: Array
    # Each word's group in a finished run, so that colours can show how far this one has come.
    groups: Array
    steps: int = 0

    @classmethod
    def of(cls, text: Text, method: str, loss: str, dims: int) -> Toy:
        random, size = np.random.default_rng(3), len(text.words)
        W, C = (
            START_SIZE * random.standard_normal((rows, dims), np.float32)
            for rows in (size, size - (loss == "hierarchical"))
        )
        model = Model(method, loss, usual_view(method), text.counts, W, C)
        if loss == "glove":
            counted = np.concatenate(list(counted_pairs([_run_together(text, random)], WINDOW, 1)))
            pairs = words_of(counted)
            model = replace(model, biases=np.zeros((size, 2), np.float32), pairs=pairs, pair_counts=counted["count"])
            agenda = [
                ([word], context) for word, context in np.unique(np.vstack([pairs, pairs[:, ::-1]]), axis=0).tolist()
            ]
        else:
            agenda = [each for at in range(len(text.rows)) for each in predictions(text.rows, at, WINDOW, method)]
        shuffled = [agenda[at] for at in random.permutation(len(agenda))]
        return cls(Source(model, list(text.words)), shuffled, np.ones((2, size, dims + 1)), word_groups(text))

    @property
    def passes(self) -> float:
        return self.steps / len(self.agenda)

    @property
    def example(self) -> Example:
        inputs, word = self.agenda[self.steps % len(self.agenda)]
        example = self.source.example(inputs, word, np.random.default_rng(self.steps))
        return replace(example, history=self.history[[0, 1], [inputs[0], word]]) if example.loss == "glove" else example

    def edited(self, example: Example) -> Toy:
        history = self.history
        if example.loss == "glove":
            history = history.copy()
            history[[0, 1], example.rows] = example.history
        return replace(self, source=self.source.after(example), history=history)

    def played(self, steps: int, rate: float, *, hold_outputs: bool = False) -> tuple[Toy, float]:
        """After some more steps, and their mean loss."""
        toy, loss = self, 0.0
        for _ in range(steps):
            step = sgd_step(toy.example, rate, hold_outputs=hold_outputs)
            toy, loss = replace(toy.edited(step.after), steps=toy.steps + 1), loss + step.loss
        return toy, loss / steps


def _run_together(text: Text, random: np.random.Generator) -> Array:
    """The lines over and over in a random order. GloVe learns nothing from a count of 0, and this leaves few."""
    lines = [text.line(number, len(text.rows)) for number in range(len(text.line_starts))]
    order = random.permutation(len(lines) * max(GLOVE_TOKENS // len(text.rows), 1)) % len(lines)
    return np.concatenate([lines[number] for number in order])
