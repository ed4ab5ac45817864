"""A widget that paints a picture of a map through a camera, which dragging pans and the wheel zooms."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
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
        if (named := _under(self.names.boxes, position)) is not None or self.region_at(position) is not None:
            return named if named is None or named < len(picture.points) else None
        row = nearest_point(picture.cloud.tiles, picture.cloud.looks, *place, reach)
        return None if row < 0 else row

    def region_at(self, position: QPointF) -> int | None:
        districts = self.picture.districts if self.picture else None
        region = _under(self.names.region_boxes, position)
        # The boxes are those of the last paint, which may have been of other regions.
        return region if districts and region is not None and region < len(districts.regions.all) else None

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


def _under(boxes: dict[int, QRectF], position: QPointF) -> int | None:
    return next((key for key, box in boxes.items() if box.contains(position)), None)
