"""A query's results as the window shows them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from explorer.arrays import Array, Floats
from explorer.errors import require_choice, require_number
from explorer.progress import Progress, silent
from explorer.search.analogy import Plane, plane
from explorer.search.expression import Query, parse
from explorer.search.neighbours import METHODS, METRICS, Neighbour, Neighbours, computed_point, search

if TYPE_CHECKING:
    from explorer.space import Space

ANALOGY_ANSWERS = 10
MOST_RESULTS = 500
AMONG = ("all", "filter", "selection")
# Or this, and then a kind. A space without that kind is searched whole.
OF_KIND = "kind:"


@dataclass(frozen=True)
class SearchOptions:
    """`k` and `metric` and `among` apply to one label or vector; `method` and `exclude_inputs` to an expression."""

    k: int = 20
    metric: str = "cosine"
    method: str = "3cosadd"
    exclude_inputs: bool = True
    among: str = AMONG[0]

    def __post_init__(self) -> None:
        require_number("k", self.k, 1, MOST_RESULTS, whole=True)
        require_choice("metric", self.metric, METRICS)
        require_choice("method", self.method, METHODS)
        if not str(self.among).startswith(OF_KIND):
            require_choice("among", self.among, AMONG)


@dataclass(frozen=True)
class Finding:
    query: Query
    options: SearchOptions
    results: Neighbours
    # For an expression: the answer under the opposite `exclude_inputs`, and the geometry of this one.
    other_answer: Neighbour | None = None
    plane: Plane | None = None
    # For any query but one label: the point that was searched from, and its nearest rows by cosine.
    point: Floats | None = None
    around: tuple[Neighbour, ...] = ()
    # For a sentence: what plain keyword matching finds.
    keywords: list[Neighbour] | None = None

    @property
    def bars(self) -> list[float]:
        """Each result's closeness from 0 to 1. A cosine stands as it is; other scores are shares of the best."""
        scores = [found.score for found in self.results]
        measure = self.options.method if self.query.is_expression else self.options.metric
        if measure == "euclidean":
            nearest = next((distance for distance in scores if distance), 1)
            return [nearest / distance if distance else 1 for distance in scores]
        full = 1 if measure in ("cosine", "3cosadd") else max([*scores, 1e-30])
        return [min(max(score / full, 0), 1) for score in scores]


def find(
    space: Space,
    question: str | Query,
    options: SearchOptions,
    among: Array | None = None,
    *,
    progress: Progress = silent,
) -> Finding:
    query = parse(question, space.labels) if isinstance(question, str) else question
    if not query.is_expression:
        kind = next((kind for kind in space.kinds if options.among == OF_KIND + kind), None)
        results = search(space, query, options.k, metric=options.metric, among=among, kind=kind).ranking(True)
        if query.is_one_label:
            return Finding(query, options, results)
        return Finding(
            query, options, results, point=computed_point(space, query), around=search(space, query).candidates
        )
    answer = search(space, query, ANALOGY_ANSWERS, method=options.method)
    results, others = answer.ranking(options.exclude_inputs), answer.ranking(not options.exclude_inputs)
    geometry = plane(space, query, results[0].row) if results else None
    around = (answer if options.method == "3cosadd" else search(space, query)).candidates
    return Finding(
        query, options, results, others[0] if others else None, geometry, computed_point(space, query), around
    )
