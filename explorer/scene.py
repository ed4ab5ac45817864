"""A space with all that the window needs to draw it, and the jobs that make one."""

from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

import numpy as np

from explorer.analysis.groups import groups
from explorer.arrays import Array, Floats, frozen
from explorer.drawing.viewport import map_points
from explorer.formats import load
from explorer.progress import Progress, Status, silent
from explorer.projection import cached_umap_layout
from explorer.projection.pca import pca
from explorer.projection.settings import UmapSettings
from explorer.space import Space

GROUPS = 9
# Colour 0 is for rows that have no value; a scale runs from 1 to SHADES.
SHADES = 255


@dataclass(frozen=True)
class Scene:
    space: Space
    notes: list[str]
    pca: Floats
    # For each way to colour the map, every row's place in a palette.
    colours: dict[str, Array]
    ready_umap: Floats | None = None


def scene_of(space: Space, ready_umap: Floats | None = None, *, progress: Progress = silent) -> Scene:
    progress(Status("Drawing a first view"))
    colours = {
        "groups": groups(space, GROUPS) + 1,
        "order": _shades(np.sqrt(np.arange(len(space), dtype=np.float32))),
        "length": _shades(space.norms),
        "none": np.ones(len(space)),
    }
    colours = {name: frozen(values.astype(np.uint8)) for name, values in colours.items()}
    return Scene(space, space.notes, map_points(pca(space)), colours, ready_umap)


def sample_scene(*, progress: Progress = silent) -> Scene:
    with as_file(files("explorer.resources") / "samples" / "wikipedia.npy") as path:
        return scene_of(load(path), map_points(np.load(path.with_suffix(".layout.npy"))))


def file_scene(path: Path, *, progress: Progress, **options: Any) -> Scene:
    return scene_of(load(path, progress=progress, **options), progress=progress)


def trained_scene(path: Path, *, progress: Progress, **settings: Any) -> Scene:
    from explorer.training.trainer import train

    return scene_of(train(path, progress=progress, **settings), progress=progress)


def umap_points(space: Space, settings: UmapSettings, *, progress: Progress) -> Floats:
    return map_points(cached_umap_layout(space, settings, progress=progress))


def _shades(values: Floats) -> Array:
    """A scale over all but the extreme values, so that one outlier does not take the whole range."""
    known = ~np.isnan(values)
    low, high = np.percentile(values[known], (1, 99)) if known.any() else (0, 0)
    # Unit vectors differ in length only by rounding, which is not worth a colour.
    shares = np.clip((values - low) / (high - low), 0, 1) if high - low > 1e-3 * high else 0.5
    return np.where(known, 1 + shares * (SHADES - 1), 0)
