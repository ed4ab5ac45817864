"""Nested regions of a map. Each is in one piece on the map, and its rows are alike in the full space."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.arrays import Array, Floats, evenly_spaced
from explorer.space import Space
lazy from explorer.analysis.basins import basins
lazy from explorer.analysis.ward import merge_down

# From the broadest level: how many regions it has at most, and how many rows they have at least on average.
LEVELS = ((16, 25), (90, 30), (500, 30))
# How much nearness on the map counts beside likeness in the space.
COMPACTNESS = 0.5
SAMPLED_VALUES = 4_000_000
EXEMPLARS = 12
# What a row gains as an exemplar, in cosine, by coming at a tenth of the row number.
EARLINESS = 0.2


class Region(NamedTuple):
    level: int
    parent: int
    size: int
    # Where its name stands.
    x: float
    y: float
    # Rows that are typical and early, best first.
    exemplars: list[int]
    # Regions that touch it and have the same parent.
    siblings_beside: list[int]


@dataclass(frozen=True, eq=False)
class Regions:
    # By level, and within a level from the largest.
    all: list[Region]
    # Each row's basin, and for each level the region of each basin. The last basin and region -1 are for no place.
    homes: Array
    owners: Array

    def membership(self, level: int) -> Array:
        return self.owners[level][self.homes]

    def rows(self, region: int) -> Array:
        return np.flatnonzero((self.owners[self.all[region].level] == region)[self.homes])

    def sizes_among(self, rows: Array) -> Array:
        in_basins = np.bincount(self.homes[rows], minlength=self.owners.shape[1])
        return sum(
            (np.bincount(each + 1, in_basins, len(self.all) + 1)[1:] for each in self.owners), np.zeros(1)
        ).astype(int)


def find_regions(space: Space, points: Floats) -> Regions:
    """`points` are a map's, within -1 to 1. A space with too few rows has no levels."""
    placed = space.usable_rows if space.dims > 2 else np.flatnonzero(np.isfinite(space.working).all(axis=1))
    homes, points = np.zeros(len(space), np.int16), points if len(placed) == len(space) else points[placed]
    if len(placed) < 2 * LEVELS[0][1]:
        return Regions([], homes, np.empty((0, 1), np.int16))
    placed_homes, borders = basins(points)
    sizes = np.bincount(placed_homes)
    homes[:], homes[placed] = len(sizes), placed_homes
    places = np.column_stack([np.bincount(placed_homes, column) for column in points.T]) / sizes[:, np.newaxis]

    sample, starts = _sample(placed_homes, max(SAMPLED_VALUES // space.dims, 5000))
    rows = placed[sample]
    unit = space.unit(rows) if space.dims > 2 else np.zeros((len(rows), 1), np.float32)
    means = np.add.reduceat(unit, starts[:-1]) / np.diff(starts)[:, np.newaxis].astype(np.float32)
    weight = (COMPACTNESS * means.var(axis=0).sum() / (places.var(axis=0).sum() or 1)) ** 0.5 or 1
    features = np.hstack([means, weight * places]).astype(np.float32)
    counts = _counts(len(placed), len(sizes))
    cuts = merge_down(features, sizes.astype(float), borders.copy(), np.array(counts[::-1], np.int64))[::-1]

    regions: list[Region] = []
    owners = np.full((len(cuts), len(sizes) + 1), -1, np.int16)
    for level, cut in enumerate(cuts):
        totals = np.bincount(cut, sizes)
        owner = owners[level, :-1] = np.argsort(np.argsort(-totals, kind="stable"))[cut] + len(regions)
        parents = owners[level - 1, :-1] if level else np.full(len(sizes), -1)
        touching = owner[borders[parents[borders[:, 0]] == parents[borders[:, 1]]]]
        beside = _grouped(np.append(touching[:, 0], touching[:, 1]), np.append(touching[:, 1], touching[:, 0]))
        sampled = _grouped(np.repeat(owner, np.diff(starts)), np.arange(len(rows)))
        for number, inside in _grouped(owner, np.arange(len(owner))).items():
            members = sampled[number]
            size = int(sizes[inside].sum())
            exemplars = _exemplars(rows[members], unit[members], sizes[inside] @ means[inside], len(space))
            others = set(beside[number].tolist()) - {number} if number in beside else set()
            x, y = _heart(places[inside], sizes[inside])
            regions.append(Region(level, int(parents[inside[0]]), size, x, y, exemplars, sorted(others)))
    return Regions(regions, homes, owners)


def _grouped(keys: Array, values: Array) -> dict[int, Array]:
    """The values that have each key, from the lowest key."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(values[order], starts[1:]), strict=False))


def _counts(rows: int, basin_count: int) -> list[int]:
    """A level must have at least twice the regions of the last."""
    counts: list[int] = []
    for most, fewest_rows in LEVELS:
        count = min(most, rows // fewest_rows, basin_count, round(0.4 * rows**0.5) if not counts else most)
        if count >= 2 * (counts or [1])[-1]:
            counts.append(count)
    return counts


def _sample(homes: Array, most: int) -> tuple[Array, Array]:
    """Some of every basin's rows, basin by basin, and where each basin's start. Early rows are all taken."""
    everyone = np.arange(len(homes))
    taken = everyone < most // 2
    taken[evenly_spaced(everyone, most // 2)] = True
    one_each = np.empty(homes.max() + 1, np.int64)
    one_each[homes] = everyone
    taken[one_each] = True
    sample = np.flatnonzero(taken)
    sample = sample[np.argsort(homes[sample], kind="stable")]
    return sample, np.searchsorted(homes[sample], np.arange(len(one_each) + 1))


def _exemplars(rows: Array, unit: Floats, centre: Array, count: int) -> list[int]:
    """Word files list frequent words first, and those make the better names."""
    typicality = np.einsum("ij,j->i", unit, (centre / (np.linalg.norm(centre) or 1)).astype(np.float32))
    # The very commonest words say nothing.
    scores = typicality - EARLINESS * np.abs(np.log10((rows + 1) / min(700, count / 25)))
    return rows[np.argsort(-scores, kind="stable")[:EXEMPLARS]].tolist()


def _heart(places: Array, sizes: Array) -> tuple[float, float]:
    """Near the middle, and on the region itself though that be a ring or a crescent."""
    middle = sizes @ places / sizes.sum()
    distances = np.linalg.norm(places - middle, axis=1)
    nearest = places[(distances / sizes**0.25).argmin()]
    x, y = (0.3 * middle + 0.7 * nearest).tolist()
    return x, y
