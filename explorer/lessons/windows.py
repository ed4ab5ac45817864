"""A window on a sentence, and the examples that it gives."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Array
from explorer.lessons.text import Text
from explorer.training.chances import noise_shares
from explorer.training.kernel import gather_window

NEGATIVES = 3


class Prediction(NamedTuple):
    inputs: list[int]
    word: int
    negatives: list[int]


def window_positions(rows: Array, position: int, window: int) -> list[int]:
    """In the order of the text."""
    start = max(position - window, 0)
    near = rows[start : position + window + 1]
    found, places = np.zeros(2 * window, np.uint32), np.where(near < 0, near, np.arange(len(near))).astype(np.int32)
    return sorted((start + found[: gather_window(places, position - start, window, found)]).tolist())


def predictions(rows: Array, position: int, window: int, method: str) -> list[tuple[list[int], int]]:
    """The inputs and the word to predict, of each example that a position gives."""
    centre, contexts = int(rows[position]), rows[window_positions(rows, position, window)].tolist()
    if method == "cbow":
        return [(contexts, centre)] if contexts else []
    return [([centre], context) for context in contexts]


def with_negatives(text: Text, examples: list[tuple[list[int], int]], seed: list[int]) -> list[Prediction]:
    """As in training, a draw of the right word itself is dropped."""
    drawn = np.random.default_rng(seed).choice(
        len(text.counts), (len(examples), NEGATIVES), p=noise_shares(text.counts)
    )
    return [
        Prediction(inputs, word, [row for row in rows if row != word])
        for (inputs, word), rows in zip(examples, drawn.tolist(), strict=True)
    ]


def shares(text: Text, rows: list[int]) -> tuple[Array, Array]:
    """Some words' shares of the text, and of the noise."""
    return text.counts[rows] / text.counts.sum(), noise_shares(text.counts)[rows]
