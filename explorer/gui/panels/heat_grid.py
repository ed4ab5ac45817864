"""A grid of signed values as colours, with a row's label before each line."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from explorer.arrays import Array
from explorer.errors import shortened
from explorer.gui.map.palette import gradient
from explorer.gui.questions import Questions
from explorer.gui.widgets import plain_tooltip

LABEL_WIDTH, KEY_HEIGHT, STEPS = 84, 30, 255
Align = Qt.AlignmentFlag


class HeatGrid(QWidget):
    """`describe` words a cell from its line and column. A click goes to the line's row."""

    def __init__(self, questions: Questions, describe: Callable[[int, int], str], *, is_square: bool) -> None:
        super().__init__()
        self._questions, self._state, self._describe, self._is_square = questions, questions.state, describe, is_square
        self.rows: list[int] = []
        self.labels: list[str] = []
        self.values: Array = np.zeros((0, 0))
        self._limit = 1.0
        self.setMouseTracking(True)

    def show_values(self, rows: list[int], labels: list[str], values: Array, limit: float) -> None:
        self.rows, self.labels, self.values, self._limit = rows, labels, values, limit
        self.setVisible(bool(rows))
        self.resizeEvent()
        self.update()

    def resizeEvent(self, event: object = None) -> None:
        self.setFixedHeight(round(self._grid(self.width()).height()) + KEY_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows:
            return
        theme, grid = self._state.theme, self._grid(self.width())
        line = grid.height() / len(self.rows)
        with QPainter(self) as painter:
            self._paint_values(painter, grid, self.values / self._limit)
            key = QRectF(grid.center().x() - 50, grid.bottom() + 10, 100, 7)
            self._paint_values(painter, key, np.linspace(-1, 1, 50)[np.newaxis])
            painter.setPen(QColor(theme.muted))
            painter.drawText(
                key.adjusted(-80, -8, -106, 8), Align.AlignRight | Align.AlignVCenter, f"−{self._limit:.2g}"
            )
            painter.drawText(key.adjusted(106, -8, 80, 8), Align.AlignLeft | Align.AlignVCenter, f"{self._limit:.2g}")
            painter.setPen(QColor(theme.text))
            metrics = self.fontMetrics()
            stride = int(np.ceil((metrics.height() - 4) / line))
            for at in range(stride // 2, len(self.rows), stride):
                text = metrics.elidedText(shortened(self.labels[at]), Qt.TextElideMode.ElideRight, LABEL_WIDTH - 6)
                box = QRectF(0, (at + 0.5) * line - 10, LABEL_WIDTH - 6, 20)
                painter.drawText(box, Align.AlignRight | Align.AlignVCenter, text)
            for at in range(1, 0 if self._is_square else len(self.rows)):
                painter.fillRect(QRectF(grid.x(), at * line - 1, grid.width(), 2), QColor(theme.panel))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        line, column = self._cell_at(event.position())
        self._state.set_hovered(None if line is None else self.rows[line])
        text = "" if line is None or column is None else self._describe(line, column)
        QToolTip.showText(event.globalPosition().toPoint(), plain_tooltip(text), self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (line := self._cell_at(event.position())[0]) is not None:
            self._questions.ask_about_row(self.rows[line])

    def leaveEvent(self, event: QEvent) -> None:
        self._state.set_hovered(None)

    def _grid(self, width: int) -> QRectF:
        across = max(width - LABEL_WIDTH, 10)
        if self._is_square:
            across = min(across, 40 * len(self.rows))
        return QRectF(
            LABEL_WIDTH, 0, across, across if self._is_square else len(self.rows) * self.fontMetrics().height()
        )

    def _cell_at(self, position: QPointF) -> tuple[int | None, int | None]:
        grid, (lines, columns) = self._grid(self.width()), self.values.shape
        down, across = position.y() / (grid.height() or 1), (position.x() - grid.x()) / (grid.width() or 1)
        return int(down * lines) if lines and 0 <= down < 1 else None, int(
            across * columns
        ) if 0 <= across < 1 else None

    def _paint_values(self, painter: QPainter, area: QRectF, shares: Array) -> None:
        theme = self._state.theme
        colours = gradient((theme.warning, theme.canvas, theme.accent), STEPS).astype(np.uint8)
        pixels = np.ascontiguousarray(colours[((shares.clip(-1, 1) + 1) / 2 * (STEPS - 1)).round().astype(int)])
        lines, columns = shares.shape
        painter.drawImage(area, QImage(pixels.data, columns, lines, 3 * columns, QImage.Format.Format_RGB888))
