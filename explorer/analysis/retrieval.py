"""Scores a search by meaning and a search by keywords on queries whose right answers are known."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.analysis.keywords import keyword_matches
from explorer.arrays import Floats
from explorer.columns import column_text
from explorer.errors import InputError, counted, quoted
from explorer.progress import Progress, Status
from explorer.space import Space

# A right answer below this rank counts as not found.
DEPTH = 100
QUERY_HEADING = re.compile(r"quer|question|search|^q$", re.I)


class QueryResult(NamedTuple):
    query: str
    answers: list[str]
    # Where the first right answer came, from 1, or None.
    semantic_rank: int | None
    keyword_rank: int | None


class Scores(NamedTuple):
    recall: float
    mrr: float


class Retrieval(NamedTuple):
    k: int
    semantic: Scores
    keyword: Scores
    # The worst for the search by meaning come first.
    queries: list[QueryResult]
    notes: list[str]


def answers_in(space: Space, table: pa.Table) -> tuple[dict[str, list[str]], pa.Array, list[str]]:
    """Each query's answers, the space's column that they name rows by, and notes."""
    ours = {"labels": space.labels.arrow} | {
        f"column {quoted(name)}": column_text(column)
        for name, column in zip(space.metadata.column_names, space.metadata.columns, strict=True)
    }
    theirs = [pc.utf8_trim_whitespace(column_text(column)) for column in table.columns]
    if len(theirs) < 2 or not len(table):
        raise InputError("The file of queries needs two columns: each query, and a right answer to it.")
    asked = next((at for at, name in enumerate(table.column_names) if QUERY_HEADING.search(name)), 0)
    fits = {
        (at, name): pc.sum(pc.and_(pc.is_in(column, values), pc.not_equal(column, ""))).as_py()
        for at, column in enumerate(theirs)
        for name, values in ours.items()
        if at != asked
    }
    # Of columns that fit equally, such as an id and a split, the one that tells rows apart best.
    at, name = max(fits, key=lambda pair: (fits[pair], len(theirs[pair[0]].unique())))
    if not fits[at, name]:
        raise InputError("None of the answers is a label or a metadata value of this space. Name rows by one of those.")
    known = pc.is_in(theirs[at], ours[name]).to_pylist()
    answers: dict[str, list[str]] = {}
    for query, answer, is_known in zip(theirs[asked].to_pylist(), theirs[at].to_pylist(), known, strict=True):
        if query and answer and is_known and answer not in answers.setdefault(query, []):
            answers[query].append(answer)
    if not answers:
        raise InputError("No line has both a query and an answer that is in this space.")
    notes = [f"The answers are the column {quoted(table.column_names[at])}, matched with the space's {name}."]
    if missing := len(table) - fits[at, name]:
        notes.append(f"Left out {counted(missing, 'line')} whose answer is not in the space.")
    return answers, ours[name], notes


def scored(
    space: Space,
    answers: Mapping[str, Sequence[str]],
    values: pa.Array,
    vectors: Floats,
    k: int,
    notes: list[str],
    progress: Progress,
) -> Retrieval:
    """Recall is the share of a query's answers among the first k; MRR is the mean of one over the first's rank."""
    results, recalls = [], np.zeros((len(answers), 2))
    for at, (query, wanted) in enumerate(answers.items()):
        progress(Status("Scoring the queries", at / len(answers)))
        semantic = space.neighbours(vectors[at], max(DEPTH, k)) if np.isfinite(vectors[at]).all() else []
        ranks = []
        for method, found in enumerate((semantic, keyword_matches(space, query, max(DEPTH, k)))):
            named = values.take(np.array([each.row for each in found], int)).to_pylist()
            recalls[at, method] = len(set(wanted) & set(named[:k])) / len(wanted)
            ranks.append(next((rank for rank, name in enumerate(named, 1) if name in wanted), None))
        results.append(QueryResult(query, list(wanted), ranks[0], ranks[1]))
    reciprocals = np.array([[1 / (rank or np.inf) for rank in each[2:]] for each in results])
    semantic_scores, keyword_scores = map(
        Scores, recalls.mean(axis=0).tolist(), reciprocals.mean(axis=0).tolist(), strict=True
    )
    worst_first = [results[at] for at in np.lexsort((-reciprocals[:, 1], reciprocals[:, 0]))]
    return Retrieval(k, semantic_scores, keyword_scores, worst_first, notes)
