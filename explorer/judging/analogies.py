"""The analogy benchmark, with its inputs excluded and kept."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import Array, evenly_spaced
from explorer.errors import InputError, require_number, visible
from explorer.formats.benchmarks import read_analogies
from explorer.judging.built_in import analogy_questions
from explorer.judging.lookup import caseless_rows
from explorer.judging.sections import (
    ANALOGY,
    DETAIL,
    MOST_LISTED,
    Column,
    Figure,
    Line,
    Link,
    Section,
    Table,
    finite,
    listed,
    some_of,
)
from explorer.labels import Labels
from explorer.progress import Progress, silent
from explorer.space import Space
from explorer.streams import PathLike
lazy from explorer.judging.analogy_kernel import answers

USUAL_TOP = 30_000


class Tally(NamedTuple):
    questions: int
    answered: int
    # Shares of those answered.
    accuracy: float
    accuracy_with_inputs: float
    answer_is_input: float
    baseline: float


@dataclass(frozen=True, eq=False)
class Analogies:
    source: str
    top: int
    # How many questions each section has.
    sizes: dict[str, int]
    # For each question whose words are all there: its section, the rows of A, B, C and D, and its three answers.
    parts: Array
    rows: Array
    found: Array
    words: dict[int, str]
    # The words that leave questions out, with how many each, from the most.
    missing: dict[str, int]

    @property
    def total(self) -> Tally:
        return self._tally(np.ones(len(self.parts), bool), sum(self.sizes.values()))

    @property
    def sections(self) -> dict[str, Tally]:
        return {name: self._tally(self.parts == at, size) for at, (name, size) in enumerate(self.sizes.items())}

    @property
    def accuracy(self) -> float:
        return self.total.accuracy

    def as_json(self) -> dict[str, Any]:
        def plain(tally: Tally) -> dict[str, Any]:
            return {name: value if isinstance(value, int) else finite(value) for name, value in tally._asdict().items()}

        sections = [{"name": name, **plain(tally)} for name, tally in self.sections.items()]
        return {
            **plain(self.total),
            "coverage": self.total.answered / self.total.questions,
            "top": self.top,
            "sections": sections,
        }

    def section(self, detail: tuple[str, str | None] | None = None) -> Section:
        """The detail is which questions to list, and of which section."""
        (shown, part), total = detail or ("wrong", None), self.total
        meanings = (
            ("Inputs excluded", "The published way: the three input words may not be the answer.", "wrong"),
            ("Inputs kept", "How often the right word is the nearest of all.", "kept"),
            ("Answer is an input", "With the inputs kept, the nearest word is one of them.", "inputs"),
            ("Without the offset", "The nearest other word to C alone, ignoring A and B.", "baseline"),
        )
        figures = [
            Figure(f"{value:.1%}", title, meaning, Link(DETAIL, (key, part)))
            for value, (title, meaning, key) in zip(total[2:], meanings, strict=True)
        ]
        coverage = f"{total.answered:,} of {total.questions:,} questions have all four words."
        figures.append(
            Figure(f"{total.answered / total.questions:.1%}", "Coverage", coverage, Link(DETAIL, ("missing", part)))
        )
        columns = (
            Column("Section"),
            Column("Asked", ","),
            *(Column(title, ".1%", (0, 1)) for title in ("Excluded", "Kept")),
        )
        lines = [
            Line(
                (name, *tally[1:4], tally.baseline),
                Link(DETAIL, (shown, None if name == part else name)),
                [0] * (name == part),
            )
            for name, tally in self.sections.items()
        ]
        caption = f"{self.source}, answered by 3CosAdd among the first {self.top:,} rows, in any case."
        by_section = Table("Accuracy by section", (*columns, Column("No offset", ".1%")), lines)
        return Section("Analogies", caption, figures, [by_section, self._listing(shown, part)])

    @cached_property
    def _outcomes(self) -> Array:
        """For each question, the last four of a tally."""
        is_right, is_input = self.found == self.rows[:, 3:], (self.found[:, 1:2] == self.rows[:, :3]).any(axis=1)
        return np.column_stack([is_right[:, :2], is_input, is_right[:, 2]])

    def _tally(self, chosen: Array, size: int) -> Tally:
        answered = int(chosen.sum())
        return Tally(size, answered, *(self._outcomes[chosen].sum(axis=0) / (answered or np.nan)).tolist())

    def _listing(self, shown: str, part: str | None) -> Table:
        if shown == "missing":
            lines = [Line(pair) for pair in list(self.missing.items())[:MOST_LISTED]]
            return Table(some_of("Missing words", len(self.missing)), (Column("Word"), Column("Questions", ",")), lines)
        excluded, kept, is_input, baseline = self._outcomes.T
        title, chosen, answer = {
            "wrong": ("Failures", ~excluded, 0),
            "kept": ("Failures with the inputs kept", ~kept, 1),
            "inputs": ("Answered with an input", is_input, 1),
            "baseline": ("Right without the offset", baseline, 2),
        }[shown]
        numbers = np.flatnonzero(chosen if part is None else chosen & (self.parts == list(self.sizes).index(part)))
        lines = []
        for at in evenly_spaced(numbers, MOST_LISTED) if len(numbers) else ():
            a, b, c, right, given = (self.words.get(row, "") for row in [*self.rows[at], self.found[at, answer]])
            link = Link(ANALOGY, (self.rows[at, :3].tolist(), answer != 1))
            lines.append(Line((f"{a} → {b}, {c} → ?", right, given), link, [2] * (given != right)))
        count = f"{len(numbers):,}" if len(lines) == len(numbers) else f"{len(lines)} of {len(numbers):,}"
        heading = f"{title}{f' in {visible(part)}' if part else ''} ({count})"
        return Table(heading, (Column("Question"), Column("Right"), Column("Given")), lines)


def evaluate(
    space: Space, analogies: PathLike | None = None, top: int = USUAL_TOP, *, progress: Progress = silent
) -> Analogies:
    """Scores a file of questions in Google's format, or else the built-in set, among the first `top` rows."""
    require_number("top", top, 1, 2**40, whole=True)
    sections = analogy_questions() if analogies is None else read_analogies(analogies)
    top = min(top, len(space))
    spellings = Labels([word for questions in sections.values() for question in questions for word in question])
    encoded = spellings.arrow.dictionary_encode()
    words, numbers = Labels(encoded.dictionary), encoded.indices.to_numpy().reshape(-1, 4)
    word_rows = caseless_rows(space, words, top)
    lacking = np.bincount(numbers.ravel()) * (word_rows < 0)
    missing = {
        words[int(at)]: int(lacking[at]) for at in np.argsort(-lacking, kind="stable")[: np.count_nonzero(lacking)]
    }
    is_whole = (word_rows[numbers] >= 0).all(axis=1)
    if not is_whole.any():
        raise InputError(
            f"No question has all four words among the first {top:,} rows. This space lacks {listed(list(missing), 5)}."
        )
    rows, folded = (
        word_rows[numbers[is_whole]],
        Labels(space.labels.arrow[:top]).folded.dictionary_encode().indices.to_numpy(),
    )
    found = answers(space, np.ascontiguousarray(rows[:, :3]), np.unique(folded, return_index=True)[1][folded], progress)
    sizes = {name: len(questions) for name, questions in sections.items()}
    parts = np.repeat(np.arange(len(sizes)), list(sizes.values()))[is_whole]
    used = np.union1d(rows, found[found >= 0]).tolist()
    source = "The built-in questions" if analogies is None else visible(Path(analogies).name)
    return Analogies(
        source, top, sizes, parts, rows, found, dict(zip(used, space.labels.take(used), strict=True)), missing
    )
