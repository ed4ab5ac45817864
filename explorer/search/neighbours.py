"""Exact nearest rows in the full space. Nothing is centred, sampled or approximated."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import LONGEST, SHORTEST, Array, Floats, row_blocks
from explorer.errors import InputError, quoted, require_choice, require_number
from explorer.search.expression import Query, parse

if TYPE_CHECKING:
    from explorer.space import Space

METRICS = ("cosine", "dot", "euclidean")
METHODS = ("3cosadd", "3cosmul")
COSMUL_EPSILON = 1e-6
FLOAT32_EPSILON = float(np.finfo(np.float32).eps)


class Neighbour(NamedTuple):
    label: str
    score: float
    row: int


class Neighbours(list[Neighbour]):
    """Neighbours, best first. `notes` says where the query was not taken letter for letter."""

    def __init__(self, found: Iterable[Neighbour] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(found)
        self.notes = list(notes)


@dataclass(frozen=True)
class Answer:
    """One scan of the space, which serves both settings of "exclude the inputs"."""

    query: Query
    k: int
    candidates: tuple[Neighbour, ...]

    def ranking(self, exclude_inputs: bool) -> Neighbours:
        dropped = self.query.rows if exclude_inputs else []
        return Neighbours([found for found in self.candidates if found.row not in dropped][: self.k], self.query.notes)


def search(
    space: Space,
    query: str | Query | ArrayLike,
    k: int = 10,
    *,
    metric: str = "cosine",
    method: str = "3cosadd",
    among: ArrayLike | None = None,
    kind: str | None = None,
    once: bool = False,
) -> Answer:
    """`once` says that no other search will follow, so a sketch would not repay its making."""
    method = str(method).lower()
    require_number("k", k, 1, 2**31, whole=True)
    require_choice("metric", metric, METRICS)
    require_choice("method", method, METHODS)
    if isinstance(query, str):
        query = parse(query, space.labels)
    if isinstance(query, Query):
        point = computed_point(space, query, metric)
    else:
        point = _given_point(space, query)
        query = Query(())
    wanted = k + len(query.rows)
    barred = slice(0) if among is None else ~_mask(space, among)
    if kind is not None:
        barred = ~space.is_of_kind(kind) | (among is not None and barred)
    # Unusable rows score NaN, which `highest` drops.
    with np.errstate(all="ignore"):
        if method == "3cosmul":
            products = _cosine_products(space, query, metric)
            products[barred] = np.nan
            rows, scores = highest(products, wanted)
        else:
            rows, scores = _exact_best(space, point, metric, wanted, barred, once)
    labels = space.labels.take(rows)
    return Answer(query, k, tuple(map(Neighbour, labels, scores.tolist(), rows.tolist(), strict=True)))


def computed_point(space: Space, query: Query, metric: str = "cosine") -> Floats:
    """The weighted sum of the inputs. For cosine each is first scaled to unit length, as in gensim."""
    if query.vector:
        return _given_point(space, query.vector)
    rows = [term.row for term in query.terms]
    for row in rows:
        if np.isnan(space.norms[row]):
            raise InputError(
                f"{quoted(space.labels[row])} has a zero, NaN or infinite vector, so it has no neighbours."
            )
    weights = np.array([term.weight for term in query.terms])
    if not np.abs(weights).max() < 1e9:
        raise InputError("A weight is too large. Keep weights below 1e9.")
    point = weights @ (space.unit(rows) if metric == "cosine" else space.working[rows])
    if metric == "cosine" and np.linalg.norm(point) <= 1e-6 * np.abs(weights).max():
        raise InputError("The terms cancel out, which leaves no direction to search in. Change one of them.")
    return point.astype(np.float32)


def _mask(space: Space, rows: ArrayLike) -> Array:
    mask, chosen = np.zeros(len(space), bool), np.asarray(rows)
    try:
        mask[chosen if chosen.size else slice(0)] = True
    except IndexError:
        raise InputError(f"among must be whole numbers below {len(space):,}, or a mask of that length.") from None
    return mask


def _given_point(space: Space, values: ArrayLike) -> Floats:
    point = np.asarray(values)
    if point.shape != (space.dims,) or point.dtype.kind not in "fiu" or not np.isfinite(point).all() or not point.any():
        raise InputError(f"A query is a text, or a vector of {space.dims} finite numbers that are not all zero.")
    if not SHORTEST < np.abs(point).max() < LONGEST:
        raise InputError("The vector's values are too large or too small to search with. Scale it first.")
    return point.astype(np.float32)


def cosines(space: Space, point: Floats) -> Floats:
    scores = space.working @ (point / np.linalg.norm(point.astype(np.float64))).astype(np.float32)
    scores /= space.norms
    return scores


def _cosine_products(space: Space, query: Query, metric: str) -> Floats:
    if metric != "cosine" or not query.terms or any(abs(term.weight) != 1 for term in query.terms):
        raise InputError("3CosMul multiplies the cosines of labels and takes no weights. Use 3CosAdd for this query.")
    added, subtracted = np.ones((2, len(space)), np.float32)
    for term in query.terms:
        product = added if term.weight > 0 else subtracted
        product *= (1 + cosines(space, space.working[term.row])) / 2
    return added / (subtracted + COSMUL_EPSILON)


def _exact_best(
    space: Space, point: Floats, metric: str, wanted: int, barred: Array | slice, once: bool
) -> tuple[Array, Array]:
    """A quick pass puts a ceiling on every row's score. Only rows whose ceiling reaches the best are scored."""
    target = point.astype(np.float64)
    ceilings = _ceilings(space, target, metric, once)
    ceilings[barred] = np.nan
    likeliest, _ = highest(ceilings, wanted)
    rows = np.flatnonzero(ceilings >= _scores(space, likeliest, target, metric).min(initial=np.inf))
    scores = _scores(space, rows, target, metric)
    order = np.argsort(-scores, kind="stable")[:wanted]
    return rows[order], np.sqrt(np.abs(scores[order])) if metric == "euclidean" else scores[order]


