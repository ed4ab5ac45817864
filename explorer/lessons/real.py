"""Examples made of a trained space's own vectors. The space is only read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.errors import InputError, quoted
from explorer.lessons.example import Example
from explorer.lessons.extraction import Source
from explorer.space import Space

RATE = 0.2
COMMON_WORDS, RELATED, COMMONEST_RELATED = 2000, 40, 8
CBOW_INPUTS, MOST_INPUTS = 3, 8


class RealExample(NamedTuple):
    inputs: list[str]
    word: str
    example: Example


def real_example(space: Space, inputs: Sequence[str], word: str, seed: int) -> RealExample:
    """Whatever is left out is filled in: with a common word, and with words that are related to it."""
    model, random = space.study.model, np.random.default_rng(seed)
    assert model
    source, given = Source(model, space.labels), [_row(space, each) for each in inputs]
    most = MOST_INPUTS if model.method == "cbow" else 1
    if len(given) > most:
        raise InputError(f"A step takes up to {most} input words." if most > 1 else "This method takes one input word.")
    common = min(len(space), COMMON_WORDS)
    known = _row(space, word) if word else given[0] if given else int(random.integers(common // 10, common))
    if model.pairs is None:
        near = space.neighbours(space.vectors[known], k=RELATED)
        related = sorted(found.row for found in near if found.row != known)[:COMMONEST_RELATED]
    else:
        known = known if word or given or len(source.partners(known)) else int(model.pairs[0, 0])
        related = [row for row in source.partners(known)[:RELATED].tolist()[-12:] if row != known]
    related = random.permutation(related or [known]).tolist()
    if word or (model.method == "cbow" and not given):
        rows, predicted = given or related[: min(CBOW_INPUTS, most)], known
    else:
        rows, predicted = given or [known], related[0]
    return RealExample(space.labels.take(rows), space.labels[predicted], source.example(rows, predicted, random))


def _row(space: Space, word: str) -> int:
    row = space.labels.find_folded(word)
    if row is None:
        raise InputError(f"{quoted(word)} is not in this space.")
    return row
