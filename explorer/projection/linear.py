"""Layouts that are the shadow of the space on a few directions, so that any vector has an exact place in them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Array, Floats, row_blocks
from explorer.errors import InputError, shortened
from explorer.projection.rows import with_unusable_rows
from explorer.search.expression import Query, Term, parse
from explorer.search.neighbours import computed_point
from explorer.space import Space
from explorer.threads import on_all_cores


@dataclass(frozen=True)
class Axes:
    # One row an axis.
    directions: Floats
    centre: Floats
    # What to write at the low end and at the high end of each axis.
    ends: tuple[tuple[str, str], ...]
    unit_length: bool = True

    def place(self, vector: Array) -> Array:
        vector = vector / np.linalg.norm(vector) if self.unit_length else vector
        return self.directions @ (vector - self.centre)

    def layout(self, space: Space) -> Floats:
        usable, points = space.usable_rows, np.empty((len(space), len(self.directions)), np.float32)
        shift = self.directions @ self.centre

        def place(block: slice) -> None:
            with np.errstate(all="ignore"):
                # Unlike a matrix product, this rounds every row alike, so identical rows share a place.
                along = np.einsum("ij,kj->ik", space.working[block], self.directions)
                points[block] = (along / space.norms[block, np.newaxis] if self.unit_length else along) - shift

        on_all_cores(place, row_blocks(len(space), space.dims))
        return points if len(usable) == len(space) else with_unusable_rows(points[usable], usable, len(space))


def word_axes(space: Space, expressions: Sequence[str]) -> Axes:
    """A row's place on each axis is its cosine with a label or an expression, such as `woman - man`."""
    if isinstance(expressions, str) or len(expressions) != 2:
        raise InputError('axes must be two labels or expressions, such as ("woman - man", "rich - poor").')
    queries = [parse(text, space.labels) for text in expressions]
    directions = np.array([computed_point(space, query) for query in queries])

    def side(query: Query, sign: int) -> str:
        terms = tuple(Term(term.row, abs(term.weight)) for term in query.terms if term.weight * sign > 0)
        return shortened(Query(terms).text(space.labels), 28) if terms else ""

    ends = tuple((side(query, -1), side(query, 1)) for query in queries)
    return Axes(directions / np.linalg.norm(directions, axis=1, keepdims=True), np.zeros(space.dims, np.float32), ends)