def _ceilings(space: Space, target: Array, metric: str, once: bool) -> Array:
    length = np.linalg.norm(target)
    direction = (target / (length or 1)).astype(np.float32)
    # More than float32 can lose in a sum of this many products, and in the lengths.
    rounding = 2 * (space.dims + 8) * FLOAT32_EPSILON
    if once or not space.repays_a_sketch():
        bounds: Array = space.working @ direction / space.norms + np.float32(rounding)
    else:
        bounds = space.sketch.ceilings(direction, rounding)
    if metric == "cosine":
        return bounds
    norms = space.norms.astype(np.float64)
    dots = bounds * norms * length
    return dots if metric == "dot" else 2 * dots - (norms**2 + length**2) * (1 - rounding)


def _scores(space: Space, rows: Array, target: Array, metric: str) -> Array:
    """In float64, and higher for nearer. Unlike a matrix product, these sums round identical rows alike."""
    scores = np.empty(len(rows))
    for block in row_blocks(len(rows), space.dims):
        vectors: Array = space.working[rows[block]].astype(np.float64)
        scores[block] = (-np.square(vectors - target) if metric == "euclidean" else vectors * target).sum(axis=1)
        if metric == "cosine":
            scores[block] /= np.linalg.norm(vectors, axis=1) * np.linalg.norm(target)
    return scores


def highest(scores: Array, wanted: int) -> tuple[Array, Array]:
    """The rows with the highest scores, and those scores. Ties go to the earlier row."""
    # The k-th best of a thin sample is a floor under the true k-th best, and spares partitioning every score.
    sample = scores[:: max(1, len(scores) // (400 * wanted))]
    sample = sample[~np.isnan(sample)]
    floor = np.partition(sample, -wanted)[-wanted] if len(sample) >= wanted else -np.inf
    rows = np.flatnonzero(scores >= floor)
    rows = rows[np.argsort(-scores[rows], kind="stable")[:wanted]]
    return rows, scores[rows]
