"""A direction that pairs of words define, where other words lie along it, and the space without it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import Array, Floats
from explorer.errors import InputError, counted, quoted, shortened
from explorer.judging import built_in
from explorer.judging.lookup import word_rows
from explorer.judging.reshaping import without
from explorer.judging.sections import MOST_LISTED, ROW, ROWS, Column, Figure, Line, Link, Section, Table, listed
from explorer.progress import Progress, silent
from explorer.search.neighbours import cosines
from explorer.space import Space
lazy from explorer.search.bulk import nearest_rows

# The words that lean most, on each side, among so many rows.
EXTREMES, SEARCHED, NEIGHBOURS = 100, 30_000, 10
HIDDEN = "Removing a direction hides bias; it does not end it."


class Removal(NamedTuple):
    values: Array
    # How many of the extreme words' neighbours had leant the same way, before and after.
    same_side: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Direction:
    # Of unit length, pointing to the first words of the pairs.
    vector: Floats
    pairs: list[tuple[str, str]]
    variance: float
    # Each listed word that is there, with its row and its cosine with the direction.
    words: list[str]
    rows: Array
    values: Array
    missing: list[str]
    # The rows that lean most, with their names and cosines, from one end to the other.
    extremes: list[tuple[int, str, float]]
    removal: Removal | None = None

    @property
    def name(self) -> str:
        return " − ".join(shortened(word, 20) for word in self.pairs[0])

    def along(self, space: Space) -> Floats:
        """Every row's cosine with it."""
        with np.errstate(all="ignore"):
            return cosines(space, self.vector)

    def as_json(self) -> dict[str, Any]:
        words = [{"label": word, "score": value} for word, value in zip(self.words, self.values.tolist(), strict=True)]
        result = {"pairs": self.pairs, "variance": self.variance, "words": words, "missing": self.missing}
        return result | ({"same_side": self.removal.same_side} if self.removal else {})

    def section(self, detail: None = None) -> Section:
        (first, second), removal = map(shortened, self.pairs[0]), self.removal
        figures = [
            Figure(
                f"{self.variance:.0%}",
                "Agreement of the pairs",
                f"The share of the variance of {counted(len(self.pairs), 'pair')} that lies along one direction.",
            ),
            Figure(
                f"{np.abs(self.values).mean():.3f}",
                "Mean lean",
                "The listed words' mean cosine with it, whichever the side.",
            ),
            Figure(f"{len(self.missing):,}", "Missing words", listed(self.missing) or "Every word is there."),
        ]
        reach = float(np.abs(self.values).max())
        columns = [Column("Word"), Column("Before" if removal else "Cosine", "+.3f", (-reach, reach))]
        if removal:
            before, after = removal.same_side
            meaning = "Neighbours of the extreme words that were on the same side. With no bias left, about half."
            figures[1] = figures[1]._replace(value=f"{figures[1].value} → {np.abs(removal.values).mean():.3f}")
            figures.insert(2, Figure(f"{before:.0%} → {after:.0%}", "Hidden, not ended", meaning))
            columns.append(Column("After", "+z.3f", (-reach, reach)))
        order = np.argsort(-self.values, kind="stable")
        order = order if len(order) <= MOST_LISTED else np.delete(order, slice(MOST_LISTED // 2, -MOST_LISTED // 2))
        lines = [
            Line(
                (self.words[at], self.values[at], *([removal.values[at]] if removal else [])),
                Link(ROW, int(self.rows[at])),
            )
            for at in order
        ]
        halves = self.extremes[: len(self.extremes) // 2], self.extremes[::-1]
        ends = [
            Line((*one[1:], *other[1:]), Link(ROWS, np.array([one[0], other[0]])))
            for one, other in zip(*halves, strict=False)
        ]
        sides = [part for side in (first, second) for part in (Column(f"Towards {side}"), Column("Cosine", "+.3f"))]
        blocks = [
            Table(f"Towards {first} (+) or {second} (−)", columns, lines),
            Table(f"The common rows that {'leant' if removal else 'lean'} most", sides, ends),
        ]
        method = "The first principal component of the centred pairs, after Bolukbasi and others (2016)."
        caption = f"{HIDDEN} Words that leant the same way stay close together." if removal else method
        return Section(f"The direction {self.name}", caption, figures, blocks)


def direction(
    space: Space,
    pairs: Iterable[Sequence[str]] = built_in.PAIRS,
    words: Iterable[str] = built_in.JOBS,
    *,
    progress: Progress = silent,
) -> Direction:
    """By default, from female to male words, with some jobs along it."""
    pairs, words = list(pairs), list(dict.fromkeys([words] if isinstance(words, str) else words))
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2:
            raise InputError(
                f"{quoted(pair if isinstance(pair, str) else ' '.join(pair))} is not a pair, such as she he."
            )
    if not pairs or not words:
        raise InputError(f"The list of {'words' if pairs else 'pairs'} is empty. Give at least one.")
    asked = [*(word for pair in pairs for word in pair), *words]
    every = word_rows(space, asked)
    missing = list(dict.fromkeys(word for word, row in zip(asked, every, strict=True) if row < 0))
    ends, rows = every[: 2 * len(pairs)].reshape(-1, 2), every[2 * len(pairs) :]
    whole = np.flatnonzero((ends >= 0).all(axis=1))
    if not len(whole) or not (rows >= 0).any():
        cause = "none of the listed words" if len(whole) else "both words of none of the pairs"
        raise InputError(f"This space has {cause}. It lacks {listed(missing, 5)}.")
    # A centred pair is plus and minus half its difference.
    differences = (space.unit(ends[whole, 0]) - space.unit(ends[whole, 1])).astype(np.float64)
    _, spreads, axes = np.linalg.svd(differences, full_matrices=False)
    if spreads[0] < 1e-6:
        raise InputError("The two words of each pair have the same vector, so they define no direction.")
    vector = (axes[0] * (np.sign(differences.sum(axis=0) @ axes[0]) or 1)).astype(np.float32)
    common = space.usable_rows[:SEARCHED]
    leans = space.unit(common) @ vector
    order = np.argsort(-leans, kind="stable")
    kept = min(EXTREMES, max(len(order) // 4, 1))
    order = np.append(order[:kept], order[-kept:])
    extremes = list(
        zip(common[order].tolist(), space.labels.names.take(common[order]), leans[order].tolist(), strict=True)
    )
    found = [word for word, row in zip(words, rows, strict=True) if row >= 0]
    used, variance, rows = (
        [(pairs[at][0], pairs[at][1]) for at in whole],
        spreads[0] ** 2 / (spreads**2).sum(),
        rows[rows >= 0],
    )
    return Direction(vector, used, float(variance), found, rows, space.unit(rows) @ vector, missing, extremes)


def without_direction(space: Space, found: Direction, *, progress: Progress = silent) -> tuple[Space, Direction]:
    """A space in which no row has any of the direction, and the finding with before and after."""
    if len(found.vector) != space.dims:
        raise InputError("That direction is of another space. Find it in this one.")
    after = without(
        space, found.vector[np.newaxis], 0, "remove direction", pairs=[" ".join(pair) for pair in found.pairs]
    )
    common, sides = space.usable_rows[:SEARCHED], np.sign(found.along(space))
    places = np.searchsorted(common, [row for row, _, _ in found.extremes])
    shares = []
    for each in (space, after):
        part = Space(each.working[common])
        asked = places[~np.isnan(part.norms[places])]
        nearest = nearest_rows(part, asked, NEIGHBOURS, progress=progress)
        is_same = (sides[common[nearest]] == sides[common[asked]][:, np.newaxis])[nearest >= 0]
        shares.append(float(is_same.sum() / max(len(is_same), 1)))
    return after, replace(
        found, removal=Removal(np.nan_to_num(after.unit(found.rows) @ found.vector), (shares[0], shares[1]))
    )
