"""Everything that one drawing of the map shows, for the window and for a figure alike."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.arrays import Array, Floats, frozen
from explorer.charting.chart import Chart
from explorer.charting.paint import Districts, Paint
from explorer.charting.style import REGIONS
from explorer.drawing.cloud import FLAT, Cloud, Tiles
from explorer.drawing.inks import DIM
from explorer.gui.map.marks import Marks, marks_of
from explorer.gui.map.palette import channels, palette
from explorer.gui.map.routes import Routes
from explorer.gui.theme import Theme
from explorer.gui.thumbnails import Photos
from explorer.labels import Labels
from explorer.projection.landing import landing
from explorer.search.finding import Finding
lazy from explorer.drawing.relief import relief
lazy from explorer.drawing.tiles import one_tile
lazy from explorer.drawing.turning import rotation, seen

# The strength of the dots' colours behind a finding.
FADED = 0.62
# With more rows the dots are too small for their size to show depth.
MOST_ROWS_WITH_DEPTH = 200_000


class Pose(NamedTuple):
    """Where every row is drawn."""

    points: Floats
    tiles: Tiles
    # For a 3-D chart: how it is turned, and each dot's size.
    turn: Floats | None = None
    depths: Array | None = None
    # Between two charts, nothing that belongs to one of them is drawn.
    is_gliding: bool = False


class Guide(NamedTuple):
    """An axis: a line through a point, with words at its ends."""

    through: Array
    direction: Array
    ends: tuple[str, str]
    is_endless: bool


@dataclass(frozen=True, eq=False)
class Picture:
    points: Floats
    cloud: Cloud
    labels: Labels
    marks: Marks
    guides: list[Guide]
    # Present if their names are shown, with whether each has a row that is not dimmed.
    districts: Districts | None
    lit_regions: Array | None
    shows_labels: bool
    colours_regions: bool
    theme: Theme
    # By row, as `inks` describes.
    looks: Array
    photos: Photos | None
    routes: Routes | None = None


def pose_of(chart: Chart, turn: tuple[float, float]) -> Pose:
    if not chart.is_solid:
        return Pose(chart.points, one_tile(chart.points))
    matrix = rotation(*turn)
    points, depths = seen(chart.points, matrix)
    return Pose(points, one_tile(points), matrix, depths if len(points) <= MOST_ROWS_WITH_DEPTH else None)


class Ground:
    """Remembers the last relief. A change of space asks for the same one again as its tiles and its paint arrive."""

    def __init__(self) -> None:
        self._last: tuple[Floats, Array, Theme, Array] | None = None

    def under(self, points: Floats, looks: Array, theme: Theme) -> Array:
        last = self._last
        if not (last and last[0] is points and last[2] is theme and np.array_equal(last[1], looks)):
            last = self._last = points, looks, theme, relief(points, looks, palette(theme))
        return last[3]


def cloud_of(
    pose: Pose, paint: Paint, selection: Array | None, theme: Theme, ground: Ground
) -> tuple[Cloud, Array | None]:
    """The dots, and which regions have any that are not dimmed."""
    looks, is_sized = paint.looks, paint.style.size in paint.attributes
    if pose.depths is not None and not is_sized:
        looks, is_sized = looks | pose.depths.astype(np.uint16) << 8, True
    if selection is not None:
        looks, chosen = looks | DIM, looks[selection]
        looks[selection] = chosen
    is_still = pose.turn is None and not pose.is_gliding
    has_relief = is_still and "relief" not in paint.style.hidden_layers
    shading = ground.under(pose.points, looks, theme) if has_relief else FLAT
    lit = None
    if is_still and (selection is not None or paint.passing is not None):
        regions = paint.districts.regions
        counts = regions.sizes_among(looks.astype(np.uint8) != DIM)
        lit = counts > 0.15 * np.array([region.size for region in regions.all])
    ordered = frozen(looks.take(pose.tiles.rows) if pose.tiles.side > 1 else looks.view())
    return Cloud(pose.tiles, ordered, palette(theme), tuple(channels(theme.canvas)[0]), shading, is_sized), lit


def picture_of(
    labels: Labels,
    chart: Chart,
    pose: Pose,
    paint: Paint,
    dots: tuple[Cloud, Array | None],
    finding: Finding | None,
    theme: Theme,
    photos: Photos | None,
) -> Picture:
    (cloud, lit), hidden = dots, paint.style.hidden_layers
    marks = marks_of(finding, pose.points, _landing(finding, chart, pose), theme)
    is_named = paint.districts.regions is chart.regions and "names" not in hidden and not pose.is_gliding
    return Picture(
        pose.points,
        cloud._replace(palette=palette(theme, FADED)) if finding else cloud,
        labels,
        marks,
        [] if pose.is_gliding else _guides(chart, pose),
        paint.districts if is_named else None,
        lit,
        "labels" not in hidden and not pose.is_gliding,
        paint.style.colour == REGIONS,
        theme,
        paint.looks,
        photos,
    )


def _landing(finding: Finding | None, chart: Chart, pose: Pose) -> Array | None:
    if finding is None or finding.point is None or not finding.around:
        return None
    exact = None if pose.is_gliding else chart.place(finding.point)
    if exact is None:
        return landing(pose.points, finding.around)
    return exact if pose.turn is None else pose.turn[:2] @ exact


def _guides(chart: Chart, pose: Pose) -> list[Guide]:
    flatten = np.eye(2) if pose.turn is None else pose.turn[:2]
    ends = chart.axes.ends if chart.axes else [("", "")] * 3 * chart.is_solid
    return [Guide(flatten @ chart.origin, flatten[:, axis], each, not chart.is_solid) for axis, each in enumerate(ends)]
