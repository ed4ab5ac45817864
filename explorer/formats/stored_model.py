"""A trained space's model in a project file. A table that the space shows is not stored twice."""

from collections.abc import Callable
from typing import Any

import numpy as np

from explorer.arrays import Array, frozen
from explorer.model import METHODS, OBJECTIVES, VIEWS, Model, loss_of

ARRAYS = ("counts", "W", "C", "biases", "pairs", "pair_counts")


def described(model: Model) -> tuple[dict[str, Any], dict[str, Array]]:
    """The manifest's entry, and the arrays by the names of their members."""
    files = {name: f"model/{name}.npy" for name in ARRAYS if name != model.view and getattr(model, name) is not None}
    entry = {"method": model.method, "loss": model.loss, "view": model.view, "files": files}
    return entry, {file: getattr(model, name) for name, file in files.items()}


def read(entry: Any, vectors: Array, array_in: Callable[[str], Array]) -> Model:
    """Raises ValueError or TypeError unless the parts fit, since kernels index them without checking."""
    arrays = {name: frozen(array_in(file)) for name, file in entry["files"].items()}
    shown = {} if entry["view"] == "sum" else {entry["view"]: vectors}
    model = Model(entry["method"], entry["loss"], entry["view"], **arrays, **shown)
    size, dims = vectors.shape
    wanted = {
        "counts": ((size,), "i"),
        "W": ((size, dims), "f"),
        "C": ((size - (model.loss == "hierarchical"), dims), "f"),
    }
    if model.method == "glove":
        kept = len(arrays["pairs"])
        wanted |= {"biases": ((size, 2), "f"), "pairs": ((kept, 2), "u"), "pair_counts": ((kept,), "f")}
    if (
        {name: (array.shape, array.dtype.kind) for name, array in (arrays | shown).items()} != wanted
        or model.method not in METHODS
        or model.view not in VIEWS
        or model.loss not in {loss_of(model.method, objective) for objective in OBJECTIVES}
        or size < 2
        or not 0 < model.counts[-1] <= model.counts.sum(dtype=float) < 2**62
        or (np.diff(model.counts) > 0).any()
        or (model.method == "glove" and (arrays["pairs"].max() >= size or not arrays["pair_counts"].min() > 0))
    ):
        raise ValueError
    return model
