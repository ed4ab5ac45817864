"""A widget that paints a picture of a map through a camera, which dragging pans and the wheel zooms."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from explorer.gui.map.camera import Camera
from explorer.gui.map.painting import MapPainter
from explorer.gui.map.picture import Picture
lazy from explorer.drawing.picking import nearest_point

PICK_PIXELS = 9


class Surface(QWidget):
    def __init__(self, camera: Camera | None = None) -> None:
        """Two surfaces of one size may share a camera."""
        super().__init__()
        self.camera: Camera = camera or Camera(self)
        self.camera.moved.connect(self.update)
        self.map_painter = MapPainter()
        self.names = self.map_painter.names
        self._pressed_at: QPointF | None = None
        self._dragged_to: QPointF | None = None
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def picture(self) -> Picture | None:
        raise NotImplementedError

    def paint_map(self, painter: QPainter) -> None:
        raise NotImplementedError

    def click(self, position: QPointF, button: Qt.MouseButton) -> None:
        raise NotImplementedError

    def drag(self, moved: QPointF, buttons: Qt.MouseButton) -> None:
        self.camera.pan(-moved.x(), moved.y())

    def row_at(self, position: QPointF) -> int | None:
        """What a click would choose: a marked dot, else a label, else the nearest point."""
        if (picture := self.picture) is None:
            return None
        view, marked = self.camera.viewport, list(picture.marks.colours)
        place, reach = view.from_pixel(position.x(), position.y()), PICK_PIXELS / view.scale
        distances = np.hypot(*(picture.points[marked] - place).T)
        if marked and distances.min() < 0.6 * reach:
            return marked[distances.argmin()]
        named, region = self.names.at(picture, position)
        if named is not None or region is not None:
            return named
        row = nearest_point(picture.cloud.tiles, picture.cloud.looks, *place, reach)
        return None if row < 0 else row

    def region_at(self, position: QPointF) -> int | None:
        return self.names.at(self.picture, position)[1]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_map(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.camera.resize(self.size())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.camera.follow_wheel(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, self._dragged_to = event.position(), None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() and self._pressed_at is not None:
            moved = event.position() - (self._pressed_at if self._dragged_to is None else self._dragged_to)
            if self._dragged_to is not None or moved.manhattanLength() > QApplication.startDragDistance() / 2:
                self._dragged_to = event.position()
                self.drag(moved, event.buttons())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click, self._pressed_at = self._pressed_at is not None and self._dragged_to is None, None
        if is_click:
            self.click(event.position(), event.button())
