"""Where the map is looking. Layouts span -1 to 1."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEasingCurve, QVariantAnimation

from explorer.arrays import Array
from explorer.drawing.viewport import Viewport, fitting_scale

# In pixels for each unit of the layout. Beyond the closest, float32 positions start to show their steps.
FARTHEST, CLOSEST = 60.0, 4e6
FLIGHT_MS = 450


def animation(parent: Any, milliseconds: int, advance: Any) -> QVariantAnimation:
    """Calls `advance` with a share that eases from 0 to 1."""
    result = QVariantAnimation(parent)
    result.setStartValue(0.0)
    result.setEndValue(1.0)
    result.setDuration(milliseconds)
    result.setEasingCurve(QEasingCurve.Type.InOutCubic)
    result.valueChanged.connect(advance)
    return result


class Camera(pg.ViewBox):
    def __init__(self) -> None:
        super().__init__(lockAspect=True, enableMenu=False, defaultPadding=0)
        self.disableAutoRange()
        self.flight = animation(self, FLIGHT_MS, self._advance)
        self._route = np.zeros((2, 3))
        # Until the user moves the view, it keeps these bounds in sight through any resize.
        self._framed: tuple[Array, float] | None = None
        self._is_overview = False
        # Pixels on the left that a card covers.
        self._covered = 0
        self.sigRangeChangedManually.connect(self._yield_to_user)
        self.sigResized.connect(self._reframe)

    @property
    def viewport(self) -> Viewport:
        (left, right), (_, top) = self.viewRange()
        width, height = max(self.width(), 1), max(self.height(), 1)
        return Viewport(float(left), float(top), float(width / (right - left)), int(width), int(height))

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
        self._yield_to_user()
        self.translateBy(x=right / self.viewport.scale, y=up / self.viewport.scale)

    def scaleBy(self, s: Any = None, center: Any = None, x: Any = None, y: Any = None) -> None:
        """The wheel and the right-button drag come here. Both axes zoom alike, within limits."""
        wanted = next(factor for factor in (*(s or ()), y, x, 1) if factor is not None)
        factor = float(np.clip(wanted, self.viewport.scale / CLOSEST, max(self.viewport.scale / FARTHEST, 1)))
        super().scaleBy((factor, factor), center)

    def _framing(self) -> Array:
        assert self._framed
        (low, high), closest = self._framed
        scale = min(fitting_scale(high - low, self.width() - self._covered, self.height()), closest)
        return np.array([*(low + high) / 2 - (self._covered / 2 / scale, 0), math.log(scale)])

    def _here(self) -> Array:
        centre = self.viewRect().center()
        return np.array([centre.x(), centre.y(), math.log(self.viewport.scale)])

    def _destination(self) -> Array:
        return self._route[1] if self.flight.state() == QVariantAnimation.State.Running else self._here()

    def _go(self, place: Array, fly: bool) -> None:
        self.flight.stop()
        self._route = np.array([self._here(), place])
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
        x, y = start[:2] + (end[:2] - start[:2]) * share
        half_width, half_height = (max(side, 1) * widths[1] / 2 for side in (self.width(), self.height()))
        self.setRange(xRange=(x - half_width, x + half_width), yRange=(y - half_height, y + half_height), padding=0)

    def _yield_to_user(self) -> None:
        self.flight.stop()
        self._framed = None

    def _reframe(self) -> None:
        if self._framed:
            self._go(self._framing(), fly=False)
