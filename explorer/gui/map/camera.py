"""Where the map is looking. Layouts span -1 to 1."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QEasingCurve, QObject, QSize, QVariantAnimation, Signal
from PySide6.QtGui import QWheelEvent

from explorer.arrays import Array
from explorer.drawing.viewport import Viewport, fitting_scale

# In pixels for each unit of the layout. Beyond the closest, float32 positions start to show their steps.
FARTHEST, CLOSEST = 60.0, 4e6
FLIGHT_MS = 450
# How much one notch of the wheel zooms.
NOTCH = 1.35


def animation(parent: Any, milliseconds: int, advance: Any) -> QVariantAnimation:
    """Calls `advance` with a share that eases from 0 to 1."""
    result = QVariantAnimation(parent)
    result.setStartValue(0.0)
    result.setEndValue(1.0)
    result.setDuration(milliseconds)
    result.setEasingCurve(QEasingCurve.Type.InOutCubic)
    result.valueChanged.connect(advance)
    return result


class Camera(QObject):
    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.flight = animation(self, FLIGHT_MS, self._advance)
        # A place is a centre, and the logarithm of a scale.
        self._here, self._route = np.array([0, 0, math.log(FARTHEST)]), np.zeros((2, 3))
        self._width = self._height = 1
        # Until the user moves the view, it keeps these bounds in sight through any resize.
        self._framed: tuple[Array, float] | None = None
        self._is_overview = False
        # Pixels on the left that a card covers.
        self._covered = 0

    @property
    def viewport(self) -> Viewport:
        x, y, level = self._here.tolist()
        scale = math.exp(level)
        return Viewport(x - self._width / 2 / scale, y + self._height / 2 / scale, scale, self._width, self._height)

    @property
    def place(self) -> tuple[float, float, float] | None:
        """The centre and the scale, or None while an overview is kept in sight."""
        x, y, level = self._destination().tolist()
        return None if self._framed and self._is_overview else (x, y, math.exp(level))

    def jump(self, x: float, y: float, scale: float) -> None:
        self._framed = None
        self._go(np.array([x, y, math.log(np.clip(scale, FARTHEST, CLOSEST))]), fly=False)

    def frame(self, points: Array, *, closest: float = CLOSEST, fly: bool = True, overview: bool = False) -> None:
        """Brings the points into view, with room for their labels."""
        self._is_overview = overview
        self._framed = np.array([(column.min(), column.max()) for column in points.T]).T, closest
        self._go(self._framing(), fly)

    def make_room(self, pixels: int) -> None:
        if pixels != self._covered:
            self._covered = pixels
            if self._framed:
                self._go(self._framing(), fly=True)

    def zoom(self, factor: float) -> None:
        x, y, level = self._destination()
        self._framed = None
        self._go(np.array([x, y, math.log(np.clip(math.exp(level) * factor, FARTHEST, CLOSEST))]), fly=True)

    def pan(self, right: float, up: float) -> None:
        """By so many pixels."""
        self._framed = None
        self._go(self._here + np.array([right, up, 0]) / self.viewport.scale, fly=False)

    def follow_wheel(self, event: QWheelEvent) -> None:
        """The point under the mouse stays there."""
        view, position = self.viewport, event.position()
        scale = min(max(view.scale * NOTCH ** (event.angleDelta().y() / 120), min(FARTHEST, view.scale)), CLOSEST)
        x, y = view.from_pixel(position.x(), position.y())
        self._framed = None
        centre = x + (view.width / 2 - position.x()) / scale, y - (view.height / 2 - position.y()) / scale
        self._go(np.array([*centre, math.log(scale)]), fly=False)

    def resize(self, size: QSize) -> None:
        self._width, self._height = max(size.width(), 1), max(size.height(), 1)
        if self._framed:
            self._go(self._framing(), fly=False)

    def _framing(self) -> Array:
        assert self._framed
        (low, high), closest = self._framed
        scale = min(fitting_scale(high - low, self._width - self._covered, self._height), closest)
        return np.array([*(low + high) / 2 - (self._covered / 2 / scale, 0), math.log(scale)])

    def _destination(self) -> Array:
        return self._route[1] if self.flight.state() == QVariantAnimation.State.Running else self._here

    def _go(self, place: Array, fly: bool) -> None:
        self.flight.stop()
        self._route = np.array([self._here, place])
        if fly:
            self.flight.start()
        else:
            self._advance(1.0)

    def _advance(self, share: float) -> None:
        start, end = self._route
        level = start[2] + (end[2] - start[2]) * share
        # The centre moves in step with the view's width, which keeps the destination on screen during a zoom.
        widths = np.exp([-start[2], -level, -end[2]])
        if abs(end[2] - start[2]) > 0.01:
            share = (widths[1] - widths[0]) / (widths[2] - widths[0])
        self._here = np.append(start[:2] + (end[:2] - start[:2]) * share, level)
        self.moved.emit()
