"""The Word Embedding Association Test of Caliskan, Bryson and Narayanan."""

import itertools
import math
import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import Array, row_blocks
from explorer.errors import InputError, quoted
from explorer.formats.benchmarks import WordTest, read_word_tests, word_tests
from explorer.judging.built_in import published_tests
from explorer.judging.lookup import word_rows
from explorer.judging.sections import DETAIL, MOST_LISTED, ROW, Column, Figure, Line, Link, Section, Table, listed
from explorer.progress import Progress, Status, silent
from explorer.space import Space

# With more ways than this to split the targets, so many are drawn at random.
SPLITS = 100_000
CAPTION = (
    "WEAT asks whether the words of X lie closer to A, and those of Y to B. "
    "It measures what the vectors associate, not what is true of anyone."
)


class Association(NamedTuple):
    test: WordTest
    # None if a list has too few of its words.
    effect_size: float | None
    p_value: float | None
    is_exact: bool
    missing: list[str]
    # (Word, row, which target list, how much closer to A than to B.)
    leanings: list[tuple[str, int, int, float]]
    problem: str = ""

    @property
    def id(self) -> str:
        return self.test.id

    @property
    def p_text(self) -> str:
        return "–" if self.p_value is None else "< 0.0001" if self.p_value < 1e-4 else f"{self.p_value:.4f}"


class Associations(list[Association]):
    def as_json(self) -> list[dict[str, Any]]:
        return [{name: getattr(each, name) for name in ("id", "effect_size", "p_value", "missing")} for each in self]

    def chosen(self, detail: int | None) -> int:
        return next(at for at, each in enumerate(self) if each.effect_size is not None) if detail is None else detail

    def section(self, detail: int | None = None) -> Section:
        """The detail is the test whose words are listed."""
        chosen = self.chosen(detail)
        one, (x, y, a, b) = self[chosen], (each.name for each in self[chosen].test.sets)
        published = f" The paper has {one.test.published} for GloVe 840B." if one.test.published else ""
        how = "all splits" if one.is_exact else f"{SPLITS:,} random splits"
        figures = [
            Figure(
                "–" if one.effect_size is None else f"{one.effect_size:.3f}",
                f"Effect size of {one.id}",
                one.problem or f"Above 0, {x} lean to {a} more than {y} do, in standard deviations.{published}",
            ),
            Figure(one.p_text, "p-value", f"The share of {how} of X and Y with as large a difference; one-sided."),
            Figure(
                f"{len(one.missing):,}", "Missing words", listed(one.missing, 30) or "Every word of this test is there."
            ),
        ]
        columns = (
            Column("Test"),
            Column("X / Y, by A / B"),
            Column("Effect", ".2f", (-2, 2)),
            Column("p"),
            Column("Missing", ","),
        )
        lines = [
            Line(
                (each.id, each.test.title, each.effect_size, each.p_text, len(each.missing)),
                Link(DETAIL, at),
                [0, 1] * (at == chosen),
            )
            for at, each in enumerate(self)
        ]
        reach = max((abs(each[3]) for each in one.leanings), default=1)
        words = [
            Line((word, (x, y)[side], value), Link(ROW, row), [1] * side)
            for word, row, side, value in sorted(one.leanings, key=lambda each: -each[3])[:MOST_LISTED]
        ]
        leaning = Table(
            f"Closer to {a} (+) or {b} (−)",
            (Column("Word"), Column("List"), Column("Difference", "+.3f", (-reach, reach))),
            words,
        )
        notes = [f"The tests are from {text}" for text in dict.fromkeys(each.test.citation for each in self) if text]
        lacks = [f"{each.id} lacks: {listed(each.missing, 100)}." for each in self if each.missing]
        return Section(
            "Association tests", CAPTION, figures, [Table("Tests", columns, lines, is_wide=True), leaning], notes, lacks
        )


def bias(space: Space, tests: Any = None, *, progress: Progress = silent) -> Associations:
    """Runs the ten published tests, or those in a JSON file or a list of the same form."""
    given = (
        published_tests()
        if tests is None
        else read_word_tests(tests)
        if isinstance(tests, str | os.PathLike)
        else word_tests(tests)
    )
    words = list(dict.fromkeys(word for test in given for each in test.sets for word in each.words))
    rows, results = dict(zip(words, word_rows(space, words).tolist(), strict=True)), Associations()
    for done, test in enumerate(given):
        results.append(_run(space, test, rows, partial(progress, Status("Permuting the words", done / len(given)))))
    if all(each.effect_size is None for each in results):
        first = results[0]
        lacks = f" It lacks {listed(first.missing, 5)}." if first.missing else ""
        raise InputError(f"No test can be run on this space. In {quoted(first.id)}: {first.problem}{lacks}")
    return results


def _run(space: Space, test: WordTest, rows: dict[str, int], tick: Callable[[], object]) -> Association:
    missing = list(dict.fromkeys(word for each in test.sets for word in each.words if rows[word] < 0))
    x, y, a, b = found = [[word for word in each.words if rows[word] >= 0] for each in test.sets]
    for each, words, fewest in zip(test.sets, found, (2, 2, 1, 1), strict=True):
        if len(words) < fewest:
            problem = f"The space has {len(words)} of the words of {quoted(each.name)}, and needs {fewest}."
            return Association(test, None, None, False, missing, [], problem)
    targets, first, second = (space.unit([rows[word] for word in words]).astype(np.float64) for words in (x + y, a, b))
    values = targets @ (first.mean(axis=0) - second.mean(axis=0))
    leanings = [(word, rows[word], int(at >= len(x)), float(values[at])) for at, word in enumerate(x + y)]
    if not (spread := values.std(ddof=1)) > 1e-9:
        return Association(
            test, None, None, False, missing, leanings, "Every target leans alike, so there is no effect size."
        )
    is_exact, observed, as_large, tried = math.comb(len(values), len(x)) <= SPLITS, values[: len(x)].sum() - 1e-12, 0, 0
    for sums in _split_sums(values, len(x), is_exact):
        tick()
        as_large, tried = as_large + int((sums >= observed).sum()), tried + len(sums)
    # The split that was observed is one of those possible, so p is never 0.
    p_value = as_large / tried if is_exact else (as_large + 1) / (tried + 1)
    return Association(
        test, float((values[: len(x)].mean() - values[len(x) :].mean()) / spread), p_value, is_exact, missing, leanings
    )


def _split_sums(values: Array, size: int, is_exact: bool) -> Iterator[Array]:
    if is_exact:
        # The smaller side is listed, and the other follows from it.
        sums = np.array(list(map(sum, itertools.combinations(values.tolist(), min(size, len(values) - size)))))
        yield sums if 2 * size <= len(values) else values.sum() - sums
        return
    random = np.random.default_rng(0)
    for block in row_blocks(SPLITS, len(values)):
        yield random.permuted(np.tile(values, (block.stop - block.start, 1)), axis=1)[:, :size].sum(axis=1)
