"""Selects the points inside a loop that is drawn with Shift held, or a box with Ctrl held, or after their buttons."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QPolygonF

from explorer.gui.state import State
from explorer.gui.theme import with_alpha
lazy from explorer.drawing.picking import points_under

if TYPE_CHECKING:
    from explorer.gui.map.view import MapView

LOOP, BOX = "loop", "box"
SHAPE_KEYS = {Qt.KeyboardModifier.ShiftModifier: LOOP, Qt.KeyboardModifier.ControlModifier: BOX}


class Lasso(QObject):
    def __init__(self, view: MapView, state: State) -> None:
        super().__init__(view)
        self._view, self._state = view, state
        self.loop: QPolygonF | None = None
        self.armed: str | None = None
        self._box_from: QPointF | None = None
        view.installEventFilter(self)

    def arm(self, shape: str) -> None:
        self.armed = shape
        self._view.setCursor(Qt.CursorShape.CrossCursor)

    def draw(self, painter: QPainter) -> None:
        if self.loop is not None:
            accent = self._state.theme.accent
            painter.setPen(QPen(QColor(accent), 1.5, Qt.PenStyle.DashLine))
            painter.setBrush(with_alpha(accent, 0.12))
            painter.drawPolygon(self.loop, Qt.FillRule.WindingFill)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        if event.type() == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
            shape = self.armed or SHAPE_KEYS.get(event.modifiers())
            self.loop = QPolygonF() if shape else None
            self._box_from = event.position() if shape == BOX else None
        loop = self.loop
        if loop is None:
            return False
        if self._box_from is None:
            loop.append(event.position())
        else:
            loop = self.loop = QPolygonF(QRectF(self._box_from, event.position()).normalized())
        if event.type() == QEvent.Type.MouseButtonRelease:
            self.loop, self.armed = None, None
            self._view.unsetCursor()
            self._select(loop)
        self._view.update()
        return True

    def _select(self, loop: QPolygonF) -> None:
        if self._view.points is None:
            return

        viewport = self._view.camera.viewport
        stencil = np.zeros((viewport.height, viewport.width), np.uint8)
        image = QImage(stencil.data, viewport.width, viewport.height, viewport.width, QImage.Format.Format_Grayscale8)
        with QPainter(image) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawPolygon(loop, Qt.FillRule.WindingFill)
        self._state.pick(points_under(self._view.points, viewport, stencil))
