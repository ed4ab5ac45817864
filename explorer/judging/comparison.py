"""Two spaces on the labels that they share."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow.compute as pc

from explorer.arrays import Array, Floats, evenly_spaced, frozen, row_blocks, unit_rows
from explorer.drawing.viewport import map_points
from explorer.errors import InputError, quoted, require_number, shortened
from explorer.judging.sections import DETAIL, MOST_LISTED, Column, Figure, Line, Link, Plot, Section, Table
from explorer.labels import Labels
from explorer.progress import Progress, Status, silent, within
from explorer.space import Space
lazy from explorer.projection import project
lazy from explorer.search.bulk import nearest_rows

USUAL_TOP, MOST_NEIGHBOURS, MOST_PLOTTED = 10_000, 100, 4000
# Rows this close to a tie for the last place count as neighbours, since rounding decides between them.
TIE = 1e-5
PEERS = 300


@dataclass(frozen=True, eq=False)
class Comparison:
    names: tuple[str, str]
    sizes: tuple[int, int]
    shared: int
    # The rest is of the labels that were compared. Pairs are for the first space and the second.
    labels: Labels
    rows: tuple[Array, Array]
    neighbours: tuple[Array, Array]
    overlaps: Array
    # Each label's cosine with itself in the other space, once that is centred and turned to fit.
    cosines: Array
    # On one layout.
    points: tuple[Floats, Floats] | None = None

    @property
    def overlap(self) -> float:
        return float(self.overlaps.mean())

    @cached_property
    def changed(self) -> Array:
        """Positions, from the label that changed most beside others of its rank. Rare words differ by chance alone."""
        agreement = self.cosines + self.overlaps
        stretches = np.array_split(np.arange(len(agreement)), max(len(agreement) // PEERS, 1))
        usual = [(stretch.mean(), np.median(agreement[stretch])) for stretch in stretches]
        return np.argsort(agreement - np.interp(np.arange(len(agreement)), *np.transpose(usual)), kind="stable")

    def along(self, first: Space) -> Array:
        """The overlap for every row of the first space, or NaN."""
        values = np.full(len(first), np.nan)
        values[self.rows[0]] = self.overlaps
        return values

    def position_of(self, label: str) -> int:
        if (position := self.labels.find_named(label.strip())) is None:
            raise InputError(f"{quoted(label)} is not among the {len(self.labels):,} labels that were compared.")
        return position

    def lists_of(self, label: str) -> tuple[list[str], list[str]]:
        first, second = (self.labels.take(each[self.position_of(label)]) for each in self.neighbours)
        return first, second

    def as_json(self, only: int | None = None) -> dict[str, Any]:
        changed = [
            {"label": self.labels[at], "overlap": float(self.overlaps[at]), "cosine": float(self.cosines[at])}
            | {
                side: self.labels.take(each[at])
                for side, each in zip(("first", "second"), self.neighbours, strict=True)
            }
            for at in (self.changed[:50].tolist() if only is None else [only])
        ]
        sizes = {
            "rows": self.sizes,
            "shared": self.shared,
            "compared": len(self.labels),
            "k": self.neighbours[0].shape[1],
        }
        return {**sizes, "overlap": self.overlap, "aligned_cosine": float(self.cosines.mean()), "changed": changed}

    def section(self, detail: int | None = None) -> Section:
        """The detail is the position of the label whose neighbours are listed."""
        names, k, changed = self.labels.names, self.neighbours[0].shape[1], self.changed[:MOST_LISTED].tolist()
        chosen = changed[0] if detail is None else detail
        figures = [
            Figure(
                f"{self.overlap:.1%}",
                "Neighbour overlap",
                f"The share of a label's {k} nearest that are the same in both.",
            ),
            Figure(
                f"{self.cosines.mean():.3f}", "Cosine after aligning", "1 if one space is only a rotation of the other."
            ),
            Figure(
                f"{self.shared:,}",
                "Shared labels",
                f"Of {self.sizes[0]:,} and {self.sizes[1]:,}. The first {len(names):,} are compared.",
            ),
        ]
        lines = [
            Line((name, self.overlaps[at], self.cosines[at]), Link(DETAIL, at), [0] * (at == chosen))
            for at, name in zip(changed, names.take(changed), strict=True)
        ]
        lists = [each[chosen].tolist() for each in self.neighbours]
        pairs = [
            Line(names.take(pair), None, [side for side in range(2) if pair[side] not in lists[1 - side]])
            for pair in zip_longest(*lists)
        ]
        blocks: list[Plot | Table] = [
            Table(
                "Changed most, for their rank",
                (Column("Label"), Column("Overlap", ".0%"), Column("Cosine", ".2f")),
                lines,
            ),
            Table(
                f"Nearest to {quoted(names[chosen])}; marked if only in one",
                [Column(shortened(name, 24)) for name in self.names],
                pairs,
                shows_differences=True,
            ),
        ]
        shown = evenly_spaced(np.arange(len(names)), MOST_PLOTTED)
        for name, points in zip(self.names, self.points or (), strict=False):
            blocks.append(
                Plot(
                    f"{name}, coloured by overlap",
                    "",
                    "",
                    points[shown, 0],
                    points[shown, 1],
                    names.take(shown),
                    (),
                    self.overlaps[shown],
                )
            )
        caption = f"{self.names[0]} against {self.names[1]}. Neighbours are by cosine, among the compared labels only."
        return Section("Two spaces", caption, figures, blocks)


def compare(
    first: Space,
    second: Space,
    k: int = 10,
    top: int = USUAL_TOP,
    *,
    names: tuple[str, str] = ("The first", "The second"),
    maps: bool = False,
    progress: Progress = silent,
) -> Comparison:
    """Compares the `top` shared labels that come earliest in both. With `maps` it lays them out too."""
    require_number("k", k, 1, MOST_NEIGHBOURS, whole=True)
    require_number("top", top, 3, 2**31, whole=True)
    progress(Status("Matching the labels"))
    rows = _shared_rows(first, second)
    shared = len(rows[0])
    if shared < 3:
        examples = " and ".join(quoted(space.labels[0]) for space in (first, second))
        cause = f"only {shared} usable {'label' if shared == 1 else 'labels'}" if shared else "no label"
        raise InputError(f"The two spaces have {cause} in common, and comparing needs 3. They start with {examples}.")
    kept = np.argsort(np.maximum(*rows), kind="stable")[:top]
    rows, k = (rows[0][kept], rows[1][kept]), min(k, len(kept) - 1)
    units = first.unit(rows[0]), second.unit(rows[1])
    share = 0.15 if maps else 0.5
    ours, theirs = (
        nearest_rows(
            Space(frozen(unit)), np.arange(len(kept)), k, progress=within(progress, side * share, (side + 1) * share)
        )
        for side, unit in enumerate(units)
    )
    aligned = _aligned(*units)
    named = first.labels.names.arrow.take(rows[0]) if first.labels.has_names else None
    labels, cosines = Labels(first.labels.arrow.take(rows[0]), named), np.einsum("ij,ij->i", *aligned).clip(-1, 1)
    result = Comparison(
        names,
        (len(first), len(second)),
        shared,
        labels,
        rows,
        (ours, theirs),
        _overlaps(units[1], ours, theirs),
        cosines,
    )
    if not maps:
        return result
    points = map_points(project(Space(np.vstack(aligned)), progress=within(progress, 0.3, 1)))
    return replace(result, points=(points[: len(kept)], points[len(kept) :]))


def _shared_rows(first: Space, second: Space) -> tuple[Array, Array]:
    """Labels match exactly or, where one space is all in lower case, in any case. Of repeats, the first counts."""
    if first.is_numbered != second.is_numbered or (first.is_numbered and len(first) != len(second)):
        raise InputError("Rows without labels can be matched only with as many others. Give both spaces labels.")
    is_caseless = any(space.labels.folded.equals(space.labels.arrow) for space in (first, second))
    ours, theirs = (space.labels.folded if is_caseless else space.labels.arrow for space in (first, second))
    matches = pc.index_in(ours, theirs).fill_null(-1).to_numpy()
    found, rows = np.unique(matches, return_index=True)
    is_usable = (found >= 0) & ~np.isnan(first.norms[rows] + second.norms[found])
    return rows[is_usable], found[is_usable].astype(np.int64)


def _overlaps(unit: Floats, ours: Array, theirs: Array) -> Array:
    """How many of our neighbours are, in the second space, as near as the last of theirs."""
    result = np.empty(len(unit))
    for block in row_blocks(len(unit), ours.shape[1] * unit.shape[1]):
        cosines = np.einsum("ij,ikj->ik", unit[block], unit[np.column_stack([ours[block], theirs[block, -1]])])
        result[block] = (cosines[:, :-1] >= cosines[:, -1:] - TIE).mean(axis=1)
    return result


def _aligned(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Both centred and of unit length, with the narrower turned into the wider by orthogonal Procrustes."""
    first, second = (unit_rows(each - each.mean(axis=0)) for each in (first, second))
    if first.shape[1] < second.shape[1]:
        return _turned(first, second), second
    return first, _turned(second, first)


def _turned(moving: Floats, fixed: Floats) -> Floats:
    left, _, right = np.linalg.svd((moving.T @ fixed).astype(np.float64), full_matrices=False)
    return moving @ (left @ right).astype(np.float32)
