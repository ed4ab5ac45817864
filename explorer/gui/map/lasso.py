"""Selects the points inside a loop that is drawn with Shift held, or after the lasso button."""

from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QPolygonF

from explorer.gui.plots import PixelItem
from explorer.gui.state import State
from explorer.gui.theme import with_alpha

if TYPE_CHECKING:
    from explorer.gui.map.view import MapView


class _Outline(PixelItem):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.loop: QPolygonF | None = None

    def paint_pixels(self, painter: QPainter, to_pixels: Any) -> None:
        if self.loop is not None:
            accent = self._state.theme.accent
            painter.setPen(QPen(QColor(accent), 1.5, Qt.PenStyle.DashLine))
            painter.setBrush(with_alpha(accent, 0.12))
            painter.drawPolygon(self.loop, Qt.FillRule.WindingFill)


class Lasso(QObject):
    def __init__(self, view: MapView, state: State) -> None:
        super().__init__(view)
        self._view, self._state = view, state
        self.outline = _Outline(state)
        self.is_armed = False
        view.viewport().installEventFilter(self)

    def arm(self) -> None:
        self.is_armed = True
        self._view.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        if event.type() == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
            is_wanted = self.is_armed or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.outline.loop = QPolygonF() if is_wanted else None
        loop = self.outline.loop
        if loop is None:
            return False
        loop.append(event.position())
        if event.type() == QEvent.Type.MouseButtonRelease:
            self.outline.loop, self.is_armed = None, False
            self._view.viewport().unsetCursor()
            self._select(loop)
        self.outline.update()
        return True

    def _select(self, loop: QPolygonF) -> None:
        if self._view.points is None:
            return
        from explorer.drawing.picking import points_under

        viewport = self._view.camera.viewport
        stencil = np.zeros((viewport.height, viewport.width), np.uint8)
        image = QImage(stencil.data, viewport.width, viewport.height, viewport.width, QImage.Format.Format_Grayscale8)
        with QPainter(image) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawPolygon(loop, Qt.FillRule.WindingFill)
        self._state.select(points_under(self._view.points, viewport, stencil))
