"""Space -> a place on the map for every row."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Array, Floats
from explorer.errors import InputError, require_choice, require_number
from explorer.progress import Progress, silent
from explorer.projection.landing import CONSULTED, landing
from explorer.projection.linear import word_axes
from explorer.projection.nonlinear import umap
from explorer.projection.pca import pca
from explorer.projection.settings import METRICS, UmapSettings
from explorer.space import Space

METHODS = ("umap", "pca")


def project(
    space: Space,
    *,
    method: str = "umap",
    dims: int = 2,
    axes: Sequence[str] | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Floats:
    """An N x dims layout. `axes` are two labels or expressions. The other keywords are `UmapSettings`' fields."""
    require_choice("method", method, METHODS)
    require_number("dims", dims, 2, 3 if axes is None else 2, whole=True)
    chosen = UmapSettings(**settings)
    if axes is not None:
        return word_axes(space, axes).layout(space)
    if method == "pca":
        return pca(space, dims, unit_length=chosen.metric == "cosine")
    return umap(space, chosen, dims, progress=progress).points


def place(space: Space, points: ArrayLike, query: str | ArrayLike) -> Floats:
    """Where a label, an expression or a vector falls in a layout, without a new fit."""
    layout, neighbours = checked_layout(space, points), space.neighbours(query, CONSULTED, exclude_inputs=False)
    if not neighbours:
        raise InputError("Every row is zero, NaN or infinite, so there is nothing to place the query beside.")
    return landing(layout, neighbours).astype(np.float32)


def neighbours_kept(space: Space, points: ArrayLike, *, metric: str = "cosine", by_row: bool = False) -> Any:
    """The share of a row's 15 nearest rows that are among its 15 nearest in a layout: the mean, or every row's."""
    from explorer.projection import fidelity

    require_choice("metric", metric, METRICS)
    layout = checked_layout(space, points)
    if by_row:
        return fidelity.kept_by_row(space, layout, metric=metric)
    share = fidelity.kept_share(space, layout, fidelity.sampled_truth(space, metric))
    return float("nan") if share is None else share


def checked_layout(space: Space, points: ArrayLike, dims: tuple[int, ...] = (2, 3)) -> Array:
    layout = np.asarray(points)
    shapes = [(len(space), each) for each in dims]
    if layout.shape not in shapes or layout.dtype.kind not in "fiu" or not np.isfinite(layout).all():
        raise InputError(f"points must be a layout of this space: {len(space):,} x {dims[0]} finite numbers.")
    return layout
