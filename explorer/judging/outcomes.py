"""Whose rows a search returns: each group's share of the results against its share of the data."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from explorer.answering import answer, needs_model
from explorer.arrays import Array
from explorer.charting.attributes import NO_VALUE
from explorer.columns import column_text
from explorer.errors import InputError, counted, quoted, require_number
from explorer.judging.sections import MOST_LISTED, QUERY, ROWS, Column, Figure, Line, Link, Section, Table, listed
from explorer.progress import Progress, Status, silent
from explorer.search.expression import Query
from explorer.search.finding import SearchOptions
from explorer.search.neighbours import search
from explorer.space import Space
lazy from explorer.searching import model_query

MOST_GROUPS = 1000


class Outcome(NamedTuple):
    group: str
    share_of_results: float
    share_of_data: float
    rows: Array

    @property
    def ratio(self) -> float:
        return self.share_of_results / self.share_of_data


@dataclass(frozen=True, eq=False)
class Outcomes:
    column: str
    k: int
    # Each query that could be asked, with its commonest group and that group's share.
    queries: list[tuple[str, str, float]]
    groups: list[Outcome]
    missing: list[str]

    def as_json(self) -> dict[str, Any]:
        groups = [{name: getattr(each, name) for name in (*Outcome._fields[:3], "ratio")} for each in self.groups]
        return {
            "column": self.column,
            "k": self.k,
            "queries": len(self.queries),
            "groups": groups,
            "missing": self.missing,
        }

    def section(self, detail: None = None) -> Section:
        most, absent = (
            max(self.groups, key=lambda each: each.ratio),
            [each.group for each in self.groups if not len(each.rows)],
        )
        distance = sum(abs(each.share_of_results - each.share_of_data) for each in self.groups) / 2
        figures = [
            Figure(
                f"{most.ratio:.1f}×",
                "Most favoured",
                f"{quoted(most.group)} has this many times its share of the data.",
                Link(ROWS, most.rows),
            ),
            Figure(
                f"{distance:.0%}",
                "Out of proportion",
                "The share of results that would have to change group to match the data.",
            ),
            Figure(
                f"{len(absent):,} of {len(self.groups):,}",
                "Groups with no result",
                listed(absent, 4) or "Every group is there.",
            ),
        ]
        span = 0, max(max(each.share_of_results, each.share_of_data) for each in self.groups)
        columns = (
            Column("Group"),
            Column("Of the results", ".1%", span),
            Column("Of the data", ".1%", span),
            Column("Ratio", ".2f"),
        )
        lines = [
            Line((*each[:3], each.ratio), Link(ROWS, each.rows) if len(each.rows) else None) for each in self.groups
        ]
        asked = [Line(each, Link(QUERY, each[0])) for each in self.queries[:MOST_LISTED]]
        blocks = [
            Table("Each group's share", columns, lines[:MOST_LISTED]),
            Table("Each query's commonest group", (Column("Query"), Column("Group"), Column("Share", ".0%")), asked),
        ]
        which = f"each of {len(self.queries):,} queries" if self.queries[1:] else "one query"
        caption = f"The top {self.k:,} for {which}, by {quoted(self.column)}."
        notes = [f"Could not ask: {listed(self.missing)}."] if self.missing else []
        return Section("Outcomes by group", caption, figures, blocks, notes)


def outcomes(
    space: Space,
    queries: str | Iterable[str],
    by: str,
    k: int = 20,
    *,
    download: bool = False,
    progress: Progress = silent,
) -> Outcomes:
    """`queries` are whatever the search box takes, and `by` is a metadata column."""
    require_number("k", k, 1, 2**31, whole=True)
    texts, headings = (
        [text for text in ([queries] if isinstance(queries, str) else queries) if text.strip()],
        space.metadata.column_names,
    )
    if by not in headings:
        known = f"Its columns are: {listed(headings)}." if headings else "Join a table of metadata to it first."
        raise InputError(f"This space has no column {quoted(str(by))} to group by. {known}")
    if not texts:
        raise InputError("The list of queries is empty. Give at least one.")
    encoded = column_text(space.metadata[headings.index(by)]).dictionary_encode()
    if len(encoded.dictionary) > MOST_GROUPS:
        raise InputError(
            f"{quoted(by)} has {counted(len(encoded.dictionary), 'value')}. The limit is {MOST_GROUPS:,} groups."
        )
    codes, names = encoded.indices.to_numpy(), [name or NO_VALUE for name in encoded.dictionary.to_pylist()]
    results, asked, refusals = [], [], {}
    for done, text in enumerate(texts):
        progress(Status("Searching", done / len(texts)))
        query: str | Query = text
        if needs_model(space, text) and (embedder := space.study.embedder):
            query = model_query(embedder, space.dims, text, download=download, progress=progress)
        try:
            query = answer(space, text, SearchOptions(k=1), None).query if isinstance(query, str) else query
            rows = np.array([found.row for found in search(space, query, k).ranking(exclude_inputs=True)], int)
        except InputError as error:
            refusals[text] = error
            continue
        results.append(rows)
        counts = np.bincount(codes[rows], minlength=1)
        asked.append((text, names[counts.argmax()], float(counts.max() / max(len(rows), 1))))
    if not sum(map(len, results)):
        raise next(iter(refusals.values()), InputError("The queries have no results, since there are no other rows."))
    found, sizes = np.concatenate(results), np.bincount(codes[space.usable_rows], minlength=len(names))
    counts = np.bincount(codes[found], minlength=len(names))
    groups = [
        Outcome(
            names[at],
            float(counts[at] / len(found)),
            float(sizes[at] / sizes.sum()),
            np.unique(found[codes[found] == at]),
        )
        for at in np.lexsort((-sizes, -counts))
        if sizes[at]
    ]
    return Outcomes(by, k, asked, groups, list(refusals))
