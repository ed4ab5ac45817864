"""The geometry of an analogy: its arrows, and the plane that its inputs span."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING

import numpy as np

from explorer.arrays import Array
from explorer.search.expression import Query
from explorer.search.neighbours import computed_point

if TYPE_CHECKING:
    from explorer.space import Space


@dataclass(frozen=True)
class Plane:
    """Unit-length vectors seen in the plane through the inputs and the computed point."""

    inputs: dict[int, Array]
    point: Array
    shadow: Array
    off_plane: float
    # False when the inputs need more than two dimensions, and this is only the closest plane.
    exact: bool


def roles(query: Query) -> tuple[int, int, int] | None:
    """The rows of A, B and C, if the query has the form B - A + C."""
    added, subtracted = ([term.row for term in query.terms if term.weight == sign] for sign in (1, -1))
    if (len(added), len(subtracted), len(query.terms)) != (2, 1, 3):
        return None
    return subtracted[0], added[0], added[1]


def arrows(query: Query) -> list[tuple[int, int | None]]:
    """(From, to) rows: each subtracted input to an added one, then what is left to the result, which is None."""
    added = [term.row for term in query.terms if term.weight > 0]
    subtracted = [term.row for term in query.terms if term.weight < 0]
    if len(added) > len(subtracted):
        return [(b, None) if a is None else (a, b) for a, b in zip_longest(subtracted, added)]
    return list(zip_longest(subtracted, added))


def plane(space: Space, query: Query, answer_row: int) -> Plane:
    corners = np.vstack([space.unit(query.rows), computed_point(space, query)]).astype(np.float64)
    centre = corners.mean(axis=0)
    _, spreads, directions = np.linalg.svd(corners - centre, full_matrices=False)
    axes = np.zeros((2, space.dims))
    spanned = directions[:2][spreads[:2] > 1e-5]
    axes[: len(spanned)] = spanned

    # Turn the picture so that the first arrow points right, with the rest above it.
    start, end = (corners[-1 if row is None else query.rows.index(row)] for row in arrows(query)[0])
    angle = np.arctan2(*(axes @ (end - start))[::-1])
    axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) @ axes
    if axes[1] @ (centre - start) < 0:
        axes[1] *= -1

    flat = (corners - centre) @ axes.T
    answer = space.unit(answer_row) - centre
    shadow = axes @ answer
    return Plane(
        inputs=dict(zip(query.rows, flat[:-1], strict=True)),
        point=flat[-1],
        shadow=shadow,
        off_plane=float(np.linalg.norm(answer - shadow @ axes)),
        exact=bool((spreads[2:] < 1e-5).all()),
    )
