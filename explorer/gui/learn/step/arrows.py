"""The lesson's vectors as arrows that can be dragged, with where the next step will take them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from explorer.arrays import Array
from explorer.gui.arrow import draw_arrow
from explorer.gui.learn.step.lesson import LARGEST_VALUE, Lesson
from explorer.gui.lettering import Ink, box_around, draw_labels
from explorer.gui.plots import PixelItem, colour_axes, quieten
from explorer.gui.state import State
from explorer.gui.theme import Theme, with_alpha
from explorer.lessons.example import Example

GRAB_PIXELS = 16
SMALLEST_REACH = 0.42
# Words that have gathered share little room, so each ring of places further out is tried in turn.
LABEL_GAPS = (6, 20, 36, 52)
# The groups' colours that are neither blue nor orange.
DOT_COLOURS = (2, 8, 7)


def colour_of(example: Example, vector: int, theme: Theme) -> str:
    """Blue for an output that pulls the input, and orange for one that pushes it."""
    if vector < example.inputs:
        return theme.text
    return theme.accent if example.labels[example.targets.index(vector - example.inputs)] else theme.warning


class ArrowPlot(pg.PlotWidget):
    def __init__(self, lesson: Lesson, state: State) -> None:
        super().__init__(enableMenu=False)
        quieten(self)
        self._lesson, self._state = lesson, state
        self._dragged: int | None = None
        self._has_moved = False
        self._frame = QRectF()
        self.setAspectLocked(True)
        self.showGrid(x=True, y=True, alpha=0.45)
        self._arrows = _Arrows(lesson, state)
        self.addItem(self._arrows, ignoreBounds=True)
        lesson.changed.connect(self._refresh)
        state.theme_changed.connect(self._paint)
        self._paint()

    def tip_of(self, vector: int) -> QPointF:
        assert self._lesson.next
        return self.getViewBox().mapViewToScene(QPointF(*self._lesson.next.before.vectors[vector].tolist()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dragged, self._has_moved = self._vector_at(event.position()), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged is None or self._lesson.next is None or self._lesson.is_racing:
            over_tip = self._vector_at(event.position()) is not None
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if over_tip else Qt.CursorShape.ArrowCursor)
            return
        place = self.getViewBox().mapSceneToView(event.position())
        vector = np.clip([place.x(), place.y()], -LARGEST_VALUE, LARGEST_VALUE).round(3)
        self._lesson.edit(self._lesson.next.before.moved(self._dragged, vector), continuing=self._has_moved)
        self._has_moved = True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged = None
        self._refresh()

    def _vector_at(self, position: QPointF) -> int | None:
        step = self._lesson.next
        if step is None or step.before.vectors.shape[1] != 2 or not self._lesson.shows_arrows:
            return None
        distance, vector = min(((self.tip_of(each) - position).manhattanLength(), each) for each in step.drawn)
        return vector if distance <= GRAB_PIXELS else None

    def _refresh(self) -> None:
        self._arrows.update()
        step, toy = self._lesson.next, self._lesson.toy
        if step is None:
            return
        places = [*(step.tips if self._lesson.shows_arrows else []), *([toy.source.model.vectors()] if toy else [])]
        every = np.vstack([*places, np.zeros((int(self._lesson.shows_arrows), 2))])
        if toy or step.before.vectors.shape[1] != 2:
            low, high = every.min(axis=0), every.max(axis=0)
            room = 0.12 * (high - low).max() + 1e-3
        else:
            high, room = np.full(2, max(np.abs(every).max() * 1.15, SMALLEST_REACH)), 0
            low = -high
        needed = QRectF(QPointF(*(low - room).tolist()), QPointF(*(high + room).tolist()))
        # The axes change seldom, and never under the mouse, so that movement shows as movement.
        is_loose = max(self._frame.width(), self._frame.height()) > 1.3 * max(needed.width(), needed.height())
        if self._dragged is None and (is_loose or not self._frame.contains(needed)):
            spare = 0 if high[0] == SMALLEST_REACH else 0.04 * max(needed.width(), needed.height())
            self._frame = needed.adjusted(-spare, -spare, spare, spare)
            self.setRange(self._frame, padding=0)

    def _paint(self) -> None:
        theme = self._state.theme
        colour_axes(self, theme.canvas, theme.line, theme.muted)


class _Arrows(PixelItem):
    def __init__(self, lesson: Lesson, state: State) -> None:
        super().__init__()
        self._lesson, self._state = lesson, state

    def paint_pixels(self, painter: QPainter, to_pixels: Any) -> None:
        step, toy, theme = self._lesson.next, self._lesson.toy, self._state.theme
        origin, area = to_pixels.map(QPointF(0, 0)), self.getViewBox().sceneBoundingRect()
        painter.setPen(QPen(QColor(theme.faint), 1))
        painter.drawLine(QPointF(area.left(), origin.y()), QPointF(area.right(), origin.y()))
        painter.drawLine(QPointF(origin.x(), area.top()), QPointF(origin.x(), area.bottom()))

        def pixels(vectors: Array) -> list[QPointF]:
            return [to_pixels.map(QPointF(*vector)) for vector in vectors.tolist()]

        taken = _margins(area)
        dots = pixels(toy.source.model.vectors()) if toy else []
        colours = [theme.groups[DOT_COLOURS[group]] for group in toy.groups] if toy else []
        painter.setPen(Qt.PenStyle.NoPen)
        for dot, colour in zip(dots, colours, strict=True):
            painter.setBrush(with_alpha(colour, 0.8))
            painter.drawEllipse(dot, 5, 5)
            taken.append(box_around(dot, 3))
        if step and self._lesson.shows_arrows:
            taken += self._draw_step(painter, origin, pixels(step.tips[0]), pixels(step.tips[1]), area)
        if toy:
            _name_dots(painter, toy.source.words, dots, [Ink(colour, theme.canvas) for colour in colours], area, taken)

    def _draw_step(
        self, painter: QPainter, origin: QPointF, tips: list[QPointF], next_tips: list[QPointF], area: QRectF
    ) -> list[QRectF]:
        step, theme = self._lesson.next, self._state.theme
        assert step
        names = [step.before.names[vector] for vector in step.drawn]
        colours = [colour_of(step.before, vector, theme) for vector in step.drawn]
        if len(tips) > len(names):
            names, colours = [*names, "h, their mean"], [*colours, theme.groups[6]]
        width = 3 if len(tips) < 9 and not self._lesson.toy else 1.8
        for tip, next_tip, colour in zip(tips, next_tips, colours, strict=True):
            if (tip - next_tip).manhattanLength() > 1:
                draw_arrow(painter, origin, next_tip, with_alpha(colour, 0.28), width=width * 2 / 3)
                draw_arrow(painter, tip, next_tip, colour, width=1.2, inset=3, dashed=True)
        for tip, colour in zip(tips, colours, strict=True):
            draw_arrow(painter, origin, tip, colour, width=width)
            if step.before.vectors.shape[1] == 2:
                painter.setBrush(with_alpha(colour, 0.16))
                painter.drawEllipse(tip, 11, 11)

        lines = [*((origin, tip) for tip in tips + next_tips), *zip(tips, next_tips, strict=True)]
        inks = [Ink(colour, theme.canvas, 1.15, True, 11) for colour in colours]
        anchors = np.array([(tip.x(), tip.y()) for tip in tips])
        placed = draw_labels(
            painter, names, anchors, inks, int(area.right()), int(area.bottom()), _margins(area), lines
        )
        return [each.box for each in placed]


def _margins(area: QRectF) -> list[QRectF]:
    return [QRectF(0, 0, area.left(), area.bottom()), QRectF(0, 0, area.right(), area.top())]


def _name_dots(
    painter: QPainter, words: Sequence[str], dots: list[QPointF], inks: list[Ink], area: QRectF, taken: list[QRectF]
) -> None:
    waiting = list(range(len(words)))
    for gap in LABEL_GAPS:
        anchors = np.array([(dots[word].x(), dots[word].y()) for word in waiting])
        texts, spaced = [words[word] for word in waiting], [inks[word]._replace(gap=gap, size=1.1) for word in waiting]
        placed = draw_labels(painter, texts, anchors, spaced, int(area.right()), int(area.bottom()), taken)
        for position, box, _ in reversed(placed):
            word = waiting.pop(position)
            taken.append(box)
            if gap > LABEL_GAPS[0]:
                x, y = np.clip(anchors[position], (box.left(), box.top()), (box.right(), box.bottom())).tolist()
                painter.setPen(QPen(with_alpha(inks[word].colour, 0.35), 1))
                painter.drawLine(dots[word], QPointF(x, y))
