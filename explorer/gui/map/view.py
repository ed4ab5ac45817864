"""The map: shows the stage's picture through the camera, and turns the mouse and keys into questions."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from explorer.arrays import Array, Floats, evenly_spaced
from explorer.charting.paint import full_text
from explorer.drawing.viewport import CLOSEST_OVERVIEW
from explorer.gui.map.camera import Camera
from explorer.gui.map.lasso import Lasso
from explorer.gui.map.painting import MapPainter, draw_hover
from explorer.gui.map.picture import Picture
from explorer.gui.map.stage import Stage
from explorer.gui.plots import PixelItem, pass_drops_on
from explorer.gui.questions import Questions
lazy from explorer.drawing.picking import nearest_point

PICK_PIXELS = 9
RADIANS_A_PIXEL = 0.006
PAN_KEYS = {Qt.Key.Key_Left: (-80, 0), Qt.Key.Key_Right: (80, 0), Qt.Key.Key_Up: (0, 80), Qt.Key.Key_Down: (0, -80)}
ZOOM_KEYS = {Qt.Key.Key_Plus: 2, Qt.Key.Key_Equal: 2, Qt.Key.Key_Minus: 0.5}


class _Canvas(PixelItem):
    def paint_pixels(self, painter: QPainter, to_pixels: Any) -> None:
        self.getViewWidget().paint_map(painter)


class MapView(pg.GraphicsView):
    def __init__(self, questions: Questions) -> None:
        super().__init__(background=questions.state.theme.canvas)
        self._questions, self._state = questions, questions.state
        self.camera: Camera = Camera()
        self.setCentralItem(self.camera)
        self.stage: Stage = Stage(self._state, self)
        self._painter, self._canvas = MapPainter(), _Canvas()
        self.names = self._painter.names
        self.lasso: Lasso = Lasso(self, self._state)
        for depth, item in enumerate((self._canvas, self.lasso.outline)):
            item.setZValue(depth)
            self.camera.addItem(item, ignoreBounds=True)
        self.setAccessibleName("Map")
        pass_drops_on(self)

        self._pressed_at: QPointF | None = None
        self._turned_from: QPointF | None = None
        self.stage.picture_changed.connect(self._redraw)
        self.stage.space_shown.connect(self._restore_camera)
        self.stage.glide_started.connect(lambda: self._reveal() if self._state.focus else self.show_everything())
        self._state.focus_changed.connect(lambda reveal: self._reveal() if reveal else None)
        self._state.rows_wanted.connect(self.show_rows)
        self._state.thumbnails.arrived.connect(self._redraw)
        self._state.hover_changed.connect(self._redraw)
        self._state.theme_changed.connect(lambda: self.setBackground(self._state.theme.canvas))
        self.camera.sigRangeChanged.connect(self._remember_camera)
        self.camera.sigRangeChangedManually.connect(self._remember_camera)

    @property
    def picture(self) -> Picture | None:
        return self.stage.picture

    @property
    def points(self) -> Floats | None:
        """Where each row is drawn now."""
        return self.stage.pose.points if self.stage.pose else None

    @property
    def is_still(self) -> bool:
        return not self.stage.is_gliding and self.camera.flight.state() == QVariantAnimation.State.Stopped

    def show_everything(self, *, fly: bool = True) -> None:
        if self.stage.target:
            # A 3-D chart has room to turn.
            points = np.array([(-0.95, -0.95), (0.95, 0.95)]) if self._is_solid else self.stage.target.points
            self.camera.frame(points, closest=CLOSEST_OVERVIEW, fly=fly, overview=True)

    def show_rows(self, rows: Array) -> None:
        """All but the few that stray furthest."""
        if self.stage.target and len(rows):
            places = self.stage.target.points[evenly_spaced(rows, 20_000)]
            self._frame(np.quantile(places, (0.005, 0.995), axis=0, method="nearest"), 1.15)

    def paint_map(self, painter: QPainter) -> None:
        if (picture := self.picture) is None:
            return
        # Labels keep out from under the cards that float over the map.
        cards: list[QWidget] = self.findChildren(QFrame, options=Qt.FindChildOption.FindDirectChildrenOnly)
        view = self.camera.viewport
        self._painter.paint(painter, picture, view, [QRectF(card.geometry()) for card in cards if card.isVisible()])
        if (row := self._state.hovered) is not None and (opened := self._state.current) and opened.paint:
            draw_hover(painter, picture, view, row, full_text(opened.space, row), opened.paint.remark(row))

    def row_at(self, position: QPointF) -> int | None:
        """What a click would choose: a marked dot, else a label, else the nearest point."""
        if (picture := self.picture) is None:
            return None
        place, reach = self.camera.mapSceneToView(position), PICK_PIXELS / self.camera.viewport.scale
        marked = list(picture.marks.colours)
        distances = np.hypot(*(picture.points[marked] - (place.x(), place.y())).T)
        if marked and distances.min() < 0.6 * reach:
            return marked[distances.argmin()]
        if (named := _under(self.names.boxes, position)) is not None or self.region_at(position) is not None:
            return named
        row = nearest_point(picture.cloud.tiles, picture.cloud.looks, place.x(), place.y(), reach)
        return None if row < 0 else row

    def region_at(self, position: QPointF) -> int | None:
        return _under(self.names.region_boxes, position) if self.picture and self.picture.districts else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        if event.button() == Qt.MouseButton.LeftButton and self._is_solid:
            self._turned_from = event.position()
        else:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._turned_from is None:
            super().mouseReleaseEvent(event)
        else:
            self._turned_from = None
            self.stage.settle()
        pressed_at, self._pressed_at = self._pressed_at, None
        slack = QApplication.startDragDistance() / 2
        if pressed_at is None or (event.position() - pressed_at).manhattanLength() > slack:
            return
        if event.button() == Qt.MouseButton.LeftButton:
            self._click(event.position())
        elif event.button() in (Qt.MouseButton.BackButton, Qt.MouseButton.ForwardButton):
            self._questions.go(-1 if event.button() == Qt.MouseButton.BackButton else 1)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._turned_from is None:
            super().mouseMoveEvent(event)
        else:
            moved, self._turned_from = (event.position() - self._turned_from) * RADIANS_A_PIXEL, event.position()
            self.stage.turn(moved.x(), moved.y())
        row = None if event.buttons() else self.row_at(event.position())
        self._state.set_hovered(row)
        if not self.lasso.armed:
            is_live = row is not None or self.region_at(event.position()) is not None
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_live else Qt.CursorShape.ArrowCursor)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._state.set_hovered(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in PAN_KEYS and self._is_solid and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            right, up = PAN_KEYS[key]
            self.stage.turn(right / 500, -up / 500)
            self.stage.settle()
        elif key in PAN_KEYS:
            self.camera.pan(*PAN_KEYS[key])
        elif key in ZOOM_KEYS:
            self.camera.zoom(ZOOM_KEYS[key])
        elif key == Qt.Key.Key_Home:
            self.show_everything()
        else:
            event.ignore()

    @property
    def _is_solid(self) -> bool:
        return self._state.current is not None and self._state.current.chart.is_solid

    def _click(self, position: QPointF) -> None:
        if (row := self.row_at(position)) is not None:
            self._questions.ask_about_row(row, reveal=False)
        elif (region := self.region_at(position)) is not None and self.picture and self.picture.districts:
            self._state.pick(self.picture.districts.regions.rows(region))
        else:
            self._questions.clear()

    def _redraw(self) -> None:
        self._canvas.update()

    def _restore_camera(self) -> None:
        if self._state.current and self._state.current.camera:
            self.camera.jump(*self._state.current.camera)
        else:
            self.show_everything(fly=False)

    def _remember_camera(self) -> None:
        if self._state.current and self.points is not None:
            self._state.current.camera = self.camera.place

    def _reveal(self) -> None:
        """Frames the chief rows with the nearer results; a few far-flung ones would undo the zoom."""
        focus, target = self._state.focus, self.stage.target
        if not focus or not target or not (rows := [*focus.query.rows, *(found.row for found in focus.results)]):
            return
        marked = target.points[rows]
        chief = marked[: max(len(focus.query.rows) + focus.query.is_expression, 1)]
        distances = np.linalg.norm(marked[:, np.newaxis] - chief, axis=2).min(axis=1)
        self._frame(marked[distances <= 3 * np.quantile(distances, 0.6)], 1.3)

    def _frame(self, places: Array, slack: float) -> None:
        assert self.stage.target
        middle = (places.min(axis=0) + places.max(axis=0)) / 2
        self.camera.frame(middle + slack * (places - middle), closest=120 * len(self.stage.target.points) ** 0.5)


def _under(boxes: dict[int, QRectF], position: QPointF) -> int | None:
    return next((key for key, box in boxes.items() if box.contains(position)), None)
