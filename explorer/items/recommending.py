"""Recommendations for one taste, and for every item."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from explorer.arrays import row_blocks
from explorer.errors import InputError, require_number
from explorer.items.taste import Taste, nearest_to, reasons, taste_of
from explorer.items.variety import Flows, flows_of, varied
from explorer.progress import Progress, silent
from explorer.search.finding import Finding, SearchOptions
from explorer.search.neighbours import Neighbours, computed_point, search
from explorer.space import Space
lazy from explorer.search.bulk import nearest_rows

MOST_LISTED = 1000
_flows: WeakKeyDictionary[Space, Flows] = WeakKeyDictionary()


class Recommendation(NamedTuple):
    label: str
    score: float
    row: int
    name: str
    # The label of the liked item that adds most to its score.
    because: str


def recommend(
    space: Space,
    liked: str | Iterable[str] = (),
    k: int = 10,
    *,
    disliked: str | Iterable[str] = (),
    user: str | None = None,
    diverse: bool = False,
    kind: str | None = None,
) -> list[Recommendation]:
    """The items nearest to the mean of the liked ones, given by id or name, and of a user's latest."""
    liked, disliked = ([each] if isinstance(each, str) else each for each in (liked, disliked))
    taste = taste_of(space, liked, disliked, user)
    if diverse and space not in _flows:
        _flows[space] = flows_of(space)
    found = varied(space, taste, k, _flows[space], kind=kind) if diverse else nearest_to(space, taste, k, kind=kind)
    rows = [each.row for each in found]
    described = zip(found, space.labels.names.take(rows), space.labels.take(reasons(space, taste, rows)), strict=True)
    return [Recommendation(*each, name, because) for each, name, because in described]


@dataclass(frozen=True)
class Advice:
    """A taste's recommendations as the window shows them."""

    # Its results are the plain list, and then the rest of the varied one.
    finding: Finding
    plain: Neighbours
    varied: Neighbours | None
    # The liked row behind each recommended one.
    reasons: dict[int, int]
    flows: Flows | None


def advice(
    space: Space, taste: Taste, k: int, kind: str | None, flows: Flows | None, *, progress: Progress = silent
) -> Advice:
    plain = nearest_to(space, taste, k, kind=kind)
    other = varied(space, taste, k, flows, kind=kind) if flows else None
    results, query = Neighbours(dict.fromkeys([*plain, *(other or ())])), taste.query
    finding = Finding(
        query, SearchOptions(), results, point=computed_point(space, query), around=search(space, query).candidates
    )
    rows = [each.row for each in results]
    because = dict(zip(rows, reasons(space, taste, rows), strict=True))
    return Advice(finding, plain, other, because, flows)


def top_items(space: Space, k: int = 10, *, kind: str | None = None, progress: Progress = silent) -> pa.Table:
    """Every item's k nearest by cosine, a line each."""
    require_number("k", k, 1, MOST_LISTED, whole=True)
    rows = space.usable_rows
    if len(rows) < 2:
        raise InputError("There are fewer than two items with vectors, so there is nothing to list.")
    nearest = nearest_rows(space, rows, k, progress=progress, among=None if kind is None else space.is_of_kind(kind))
    askers, ranks = np.nonzero(nearest >= 0)
    items, found, scores = rows[askers], nearest[askers, ranks], np.empty(len(askers), np.float32)
    for block in row_blocks(len(items), space.dims):
        scores[block] = np.einsum("ij,ij->i", space.unit(items[block]), space.unit(found[block]))
    labels, names = space.labels.arrow, space.labels.names.arrow
    columns = {"item": labels.take(items), "rank": ranks + 1, "recommended": labels.take(found), "score": scores}
    if space.labels.has_names:
        columns |= {"item_name": names.take(items), "recommended_name": names.take(found)}
    return pa.table(columns)
