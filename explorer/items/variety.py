"""Clusters of items, which follows which, and lists that draw on several."""

from dataclasses import dataclass

import numpy as np

from explorer.analysis.groups import groups
from explorer.arrays import Array, evenly_spaced, row_blocks, unit_rows
from explorer.items.taste import Taste, nearest_to
from explorer.search.neighbours import Neighbour, Neighbours
from explorer.sequences import Sequences
from explorer.space import Space

MOST_CLUSTERS, EXEMPLARS = 24, 80
NO_LOG = "This file holds no log, so clusters that lie close together stand in for those that follow each other."


@dataclass(frozen=True, eq=False)
class Flows:
    # Each row's cluster, or -1.
    clusters: Array
    # How often the column's cluster follows the row's, or shares a basket with it.
    counts: Array
    is_directed: bool
    # Some rows of each cluster, to say where it lies on a map.
    exemplars: list[Array]

    @property
    def shares(self) -> Array:
        return self.counts / self.counts.sum(axis=1, keepdims=True).clip(1e-12)

    def chief_routes(self, each: int = 1) -> list[tuple[int, int, float]]:
        """From every cluster to the likeliest others, with the share that goes there."""
        shares = self.shares * (1 - np.eye(len(self.counts)))
        best = np.argsort(-shares, axis=1, kind="stable")[:, :each].tolist()
        return [
            (start, end, shares[start, end]) for start, ends in enumerate(best) for end in ends if shares[start, end]
        ]


def flows_of(space: Space, clusters: Array | None = None) -> Flows:
    """The clusters are by default those of k-means."""
    clusters, log = groups(space, MOST_CLUSTERS) if clusters is None else clusters, space.study.log
    exemplars = [
        evenly_spaced(np.flatnonzero(clusters == each), EXEMPLARS) for each in range(max(clusters.max(), 0) + 1)
    ]
    if log:
        counts = _transitions(log.renumbered(clusters), len(exemplars))
    else:
        centres = unit_rows(np.array([np.nansum(space.unit(rows), axis=0) for rows in exemplars]))
        counts = (1 + centres @ centres.T) ** 4
    return Flows(clusters, counts, bool(log and log.is_ordered), exemplars)


def _transitions(log: Sequences, size: int) -> Array:
    """In a basket, each item is followed by a share of every other, so that a huge one does not drown the rest."""
    if log.is_ordered:
        steps = log.items[:-1] * size + log.items[1:]
        across = np.unique(log.starts[(log.starts > 0) & (log.starts < len(log.items))]) - 1
        return np.bincount(np.delete(steps, across), minlength=size**2).reshape(size, size).astype(float)
    counts, lengths = np.zeros((size, size)), log.lengths
    for block in row_blocks(len(log), size):
        sizes, items = lengths[block], log.items[log.starts[block.start] : log.starts[block.stop]]
        cells = np.repeat(np.arange(len(sizes)), sizes) * size + items
        held = np.bincount(cells, minlength=len(sizes) * size).reshape(-1, size).astype(float)
        shared = held / (sizes - 1).clip(1)[:, np.newaxis]
        counts += held.T @ shared - np.diag(shared.sum(axis=0))
    return counts


def varied(space: Space, taste: Taste, k: int, flows: Flows, *, kind: str | None = None) -> Neighbours:
    """Shares k places among the clusters that follow the current one, and fills each with its best for the taste."""
    plain, current = nearest_to(space, taste, k, kind=kind), flows.clusters[list(taste.liked)]
    # In a sequence, each item counts half as much as the next.
    weights = (0.5 if flows.is_directed else 1) ** np.arange(len(current))[::-1] * (current >= 0)
    following = flows.shares
    # A cluster mostly follows itself, which would leave no room for variety, so it counts as its likeliest other.
    others = following * (1 - np.eye(len(following)))
    np.fill_diagonal(following, np.minimum(following.diagonal(), others.max(axis=1)))
    shares = weights @ following[current]
    # Places go by highest averages, as seats do. With a cluster for every place, most would be far-fetched.
    claims: list[tuple[float, Neighbour]] = [
        (shares[cluster] / (2 * place + 1), found)
        for cluster in np.argsort(-shares)[: min(max(k // 2, 2), np.count_nonzero(shares))]
        for place, found in enumerate(nearest_to(space, taste, k, kind=kind, among=flows.clusters == cluster))
    ]
    chosen = [found for _, found in sorted(claims, key=lambda claim: (-claim[0], -claim[1].score))]
    return Neighbours(list(dict.fromkeys([*chosen, *plain]))[:k], [] if space.study.log else [NO_LOG])
