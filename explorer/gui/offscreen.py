"""Draws the map into a file without a window or a display."""

import os
from pathlib import Path

from numpy.typing import ArrayLike

from explorer.charting.chart import Chart, chart_of, with_regions
from explorer.charting.paint import Stylist, key_named
from explorer.charting.style import KEPT, NONE, REGIONS, Style
from explorer.drawing.tiles import tiled
from explorer.drawing.viewport import overview
from explorer.errors import require_choice, require_number
from explorer.gui.application import application
from explorer.gui.map.figure import figure_of, require_figure_path, write_figure
from explorer.gui.map.picture import Ground, cloud_of, picture_of, pose_of
from explorer.gui.open_space import FIRST_TURN
from explorer.gui.theme import DARK, LIGHT
from explorer.gui.thumbnails import photos_of
from explorer.projection import checked_layout, fidelity, project
from explorer.space import Space

THEMES = {"light": LIGHT, "dark": DARK}
WIDTH, HEIGHT = 1200, 900


def draw(
    space: Space,
    path: str | os.PathLike[str],
    points: ArrayLike | None = None,
    *,
    colour: str = REGIONS,
    size: str = NONE,
    theme: str = "light",
    width: int = WIDTH,
    height: int = HEIGHT,
) -> None:
    """Writes a .png or .svg map of a layout, by default UMAP's. `colour` and `size` name a column or an attribute."""
    drawing = Drawing(space, Path(path).expanduser(), colour, size, theme, width, height)
    layout = project(space) if points is None else checked_layout(space, points)
    drawing.write(chart_of(layout), "UMAP" if points is None and space.dims > 2 else "")


class Drawing:
    """Checks its arguments when it is made, before any long layout."""

    def __init__(self, space: Space, path: Path, colour: str, size: str, theme: str, width: int, height: int) -> None:
        require_figure_path(path)
        require_choice("theme", theme, tuple(THEMES))
        require_number("width", width, 200, 4000, whole=True)
        require_number("height", height, 200, 4000, whole=True)
        self._space, self._path, self._theme, self._shape = space, path, THEMES[theme], (int(width), int(height))
        self._style = Style(key_named(space, colour), key_named(space, size))

    def write(self, chart: Chart, projection: str) -> None:
        space = self._space
        application(needs_display=False)
        pose = pose_of(chart, FIRST_TURN)
        pose = pose._replace(tiles=tiled(pose.points))
        regions = chart.regions or with_regions(space, chart_of(pose.points) if chart.is_solid else chart).regions
        assert regions
        if chart.is_worth_judging(space):
            chart.kept = fidelity.kept_share(space, chart.points, fidelity.sampled_truth(space, chart.metric))
        if KEPT in self._style.keys:
            chart.kept_by_row = fidelity.kept_by_row(space, chart.points, chart.horizons, chart.metric)
        paint = Stylist(space).paint(self._style, chart, regions)
        dots = cloud_of(pose, paint, None, self._theme, Ground())
        picture = picture_of(space.labels.names, chart, pose, paint, dots, None, self._theme, photos_of(space))
        write_figure(figure_of(picture, overview(pose.points, *self._shape), chart, paint, projection), self._path)
