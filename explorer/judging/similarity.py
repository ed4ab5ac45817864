"""How well cosines agree with people's scores for pairs of words."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from explorer.arrays import Array, evenly_spaced
from explorer.errors import InputError, require_number, visible
from explorer.formats.benchmarks import read_scored_pairs
from explorer.judging.lookup import caseless_rows
from explorer.judging.sections import (
    DETAIL,
    MOST_LISTED,
    ROWS,
    Column,
    Figure,
    Line,
    Link,
    Plot,
    Section,
    Table,
    listed,
    some_of,
)
from explorer.progress import Progress, silent
from explorer.space import Space
from explorer.streams import PathLike

FEWEST, MOST_PLOTTED = 4, 3500
# As in gensim.
USUAL_TOP = 300_000


@dataclass(frozen=True, eq=False)
class Similarity:
    source: str
    top: int
    pairs: int
    # For each pair whose words are both there.
    words: list[tuple[str, str]]
    rows: Array
    scores: Array
    cosines: Array
    missing: list[str]

    @property
    def spearman(self) -> float:
        return float(np.corrcoef(_ranks(self.scores), _ranks(self.cosines))[0, 1])

    @property
    def interval(self) -> tuple[float, float]:
        """At 95%, by Fisher's transform with Bonett and Wright's variance for ranks."""
        value = np.clip(self.spearman, -1 + 1e-12, 1 - 1e-12)
        reach = 1.959964 * ((1 + value**2 / 2) / (len(self.words) - 3)) ** 0.5
        return float(np.tanh(np.arctanh(value) - reach)), float(np.tanh(np.arctanh(value) + reach))

    def as_json(self) -> dict[str, Any]:
        counts = {"pairs": self.pairs, "answered": len(self.words), "missing": self.missing}
        return {"file": self.source, "spearman": self.spearman, "interval": self.interval, **counts}

    def section(self, detail: str | None = None) -> Section:
        (low, high), count = self.interval, len(self.words)
        figures = [
            Figure(
                f"{self.spearman:.3f}",
                "Spearman correlation",
                "1 if the cosines rank the pairs as people did, and 0 if they are unrelated.",
                Link(DETAIL, None),
            ),
            Figure(
                f"{low:.3f} to {high:.3f}",
                "95% confidence interval",
                "How far the figure could move with another sample of such pairs.",
            ),
            Figure(
                f"{count / self.pairs:.1%}",
                "Coverage",
                f"{count:,} of {self.pairs:,} pairs have both words.",
                Link(DETAIL, "missing"),
            ),
        ]
        names, plotted = (
            [f"{one} – {other}" for one, other in self.words],
            evenly_spaced(np.arange(count), MOST_PLOTTED),
        )
        links = [Link(ROWS, self.rows[at]) for at in plotted]
        plot = Plot(
            "Each pair",
            "People's score",
            "Cosine",
            self.scores[plotted],
            self.cosines[plotted],
            [names[at] for at in plotted],
            links,
        )
        if detail == "missing":
            lines = [Line([word]) for word in self.missing[:MOST_LISTED]]
            table = Table(some_of("Missing words", len(self.missing)), [Column("Word")], lines)
        else:
            gaps = (_ranks(self.cosines) - _ranks(self.scores)) / count
            worst = np.argsort(-np.abs(gaps), kind="stable")[:MOST_LISTED]
            columns = (
                Column("Pair"),
                Column("People", ".2f"),
                Column("Cosine", ".2f"),
                Column("Ranked higher by", "+.0%", (-1, 1)),
            )
            lines = [
                Line((names[at], self.scores[at], self.cosines[at], gaps[at]), Link(ROWS, self.rows[at]))
                for at in worst
            ]
            table = Table("Where the space disagrees most", columns, lines)
        return Section(
            "Word similarity",
            f"{self.source}: each pair's cosine against its score. Words are sought in any case, "
            f"among up to {self.top:,} rows.",
            figures,
            [plot, table],
        )


def _ranks(values: Array) -> Array:
    """Equal values share the mean of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[places]


def word_similarity(space: Space, path: PathLike, top: int = USUAL_TOP, *, progress: Progress = silent) -> Similarity:
    """Scores a WordSim- or SimLex-style file on the first `top` rows."""
    require_number("top", top, 1, 2**40, whole=True)
    pairs, source = read_scored_pairs(path), visible(Path(path).name)
    words = [word for pair in pairs for word in pair[:2]]
    rows = caseless_rows(space, words, top)
    missing = list(dict.fromkeys(word for word, row in zip(words, rows, strict=True) if row < 0))
    kept = np.flatnonzero((rows.reshape(-1, 2) >= 0).all(axis=1))
    if len(kept) < FEWEST:
        lacks = f" It lacks {listed(missing, 5)}." if missing else ""
        raise InputError(
            f"This space has both words of {len(kept)} of the pairs in {source}, and {FEWEST} are needed.{lacks}"
        )
    rows, scores = rows.reshape(-1, 2)[kept], np.array([pairs[at][2] for at in kept])
    cosines = np.einsum("ij,ij->i", space.unit(rows[:, 0]), space.unit(rows[:, 1]))
    if not np.ptp(scores) or not np.ptp(cosines):
        raise InputError(
            f"Every pair has the same {'cosine' if np.ptp(scores) else 'score'}, so they cannot be ranked."
        )
    return Similarity(source, top, len(pairs), [pairs[at][:2] for at in kept], rows, scores, cosines, missing)
