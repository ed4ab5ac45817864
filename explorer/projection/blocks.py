"""Cuts a large space into overlapping blocks of similar rows, and joins the neighbours found inside each.

A library's search of the whole space cannot report or be stopped. Block by block it can, and finds as many.
"""

import numpy as np

from explorer.arrays import Array, Floats, evenly_spaced, row_blocks

MOST_ROWS_WHOLE = 150_000
BLOCK_ROWS = 40_000
# The rows nearest to a border also go into the blocks beyond it: this many extra copies for each row.
SPILL = 0.5
FITTED_ROWS, FEWEST_FITTED_ROWS = 20_000, 50


def overlapping_blocks(vectors: Floats) -> list[Array]:
    from sklearn.cluster import KMeans

    sample = evenly_spaced(vectors, FITTED_ROWS)
    mean = sample.mean(axis=0)
    model = KMeans(len(vectors) // BLOCK_ROWS, max_iter=15, random_state=0).fit(sample - mean)
    sizes = np.bincount(model.labels_, minlength=model.n_clusters)
    centres = model.cluster_centers_[sizes >= min(FEWEST_FITTED_ROWS, int(sizes.max()))]
    choices = min(3, len(centres))
    homes, detours = np.empty((len(vectors), choices), np.int32), np.empty((len(vectors), choices), np.float32)
    for block in row_blocks(*vectors.shape):
        costs = np.square(centres).sum(axis=1) - 2 * (vectors[block] - mean) @ centres.T
        homes[block] = costs.argsort(axis=1)[:, :choices]
        costs = np.take_along_axis(costs, homes[block], 1)
        detours[block] = costs - costs[:, :1]
    rows, ranks = np.nonzero(detours <= np.quantile(detours, min((1 + SPILL) / choices, 1)))
    homes = homes[rows, ranks]
    return [rows[homes == home] for home in np.unique(homes)]


def merged(known: tuple[Array, Array], found: tuple[Array, Array]) -> tuple[Array, Array]:
    """The nearest of two lists of (rows, distances), each row once. A place that is not filled has -1 and infinity."""
    rows, distances = np.hstack([known[0], found[0]]), np.hstack([known[1], found[1]])
    order = rows.argsort(axis=1)
    rows, distances = np.take_along_axis(rows, order, 1), np.take_along_axis(distances, order, 1)
    repeats = rows[:, 1:] == rows[:, :-1]
    rows[:, 1:][repeats], distances[:, 1:][repeats] = -1, np.inf
    order = distances.argsort(axis=1, kind="stable")[:, : known[0].shape[1]]
    return np.take_along_axis(rows, order, 1), np.take_along_axis(distances, order, 1)
