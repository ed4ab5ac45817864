"""Search by meaning: a sentence or a photo through the space's model, or a phrase through its words."""

import os
from pathlib import Path

import numpy as np

from explorer.analysis.keywords import keyword_matches
from explorer.analysis.retrieval import Retrieval, answers_in, scored
from explorer.arrays import Floats
from explorer.encoders.embedding import embedder_for, query_vectors, require_dims
from explorer.errors import InputError, require_choice, require_number, visible
from explorer.formats.documents import read_table
from explorer.formats.reading import Reading
from explorer.progress import Progress, silent
from explorer.search import neighbours
from explorer.search.expression import Query
from explorer.search.neighbours import Neighbours, computed_point
from explorer.search.phrases import phrase_query
from explorer.space import Space
from explorer.study import Embedder

METHODS = ("semantic", "keyword")


def with_model(
    space: Space, model: str | os.PathLike[str], *, download: bool = True, progress: Progress = silent
) -> Space:
    """The space, remembering the model that made its vectors."""
    embedder = embedder_for(os.fspath(model), space.dims, download=download, progress=progress)
    return space.with_study(space.study.made_by(embedder))


def semantic_search(
    space: Space,
    query: str | os.PathLike[str],
    k: int = 10,
    *,
    method: str = "semantic",
    download: bool = False,
    progress: Progress = silent,
) -> Neighbours:
    """The rows nearest in meaning to a text, or to a photo given as a `Path`. "keyword" ranks by BM25 instead."""
    require_choice("method", method, METHODS)
    require_number("k", k, 1, 2**31, whole=True)
    if not isinstance(query, str | os.PathLike) or not os.fspath(query).strip():
        raise InputError("Give a text to search for, or the path of a photo.")
    if method == "keyword":
        return Neighbours(keyword_matches(space, os.fspath(query), k))
    if embedder := space.study.embedder:
        asked = query if isinstance(query, str) else Path(query)
        question = model_query(embedder, space.dims, asked, download=download, progress=progress)
    elif isinstance(query, str):
        question = phrase_query(query, space.labels)
    else:
        raise InputError("This space has no model to see a photo with. Name the model that made it.")
    return neighbours.search(space, question, k).ranking(exclude_inputs=True)


def model_query(embedder: Embedder, dims: int, asked: str | Path, *, download: bool, progress: Progress) -> Query:
    (vector,) = query_vectors(
        embedder, [asked] if isinstance(asked, str) else asked, download=download, progress=progress
    )
    require_dims(embedder.model, len(vector), dims)
    return Query((), vector=tuple(vector.tolist()), phrase=asked if isinstance(asked, str) else asked.name)


def score_search(
    space: Space, queries: str | os.PathLike[str], k: int = 10, *, download: bool = False, progress: Progress = silent
) -> Retrieval:
    """Recall@k and MRR for both methods, from a table of queries and their right answers."""
    require_number("k", k, 1, 1000, whole=True)
    path, reading = Path(queries).expanduser(), Reading(progress=progress)
    if (found := read_table(path, reading)) is None:
        raise InputError(f"{visible(path.name)} is not a table. Save the queries as CSV, TSV, JSONL or Parquet.")
    answers, values, notes = answers_in(space, found[0])
    if embedder := space.study.embedder:
        vectors = query_vectors(embedder, list(answers), download=download, progress=progress)
        require_dims(embedder.model, vectors.shape[1], space.dims)
    else:
        vectors = np.array([_phrase_point(space, query) for query in answers])
    return scored(space, answers, values, vectors, k, reading.distinct_notes + notes, progress)


def _phrase_point(space: Space, text: str) -> Floats:
    try:
        return computed_point(space, phrase_query(text, space.labels))
    except InputError:
        return np.full(space.dims, np.nan, np.float32)
