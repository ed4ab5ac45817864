"""What co-occurrence counts say by themselves, before any vector is fitted to them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.arrays import Array
from explorer.errors import InputError
from explorer.lessons.text import Text
from explorer.training.cooccurrence import table_rows

# Added to every count before dividing, so that a count of 0 gives neither 0 nor infinity.
SMOOTHING = 0.5
# Under a count below the first, a ratio's size owes much to smoothing. Two below the second may be chance.
SMALL_COUNT, THIN_COUNT = 2, 5
TELLING, NEUTRAL = 5, 2


class Ratio(NamedTuple):
    probe: str
    counts: tuple[float, float]
    chances: tuple[float, float]
    ratio: float

    @property
    def is_rough(self) -> bool:
        return min(self.counts) < SMALL_COUNT

    @property
    def is_thin(self) -> bool:
        return max(self.counts) < THIN_COUNT


class Comparison(NamedTuple):
    words: tuple[str, str]
    totals: tuple[float, float]
    # Each group's ratios, by a heading.
    groups: dict[str, list[Ratio]]


def count_table(text: Text, window: int, words: Sequence[str], size: int) -> tuple[list[str], Array]:
    """The counts among some words, and as many of the commonest as make up `size`."""
    rows = list(dict.fromkeys([*map(text.row_of, words), *range(min(size, len(text.words)))]))[:size]
    return text.words.take(rows), table_rows(text.rows, window, rows, len(text.words))[:, rows]


def compare(text: Text, window: int, first: str, second: str, probes: Sequence[str] = ()) -> Comparison:
    """P(k | first) / P(k | second), for the probes k that were asked for and for the most telling ones."""
    pair = text.row_of(first), text.row_of(second)
    if pair[0] == pair[1]:
        raise InputError("Choose two different words.")
    near = table_rows(text.rows, window, pair, len(text.words))
    totals = near.sum(axis=1, keepdims=True)
    if not totals.all():
        raise InputError("One of these words never has another beside it. Choose a commoner one.")
    # The two words share the smoothing as they share the text, so that no evidence gives a ratio of 1.
    smoothed = near + 2 * SMOOTHING * totals / totals.sum()
    ratios = smoothed[0] / totals[0] / (smoothed[1] / totals[1])
    # The logarithm of the ratio in units of its standard error: a large ratio of tiny counts tells little.
    error = np.sqrt((1 / (near + SMOOTHING)).sum(axis=0))
    strength = (
        np.sign(np.log(ratios)) * np.maximum(np.abs(np.log(ratios)) - 2 * error, 0) + 1e-3 * np.log(ratios) / error
    )
    strength[list(pair)] = 0
    order, is_even = np.argsort(-strength, kind="stable"), np.abs(np.log(ratios)) < np.log(1.5)
    # Of the words that go with both alike, those that are near them more than they are near words in general.
    together = near.min(axis=0) * np.log((near / totals).min(axis=0) * text.counts.sum() / text.counts + 1e-12)
    both = [row for row in np.argsort(-together * is_even)[:NEUTRAL] if is_even[row] and together[row] > 0]
    names = text.words[pair[0]], text.words[pair[1]]
    groups = {
        "Your probes": list(dict.fromkeys(map(text.row_of, probes))),
        f"Goes with {names[0]}": [row for row in order[:TELLING] if strength[row] > 0 and not is_even[row]],
        "Goes with both": both,
        f"Goes with {names[1]}": [row for row in order[-TELLING:] if strength[row] < 0 and not is_even[row]],
    }

    def ratio_of(row: int) -> Ratio:
        counts, chances = near[:, row], near[:, row] / totals[:, 0]
        return Ratio(text.words[int(row)], tuple(counts), tuple(chances), ratios[row])

    return Comparison(
        names, tuple(totals[:, 0]), {title: list(map(ratio_of, rows)) for title, rows in groups.items() if rows}
    )


def suggested_pair(text: Text) -> tuple[str, str]:
    return ("ice", "steam") if "ice" in text.words and "steam" in text.words else (text.toy.words[0], text.toy.words[1])
