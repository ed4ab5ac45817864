"""A space with all that the window needs to draw it, and the jobs that make one."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

import numpy as np

from explorer.analysis.groups import groups
from explorer.arrays import Array
from explorer.charting.chart import PCA, UMAP, Chart, chart_of, pca_chart, with_regions
from explorer.drawing.inks import HUES
from explorer.errors import BenchmarkError, EventLogError, counted, quoted, visible
from explorer.formats import load
from explorer.formats.join import NUMBERED_NOTE, Rows, joined
from explorer.formats.loading import read_space
from explorer.formats.reading import Reading
from explorer.formats.request import Request
from explorer.progress import Progress, Status, silent
from explorer.projection.settings import UmapSettings
from explorer.space import Space
from explorer.study import Layout
lazy from explorer.formats.benchmarks import benchmark_kind
lazy from explorer.formats.events.opening import is_log

LARGE_VALUES = 30_000_000


@dataclass(frozen=True)
class Scene:
    space: Space
    notes: list[str]
    # The layouts that are ready at once: PCA, and UMAP if the space came with it.
    charts: dict[str, Chart]
    # Made ahead for a space so large that colouring by them would otherwise lag.
    groups: Array | None = None
    # For a word in context, the scene of each of the model's layers.
    layers: tuple[Scene, ...] = ()
    # Whether a note says that the file could be read in another way.
    has_alternatives: bool = False


def scene_of(space: Space, *, progress: Progress = silent) -> Scene:
    progress(Status("Drawing a first view"))
    charts = {PCA: pca_chart(space)}
    if layout := space.study.layouts.get(UMAP):
        is_euclidean = layout.settings.get("metric") == "euclidean"
        charts[UMAP] = chart_of(layout.points, metric="euclidean" if is_euclidean else "cosine")
    with_regions(space, charts.get(UMAP) or charts[PCA])
    return Scene(space, space.notes, charts, groups(space, HUES) if space.vectors.size > LARGE_VALUES else None)


def sample_scene(*, progress: Progress = silent) -> Scene:
    with as_file(files("explorer.resources") / "samples" / "wikipedia.npy") as path:
        space, layout = load(path), Layout(np.load(path.with_suffix(".layout.npy")), asdict(UmapSettings()))
    return scene_of(space.with_study(space.study.with_layout(UMAP, layout)))


def shop_scene(*, progress: Progress = silent) -> Scene:
    with as_file(files("explorer.resources") / "samples" / "shop.explorer") as path:
        return scene_of(load(path))


def layer_scenes(spaces: list[Space]) -> list[Scene]:
    """Each PCA is mirrored where that brings it closer to the last, so that points stay put from layer to layer."""
    charts = [pca_chart(space) for space in spaces]
    for at, space in enumerate(spaces[1:], 1):
        if axes := charts[at].axes:
            before, now = (chart.points - chart.points.mean(axis=0) for chart in charts[at - 1 : at + 1])
            signs = np.where((before * now).sum(axis=0) < 0, -1, 1).astype(np.float32)
            axes = replace(axes, directions=axes.directions * signs[:, np.newaxis])
            charts[at] = chart_of(axes.layout(space), axes=axes)
    return [
        Scene(space, space.notes, {PCA: with_regions(space, chart)})
        for space, chart in zip(spaces, charts, strict=True)
    ]


def isolated_scene(space: Space, rows: Array, *, progress: Progress) -> Scene:
    part = space.take(rows)
    return scene_of(part.with_study(replace(part.study, layouts={})), progress=progress)


def file_scene(
    request: Request, *, may_be_metadata: bool = False, is_dropped: bool = False, progress: Progress
) -> Scene:
    if is_dropped and is_log(request.path):
        raise EventLogError(f"{visible(request.path.name)} is an event log. Train on it to make vectors.")
    if is_dropped and (kind := benchmark_kind(request.path)):
        raise BenchmarkError(kind)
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


def made_scene(make: Callable[..., Space], *, progress: Progress, **options: Any) -> Scene:
    """For any job that makes a space."""
    return scene_of(make(progress=progress, **options), progress=progress)


def derived_scene(make: Callable[..., Any], *, progress: Progress) -> tuple[Scene, Any]:
    """For a job that gives a space, or a space and a finding about it."""
    made = make(progress=progress)
    space, finding = made if isinstance(made, tuple) else (made, None)
    return scene_of(space, progress=progress), finding


def viewed_scene(space: Space, vectors: str, *, progress: Progress) -> Scene:
    return scene_of(space.viewing(vectors), progress=progress)
