"""The map: shows the stage's picture through the camera, and turns the mouse and keys into questions."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame, QWidget

from explorer.arrays import Array, Floats, evenly_spaced
from explorer.charting.paint import full_text
from explorer.drawing.viewport import CLOSEST_OVERVIEW
from explorer.gui.map.lasso import Lasso
from explorer.gui.map.painting import draw_hover
from explorer.gui.map.picture import Picture
from explorer.gui.map.stage import Stage
from explorer.gui.map.surface import Surface
from explorer.gui.questions import Questions

RADIANS_A_PIXEL = 0.006
PAN_KEYS = {Qt.Key.Key_Left: (-80, 0), Qt.Key.Key_Right: (80, 0), Qt.Key.Key_Up: (0, 80), Qt.Key.Key_Down: (0, -80)}
ZOOM_KEYS = {Qt.Key.Key_Plus: 2, Qt.Key.Key_Equal: 2, Qt.Key.Key_Minus: 0.5}


class MapView(Surface):
    def __init__(self, questions: Questions) -> None:
        super().__init__()
        self._questions, self._state = questions, questions.state
        self.stage: Stage = Stage(self._state, self)
        self.lasso: Lasso = Lasso(self, self._state)
        self.stand_in: QImage | None = None
        self.setAccessibleName("Map")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.stage.picture_changed.connect(self.update)
        self.stage.space_shown.connect(self._restore_camera)
        self.stage.glide_started.connect(lambda: self._reveal() if self._state.focus else self.show_everything())
        self._state.focus_changed.connect(lambda reveal: self._reveal() if reveal else None)
        self._state.rows_wanted.connect(self.show_rows)
        self._state.thumbnails.arrived.connect(self.update)
        self._state.hover_changed.connect(self.update)
        self.camera.moved.connect(self._remember_camera)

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
            painter.fillRect(self.rect(), self._state.theme.canvas)
            if self.stand_in and self.stand_in.size() == self.size() * self.devicePixelRatioF():
                painter.drawImage(self.rect(), self.stand_in)
            return
        # Labels keep out from under the cards that float over the map.
        cards: list[QWidget] = self.findChildren(QFrame, options=Qt.FindChildOption.FindDirectChildrenOnly)
        view = self.camera.viewport
        self.map_painter.paint(painter, picture, view, [QRectF(card.geometry()) for card in cards if card.isVisible()])
        if (row := self._state.hovered) is not None and (opened := self._state.current) and opened.paint:
            draw_hover(painter, picture, view, row, full_text(opened.space, row), opened.paint.remark(row))
        self.lasso.draw(painter)

    def drag(self, moved: QPointF, buttons: Qt.MouseButton) -> None:
        if self._is_solid and buttons & Qt.MouseButton.LeftButton:
            self.stage.turn(moved.x() * RADIANS_A_PIXEL, moved.y() * RADIANS_A_PIXEL)
        else:
            super().drag(moved, buttons)

    def click(self, position: QPointF, button: Qt.MouseButton) -> None:
        if button in (Qt.MouseButton.BackButton, Qt.MouseButton.ForwardButton):
            self._questions.go(-1 if button == Qt.MouseButton.BackButton else 1)
        elif button != Qt.MouseButton.LeftButton:
            return
        elif (row := self.row_at(position)) is not None:
            self._questions.ask_about_row(row, reveal=False)
        elif (region := self.region_at(position)) is not None and self.picture and self.picture.districts:
            self._state.pick(self.picture.districts.regions.rows(region))
        else:
            self._questions.clear()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._is_solid:
            self.stage.settle()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        row = None if event.buttons() else self.row_at(event.position())
        self._state.set_hovered(row)
        if not self.lasso.armed:
            is_live = row is not None or self.region_at(event.position()) is not None
            self.setCursor(Qt.CursorShape.PointingHandCursor if is_live else Qt.CursorShape.ArrowCursor)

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
