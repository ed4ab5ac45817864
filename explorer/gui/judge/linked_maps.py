"""Two maps of one layout that pan, zoom and mark a label together."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from explorer.arrays import frozen
from explorer.charting.attributes import scale
from explorer.charting.style import Condition
from explorer.drawing.cloud import Cloud
from explorer.drawing.viewport import CLOSEST_OVERVIEW
from explorer.gui.map.camera import Camera
from explorer.gui.map.keys import Histogram
from explorer.gui.map.marks import Marks
from explorer.gui.map.painting import draw_hover
from explorer.gui.map.palette import channels, palette
from explorer.gui.map.picture import Picture
from explorer.gui.map.surface import Surface
from explorer.gui.state import State
from explorer.gui.widgets import ElidedLabel, column, explained, framed, row
from explorer.judging.comparison import Comparison
lazy from explorer.drawing.tiles import tiled

TIP = "Both spaces are aligned and laid out together. Drag, scroll, and double-click to show everything."


class LinkedMaps(QWidget):
    chosen = Signal(int)

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.comparison: Comparison | None = None
        self.camera = Camera(self)
        self.hovered: int | None = None
        self.maps = [explained(_Map(self), TIP) for _ in range(2)]
        self._titles = [ElidedLabel(role="strong") for _ in range(2)]
        self._key = Histogram(state)
        self._key.setEnabled(False)
        frames = [framed(column(each, margin=3), "chart") for each in self.maps]
        sides = row(
            *(column(title, frame, spacing=4, grow=frame) for title, frame in zip(self._titles, frames, strict=True))
        )
        caption = ElidedLabel("Each label's colour is its neighbour overlap:", "muted")
        self.setLayout(column(sides, row(caption, self._key), spacing=4, grow=sides))

    def show_comparison(self, comparison: Comparison, chosen: int) -> None:
        assert comparison.points
        theme, overlap = self._state.theme, scale("Neighbour overlap", comparison.overlaps, (0, 1))
        if comparison is not self.comparison:
            self.comparison, self.hovered = comparison, None
            self.show_everything(fly=False)
            self._tiles = [tiled(points) for points in comparison.points]
        self._key.show_attribute(overlap, Condition(), None)
        looks, lists = overlap.colours().astype(np.uint16), [each[chosen].tolist() for each in comparison.neighbours]
        for side, (points, tiles) in enumerate(zip(comparison.points, self._tiles, strict=True)):
            colours = {chosen: theme.text} | {
                each: theme.accent if each in lists[1 - side] else theme.warning for each in lists[side]
            }
            marks = Marks(colours, frozenset([chosen]), points[chosen], dict.fromkeys(lists[side], False))
            cloud = Cloud(tiles, frozen(looks[tiles.rows]), palette(theme), tuple(channels(theme.canvas)[0]))
            names = comparison.labels.names
            picture = Picture(points, cloud, names, marks, [], None, None, False, False, theme, looks, None)
            self.maps[side].pictures = picture, replace(picture, shows_labels=True)
            self._titles[side].setText(comparison.names[side])
        self.update()

    def show_everything(self, *, fly: bool = True) -> None:
        if self.comparison and self.comparison.points:
            self.camera.frame(np.vstack(self.comparison.points), closest=CLOSEST_OVERVIEW, fly=fly, overview=True)

    def hover(self, at: int | None) -> None:
        if at != self.hovered:
            self.hovered = at
            self.update()


class _Map(Surface):
    def __init__(self, both: LinkedMaps) -> None:
        super().__init__(both.camera)
        self._both = both
        # For the overview, and with the other labels too for when it is zoomed.
        self.pictures: tuple[Picture, ...] = ()

    @property
    def picture(self) -> Picture | None:
        return self.pictures[self.camera.place is not None] if self.pictures else None

    def paint_map(self, painter: QPainter) -> None:
        if (picture := self.picture) and (comparison := self._both.comparison):
            self.map_painter.paint(painter, picture, view := self.camera.viewport, [])
            if (at := self._both.hovered) is not None:
                draw_hover(painter, picture, view, at, picture.labels[at], f"Overlap {comparison.overlaps[at]:.0%}")

    def click(self, position: QPointF, button: Qt.MouseButton) -> None:
        if (at := self.row_at(position)) is not None:
            self._both.chosen.emit(at)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._both.hover(None if event.buttons() else self.row_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._both.show_everything()

    def leaveEvent(self, event: QEvent) -> None:
        self._both.hover(None)
