"""A space with all that the window needs to draw it, and the jobs that make one."""

from dataclasses import dataclass, replace
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

import numpy as np

from explorer.analysis.groups import groups
from explorer.arrays import Array, Floats, frozen
from explorer.drawing.viewport import map_points
from explorer.errors import counted, quoted, visible
from explorer.formats import load
from explorer.formats.join import NUMBERED_NOTE, Rows, joined
from explorer.formats.loading import read_space
from explorer.formats.reading import Reading
from explorer.formats.request import Request
from explorer.progress import Progress, Status, silent
from explorer.projection.nonlinear import cached_umap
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
    # Whether a note says that the file could be read in another way.
    has_alternatives: bool = False


def scene_of(space: Space, *, progress: Progress = silent) -> Scene:
    progress(Status("Drawing a first view"))
    layout = space.study.layouts.get("umap")
    colours = {
        "groups": groups(space, GROUPS) + 1,
        "order": _shades(np.sqrt(np.arange(len(space), dtype=np.float32))),
        "length": _shades(space.norms),
        "none": np.ones(len(space)),
    }
    colours = {name: frozen(values.astype(np.uint8)) for name, values in colours.items()}
    return Scene(space, space.notes, map_points(pca(space)), colours, layout and map_points(layout.points))


def sample_scene(*, progress: Progress = silent) -> Scene:
    with as_file(files("explorer.resources") / "samples" / "wikipedia.npy") as path:
        return replace(scene_of(load(path)), ready_umap=map_points(np.load(path.with_suffix(".layout.npy"))))


def file_scene(request: Request, *, may_be_metadata: bool = False, progress: Progress) -> Scene:
    reading = Reading(request.options, progress, can_ask=True, may_be_metadata=may_be_metadata)
    scene = scene_of(read_space(request.path, request.metadata, reading), progress=progress)
    return replace(scene, has_alternatives=bool(reading.alternatives))


def joined_rows(rows: Rows, path: Path, *, progress: Progress) -> tuple[Rows, list[str]]:
    """The first half of a join, which reads a user's file and so belongs in a worker."""
    reading = Reading(progress=progress)
    result = joined(rows, path, reading)
    names = result.metadata.column_names[rows.metadata.num_columns :]
    gains = ["labels"] if rows.labels is None and result.labels is not None else []
    gains += [f"{counted(len(names), 'column')} ({', '.join(map(quoted, names[:8]))})"] if names else []
    return result, [f"Took {' and '.join(gains) or 'nothing new'} from {visible(path.name)}.", *reading.notes]


def joined_scene(scene: Scene, rows: Rows, path: Path, notes: list[str], *, progress: Progress) -> Scene:
    earlier = [note for note in scene.space.source_notes if rows.labels is None or not note.startswith(NUMBERED_NOTE)]
    space = scene.space.relabelled(rows.labels, rows.metadata, earlier + notes)
    space = space.with_study(space.study.after("join", file=path.name))
    return replace(scene, space=space, notes=space.notes)


def trained_scene(path: Path, *, progress: Progress, **settings: Any) -> Scene:
    from explorer.training.trainer import train

    return scene_of(train(path, progress=progress, **settings), progress=progress)


def viewed_scene(space: Space, vectors: str, *, progress: Progress) -> Scene:
    return scene_of(space.viewing(vectors), progress=progress)


def umap_points(space: Space, settings: UmapSettings, *, progress: Progress) -> Floats:
    return map_points(cached_umap(space, settings, progress=progress).points)


def _shades(values: Floats) -> Array:
    """A scale over all but the extreme values, so that one outlier does not take the whole range."""
    known = ~np.isnan(values)
    low, high = np.percentile(values[known], (1, 99)) if known.any() else (0, 0)
    # Unit vectors differ in length only by rounding, which is not worth a colour.
    shares = np.clip((values - low) / (high - low), 0, 1) if high - low > 1e-3 * high else 0.5
    return np.where(known, 1 + shares * (SHADES - 1), 0)
