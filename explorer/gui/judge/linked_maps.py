"""Two maps of one layout that pan, zoom and mark a label together."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.arrays import frozen
from explorer.charting.attributes import scale
from explorer.charting.style import Condition
from explorer.drawing.cloud import Cloud
from explorer.drawing.viewport import Viewport, overview
from explorer.gui.map.keys import Histogram
from explorer.gui.map.marks import Marks
from explorer.gui.map.painting import MapPainter, draw_hover
from explorer.gui.map.palette import channels, palette
from explorer.gui.map.picture import Picture
from explorer.gui.state import State
from explorer.gui.widgets import ElidedLabel, column, explained, framed, row
from explorer.judging.comparison import Comparison
lazy from explorer.drawing.picking import nearest_point
lazy from explorer.drawing.tiles import tiled

PICK_PIXELS = 9
TIP = "Both spaces are aligned and laid out together. Drag, scroll, and double-click to show everything."


class LinkedMaps(QWidget):
    chosen = Signal(int)

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.comparison: Comparison | None = None
        # The middle of the view and its zoom, or None for everything.
        self.place: tuple[float, float, float] | None = None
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
            self.comparison, self.place, self.hovered = comparison, None, None
            self._tiles = [tiled(points) for points in comparison.points]
        self._key.show_attribute(overlap, Condition(), None)
        looks, lists = overlap.colours().astype(np.uint16), [each[chosen].tolist() for each in comparison.neighbours]
        for side, (points, tiles) in enumerate(zip(comparison.points, self._tiles, strict=True)):
            colours = {chosen: theme.text} | {
                each: theme.accent if each in lists[1 - side] else theme.warning for each in lists[side]
            }
            marks = Marks(colours, frozenset([chosen]), points[chosen], dict.fromkeys(lists[side], False))
            cloud = Cloud(tiles, frozen(looks[tiles.rows]), palette(theme), tuple(channels(theme.canvas)[0]))
            self.maps[side].picture = Picture(
                points,
                cloud,
                comparison.labels.names,
                marks,
                [],
                None,
                None,
                self.place is not None,
                False,
                theme,
                looks,
                None,
            )
            self._titles[side].setText(comparison.names[side])
        self._chosen = chosen
        self.update()

    def look(self, place: tuple[float, float, float] | None) -> None:
        """Other labels appear once the view is zoomed."""
        was_whole, self.place = self.place is None, place
        if self.comparison and was_whole != (place is None):
            self.show_comparison(self.comparison, self._chosen)
        self.update()

    def viewport(self, width: int, height: int) -> Viewport:
        assert self.comparison
        if self.place is None:
            return overview(np.vstack(self.comparison.points or ()), width, height)
        x, y, zoom = self.place
        return Viewport(x - width / 2 / zoom, y + height / 2 / zoom, zoom, width, height)


class _Map(QWidget):
    def __init__(self, both: LinkedMaps) -> None:
        super().__init__()
        self._both, self._painter = both, MapPainter()
        self.picture: Picture | None = None
        self._pressed: tuple[QPointF, Viewport] | None = None
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def view(self) -> Viewport:
        return self._both.viewport(self.width(), self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture and (comparison := self._both.comparison):
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._painter.paint(painter, self.picture, view := self.view, [])
                if (at := self._both.hovered) is not None:
                    draw_hover(
                        painter,
                        self.picture,
                        view,
                        at,
                        self.picture.labels[at],
                        f"Overlap {comparison.overlaps[at]:.0%}",
                    )

    def wheelEvent(self, event: QWheelEvent) -> None:
        view = self.view
        zoom = min(max(view.scale * 1.3 ** (event.angleDelta().y() / 120), 40), 1e5)
        self._hold(_on_map(view, event.position()), event.position(), zoom)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position(), self.view

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() and self._pressed:
            start, view = self._pressed
            if (event.position() - start).manhattanLength() > 3:
                self._hold(_on_map(view, start), event.position(), view.scale)
        else:
            self._hover(self._label_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = self._pressed and (event.position() - self._pressed[0]).manhattanLength() <= 3
        if is_click and (at := self._label_at(event.position())) is not None:
            self._both.chosen.emit(at)
        self._pressed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._both.look(None)

    def leaveEvent(self, event: Any) -> None:
        self._hover(None)

    def _hover(self, at: int | None) -> None:
        if at != self._both.hovered:
            self._both.hovered = at
            self._both.update()

    def _hold(self, point: tuple[float, float], pixel: QPointF, zoom: float) -> None:
        """Puts a point of the map under a pixel."""
        offset = (pixel - QRectF(self.rect()).center()) / zoom
        self._both.look((point[0] - offset.x(), point[1] + offset.y(), zoom))

    def _label_at(self, position: QPointF) -> int | None:
        if self.picture is None:
            return None
        view, cloud = self.view, self.picture.cloud
        at = nearest_point(cloud.tiles, cloud.looks, *_on_map(view, position), PICK_PIXELS / view.scale)
        named = (each for each, box in self._painter.names.boxes.items() if box.contains(position))
        return next(named, None if at < 0 else int(at))


def _on_map(view: Viewport, pixel: QPointF) -> tuple[float, float]:
    return view.left + pixel.x() / view.scale, view.top - pixel.y() / view.scale
