"""The lesson's vectors as arrows that can be dragged, with where the next step will take them."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from explorer.gui.learn.lesson import LARGEST_VALUE, Lesson
from explorer.gui.lettering import Ink, draw_labels
from explorer.gui.plots import PixelItem, colour_axes, draw_arrow, quieten
from explorer.gui.state import State
from explorer.gui.theme import Theme, with_alpha
from explorer.training.example import Example

GRAB_PIXELS = 16
SMALLEST_REACH = 0.42


def word_colours(example: Example, theme: Theme) -> list[str]:
    return [theme.text, *(theme.accent if true else theme.warning for true in example.is_neighbour)]


class ArrowPlot(pg.PlotWidget):
    def __init__(self, lesson: Lesson, state: State) -> None:
        super().__init__(enableMenu=False)
        quieten(self)
        self._lesson, self._state = lesson, state
        self._dragged: int | None = None
        self._has_moved = False
        self._reach = 0.0
        self.setAspectLocked(True)
        self.showGrid(x=True, y=True, alpha=0.45)
        self._arrows = _Arrows(lesson, state)
        self.addItem(self._arrows, ignoreBounds=True)
        lesson.changed.connect(self._refresh)
        state.theme_changed.connect(self._paint)
        self._paint()
        self._refresh()

    def tip_of(self, word: int) -> QPointF:
        return self.getViewBox().mapViewToScene(QPointF(*self._lesson.example.vectors[word].tolist()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dragged, self._has_moved = self._word_at(event.position()), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged is None:
            over_tip = self._word_at(event.position()) is not None
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if over_tip else Qt.CursorShape.ArrowCursor)
            return
        place = self.getViewBox().mapSceneToView(event.position())
        vector = np.clip([place.x(), place.y()], -LARGEST_VALUE, LARGEST_VALUE).round(3)
        self._lesson.edit(self._lesson.example.moved(self._dragged, vector), continuing=self._has_moved)
        self._has_moved = True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged = None
        self._refresh()

    def _word_at(self, position: QPointF) -> int | None:
        distances = [
            (self.tip_of(word) - position).manhattanLength() for word in range(len(self._lesson.example.words))
        ]
        return int(np.argmin(distances)) if min(distances) <= GRAB_PIXELS else None

    def _refresh(self) -> None:
        self._arrows.update()
        vectors = [self._lesson.example.vectors, *([self._lesson.next.after.vectors] if self._lesson.next else [])]
        needed = max(float(np.abs(vectors).max()) * 1.15, SMALLEST_REACH)
        # The axes change seldom, and never under the mouse, so that movement shows as movement.
        if self._dragged is None and not needed <= self._reach <= 2 * needed:
            self._reach = needed if needed == SMALLEST_REACH else needed * 1.4
            self.setRange(QRectF(-self._reach, -self._reach, 2 * self._reach, 2 * self._reach), padding=0)

    def _paint(self) -> None:
        theme = self._state.theme
        colour_axes(self, theme.canvas, theme.line, theme.muted)


class _Arrows(PixelItem):
    def __init__(self, lesson: Lesson, state: State) -> None:
        super().__init__()
        self._lesson, self._state = lesson, state

    def paint_pixels(self, painter: QPainter, to_pixels: Any) -> None:
        example, step, theme = self._lesson.example, self._lesson.next, self._state.theme
        origin, area = to_pixels.map(QPointF(0, 0)), self.getViewBox().sceneBoundingRect()
        painter.setPen(QPen(QColor(theme.faint), 1))
        painter.drawLine(QPointF(area.left(), origin.y()), QPointF(area.right(), origin.y()))
        painter.drawLine(QPointF(origin.x(), area.top()), QPointF(origin.x(), area.bottom()))
        if step is None:
            return
        tips, next_tips = (
            [to_pixels.map(QPointF(*vector)) for vector in each.vectors.tolist()] for each in (example, step.after)
        )
        colours = word_colours(example, theme)
        for tip, next_tip, colour in zip(tips, next_tips, colours, strict=True):
            if (tip - next_tip).manhattanLength() > 1:
                draw_arrow(painter, origin, next_tip, with_alpha(colour, 0.28), width=2)
                draw_arrow(painter, tip, next_tip, colour, width=1.2, inset=3, dashed=True)
        for tip, colour in zip(tips, colours, strict=True):
            draw_arrow(painter, origin, tip, colour, width=3)
            painter.setBrush(with_alpha(colour, 0.16))
            painter.drawEllipse(tip, 11, 11)

        lines = [*((origin, tip) for tip in tips + next_tips), *zip(tips, next_tips, strict=True)]
        inks = [Ink(colour, theme.canvas, 1.15, True, 11) for colour in colours]
        anchors = np.array([(tip.x(), tip.y()) for tip in tips])
        draw_labels(painter, example.words, anchors, inks, int(area.right()), int(area.bottom()), lines=lines)
