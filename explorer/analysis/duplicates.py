"""Groups of rows that are nearly the same, without a matrix of every pair."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from explorer.analysis.groups import refined_centres
from explorer.arrays import Array, Floats, evenly_spaced, row_blocks
from explorer.progress import Progress, Status, silent
from explorer.search.bulk import keep_best, nearest_rows
from explorer.space import Space

# Each row is linked to this many of its nearest. Larger groups form through those links.
LINKS = 8
# Up to this many multiplications, every pair is compared.
MOST_EXACT_WORK = 1e11
ROWS_A_CELL, PROBES = 400, 5
CHECKED_ROWS = 1000
# Identical rows can have a cosine this far below 1.
ROUNDING = 1e-5


@dataclass(frozen=True, eq=False)
class Links:
    # Pairs of rows, from the most similar, with their cosines.
    pairs: Array
    cosines: Floats
    # For each usable row, the cosine with its nearest.
    nearest: Floats
    # If the search was not exhaustive: for some random rows, that cosine as found and by brute force.
    check: Floats | None

    def recall(self, threshold: float) -> tuple[int, int] | None:
        """Of the checked rows that have a duplicate: how many were found to, and how many there are."""
        if self.check is None:
            return None
        found, true = (self.check >= threshold - ROUNDING).sum(axis=1).tolist()
        return min(found, true), true


def find_links(space: Space, *, progress: Progress = silent) -> Links:
    usable = space.usable_rows
    best, found = np.full((len(space), LINKS), -np.inf, np.float32), np.full((len(space), LINKS), -1, np.int32)
    is_exact = len(usable) ** 2 * max(space.dims, 100) <= MOST_EXACT_WORK
    cells = [(usable, usable)] if is_exact else _cells(space, usable, progress)
    total, done = sum(len(members) * len(askers) for members, askers in cells), 0
    for members, askers in cells:
        for part in row_blocks(len(members), 1, 4096):
            others, handicaps = space.unit(members[part]), np.zeros(part.stop - part.start, np.float32)
            for block in row_blocks(len(askers), len(others)):
                rows = askers[block]
                progress(Status("Looking for duplicates", done / total))
                their_best, their_found = best[rows], found[rows]
                keep_best(space.unit(rows) @ others.T, handicaps, members[part], rows, their_best, their_found)
                best[rows], found[rows], done = their_best, their_found, done + len(rows) * len(others)
    ones, ranks = np.nonzero(found >= 0)
    order = np.argsort(-best[ones, ranks], kind="stable")
    pairs = np.column_stack([ones, found[ones, ranks]]).astype(np.int32)[order]
    check = None
    if not is_exact:
        rows = np.random.default_rng(0).choice(usable, CHECKED_ROWS, replace=False)
        true = (space.unit(rows) * space.unit(nearest_rows(space, rows, 1)[:, 0])).sum(axis=1)
        check = np.array([best[rows, 0], true])
    return Links(pairs, best[ones, ranks][order], best[usable, 0], check)


def duplicate_groups(space: Space, links: Links, threshold: float, *, progress: Progress = silent) -> list[Array]:
    """The largest first. Every row of a group reaches the threshold with its first, so groups do not chain."""
    count = int(np.count_nonzero(links.cosines >= threshold - ROUNDING))
    leaders = _leaders(space.working, space.norms, links.pairs[:count], threshold - ROUNDING)
    sizes = np.bincount(leaders)[leaders]
    rows = np.flatnonzero(sizes > 1)
    rows = rows[np.lexsort((rows != leaders[rows], leaders[rows], -sizes[rows]))]
    return np.split(rows, np.flatnonzero(np.diff(leaders[rows])) + 1) if len(rows) else []


def _cells(space: Space, usable: Array, progress: Progress) -> list[tuple[Array, Array]]:
    """By k-means. For each cell, its own rows, and all that have it among their nearest few."""
    count = min(max(len(usable) // ROWS_A_CELL, PROBES), round(1.2 * len(usable) ** 0.5))
    sample = space.unit(evenly_spaced(usable, 40 * count))
    # Embeddings often all lean one way, and the cells would then be very uneven.
    mean = sample.mean(axis=0)
    sample -= mean
    members = (sample @ np.random.default_rng(0).choice(sample, count, replace=False).T).argmax(axis=1)
    for _ in range(4):
        progress(Status("Sorting the rows into cells"))
        centres, members = refined_centres(sample, members, count)
    probes = np.empty((len(usable), PROBES), np.int32)
    for block in row_blocks(len(usable), max(count, space.dims)):
        progress(Status("Sorting the rows into cells", block.start / len(usable)))
        scores = (space.unit(usable[block]) - mean) @ centres.T
        near = np.argpartition(-scores, PROBES - 1)[:, :PROBES]
        probes[block] = np.take_along_axis(near, np.take_along_axis(-scores, near, 1).argsort(kind="stable"), 1)
    order = np.argsort(probes.ravel(), kind="stable")
    visits = np.split(order, np.flatnonzero(np.diff(probes.ravel()[order])) + 1)
    return [(usable[each[each % PROBES == 0] // PROBES], usable[each // PROBES]) for each in visits]


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _all_reach(vectors: Floats, norms: Floats, following: Array, first: int, leader: int, threshold: float) -> bool:
    row = first
    while row >= 0:
        dot = np.float32(0)
        for dim in range(vectors.shape[1]):
            dot += vectors[row, dim] * vectors[leader, dim]
        if dot / norms[row] / norms[leader] < threshold:
            return False
        row = following[row]
    return True


@njit(cache=True, nogil=True)
def _leaders(vectors: Floats, norms: Floats, pairs: Array, threshold: float) -> Array:
    """The closest pairs join first. A group is a linked list that starts at its leader."""
    leaders, following, sizes = np.arange(len(vectors)), np.full(len(vectors), -1), np.ones(len(vectors), np.int64)
    for one, other in pairs:
        kept, gone = leaders[one], leaders[other]
        if (sizes[gone], -gone) > (sizes[kept], -kept):
            kept, gone = gone, kept
        if kept == gone:
            continue
        if not _all_reach(vectors, norms, following, gone, kept, threshold):
            kept, gone = gone, kept
            if not _all_reach(vectors, norms, following, gone, kept, threshold):
                continue
        last = gone
        while following[last] >= 0:
            leaders[last], last = kept, following[last]
        leaders[last], following[last], following[kept] = kept, following[kept], gone
        sizes[kept] += sizes[gone]
    return leaders
