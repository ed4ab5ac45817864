"""A layout that is ready to draw, and the jobs that make one."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.analysis.regions import Regions, find_regions
from explorer.arrays import Array, Floats
from explorer.drawing.viewport import map_frame, map_points
from explorer.progress import Progress, Status, silent
from explorer.projection.linear import Axes, word_axes
from explorer.projection.nonlinear import JUDGED, cached_umap
from explorer.projection.pca import pca, principal_axes
from explorer.projection.settings import UmapSettings
from explorer.space import Space

UMAP, PCA, UMAP_3D, PCA_3D, WORDS = "umap", "pca", "umap-3d", "pca-3d", "words"
PROJECTIONS = {UMAP: "UMAP", PCA: "PCA", UMAP_3D: "UMAP in 3-D", PCA_3D: "PCA in 3-D", WORDS: "Axes of words"}


@dataclass(eq=False)
class Chart:
    # Within -1 to 1, in two or three dimensions.
    points: Floats
    # Where the layout's own origin lies, and how long its unit is.
    origin: Array
    scale: float
    regions: Regions | None = None
    axes: Axes | None = None
    metric: str = "cosine"
    # For a UMAP that was made here.
    settings: UmapSettings | None = None
    horizons: Array | None = None
    # The neighbours kept, once they are measured.
    kept: float | None = None
    kept_by_row: Floats | None = None

    @property
    def is_solid(self) -> bool:
        return self.points.shape[1] == 3

    def is_worth_judging(self, space: Space) -> bool:
        """Not if it is exact, or has so few rows that nearly all are each other's neighbours."""
        return space.dims > self.points.shape[1] and len(space) > 2 * JUDGED

    def place(self, vector: Floats) -> Array | None:
        """Exact, and so only for a layout with axes."""
        return self.origin + self.scale * self.axes.place(vector) if self.axes else None


def chart_of(layout: Array, *, axes: Axes | None = None, metric: str = "cosine") -> Chart:
    middle, scale = map_frame(layout)
    return Chart(map_points(layout), -middle * scale, scale, axes=axes, metric=metric)


def with_regions(space: Space, chart: Chart) -> Chart:
    chart.regions = find_regions(space, chart.points)
    return chart


def pca_chart(space: Space, dims: int = 2, metric: str = "cosine", *, progress: Progress = silent) -> Chart:
    if space.dims <= dims:
        return chart_of(pca(space, dims), metric="euclidean")
    axes = principal_axes(space, dims, unit_length=metric == "cosine")
    return chart_of(axes.layout(space), axes=axes, metric=metric)


def word_chart(space: Space, expressions: Sequence[str], *, progress: Progress = silent) -> Chart:
    axes = word_axes(space, expressions)
    return chart_of(axes.layout(space), axes=axes)


def umap_chart(space: Space, settings: UmapSettings, dims: int = 2, *, progress: Progress = silent) -> Chart:
    points, horizons = cached_umap(space, settings, dims, progress=progress)
    chart = chart_of(points, metric=settings.metric)
    chart.settings, chart.horizons = settings, horizons
    progress(Status("Finding the regions", 1.0))
    return with_regions(space, chart) if dims == 2 else chart
