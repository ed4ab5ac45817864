"""The similarity of each of some rows to each other."""

import numpy as np
lazy from scipy.cluster import hierarchy

from explorer.arrays import Array, Floats, evenly_spaced
from explorer.space import Space

MOST_ROWS = 150


def similarity_matrix(space: Space, rows: Array) -> tuple[Array, Floats]:
    """Usable rows, spread through those given and ordered so that groups show as blocks, and their cosines."""
    rows = evenly_spaced(rows[~np.isnan(space.norms[rows])], MOST_ROWS)
    unit = space.unit(rows)
    if len(rows) > 2:
        distances = (1 - (unit @ unit.T)[np.triu_indices(len(rows), 1)]).clip(0).astype(np.float64)
        order = hierarchy.leaves_list(hierarchy.linkage(distances, "average", optimal_ordering=True))
        rows, unit = rows[order], unit[order]
    return rows, unit @ unit.T
