"""New spaces with a mean or some directions taken out."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.arrays import Array, Floats, evenly_spaced, frozen, row_blocks
from explorer.errors import InputError, require_number
from explorer.progress import Progress, Status, silent
from explorer.space import Space

SAMPLED_VALUES, FEWEST_SAMPLED = 1 << 24, 1000
CHANGED = "Searches by meaning are off, since the model's vectors for a query would not have had the same change."


def spectrum(space: Space, rows: Array) -> tuple[Array, Array]:
    """The variances along the principal directions of some of the rows, the largest first, and those directions."""
    sample = space.working[evenly_spaced(rows, max(SAMPLED_VALUES // space.dims, FEWEST_SAMPLED))].astype(np.float64)
    sample -= sample.mean(axis=0)
    if len(sample) < space.dims:
        _, spreads, directions = np.linalg.svd(sample, full_matrices=False)
        return spreads**2 / len(sample), directions
    variances, directions = np.linalg.eigh(sample.T @ sample / len(sample))
    return variances[::-1].clip(0), directions.T[::-1]


def centred(space: Space, drop: int = 0, *, progress: Progress = silent) -> Space:
    """Less the mean row, and less the `drop` strongest components."""
    rows = space.usable_rows
    if len(rows) < 2:
        raise InputError("There are fewer than two usable rows, so there is nothing to centre.")
    require_number("drop", drop, 0, min(space.dims, len(rows) - 1, FEWEST_SAMPLED // 2) - 1, whole=True)
    progress(Status("Centring"))
    total = sum(space.working[rows[block]].sum(axis=0, dtype=np.float64) for block in row_blocks(len(rows), space.dims))
    directions = spectrum(space, rows)[1][:drop] if drop else np.empty((0, space.dims))
    return without(space, directions.astype(np.float32), (total / len(rows)).astype(np.float32), "centre", dropped=drop)  # type: ignore[union-attr]


def without(space: Space, directions: Floats, mean: Floats | float, step: str, **facts: Any) -> Space:
    """The directions are orthonormal. A row that had no direction stays as it was."""
    result = np.array(space.working)
    for block in row_blocks(len(space), space.dims):
        is_usable = ~np.isnan(space.norms[block])
        rows = result[block][is_usable] - mean
        result[block][is_usable] = rows - rows @ directions.T @ directions
    study = replace(space.study, layouts={}, view={}, model=None).after(step, **facts, changes_vectors=True)
    notes = space.source_notes + [CHANGED] * (space.study.embedder is not None)
    return Space(frozen(result), None if space.is_numbered else space.labels, space.metadata, notes=notes, study=study)
