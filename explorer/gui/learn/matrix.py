"""A square table with a row and a column for each word."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from explorer.arrays import Array
from explorer.errors import shortened
from explorer.gui.diagram import RIGHT, Diagram, Pen, signed
from explorer.gui.state import State
from explorer.gui.widgets import plain_tooltip

LARGEST_CELL = 46


def count_text(count: float) -> str:
    if count >= 999.5:
        return f"{count / 1e6:.1f}M" if count >= 999_500 else f"{count / 1000:.0f}k"
    return f"{count:.0f}" if count >= 9.95 else f"{count:.1f}".removesuffix(".0")


class Matrix(Diagram):
    """Of cosines or, if `counted`, of counts, which are written in and coloured by their logarithm."""

    chosen = Signal(int)

    def __init__(self, state: State, description: str, *, counted: bool = False) -> None:
        super().__init__(state, description)
        self._counted, self._grid = counted, QRectF()
        self.words: list[str] = []
        self.values: Array = np.zeros((0, 0))
        self.word: int | None = None

    def show_values(self, words: list[str], values: Array) -> None:
        self.words, self.values = [shortened(word, 20) for word in words], values
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (cell := self._cell_at(QPointF(event.pos()))):
            text = f"{self.words[cell[0]]} and {self.words[cell[1]]}: {signed(self.values[cell])}"
            QToolTip.showText(event.globalPos(), plain_tooltip(text), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position()):
            self.chosen.emit(cell[0])

    def _cell_at(self, place: QPointF) -> tuple[int, int] | None:
        if not self._grid.contains(place):
            return None
        inside, last = place - self._grid.topLeft(), len(self.words) - 1
        across, down = inside.x() / self._grid.width(), inside.y() / self._grid.height()
        return min(int(down * len(self.words)), last), min(int(across * len(self.words)), last)

    def draw(self, pen: Pen, area: QRectF) -> None:
        if not (size := len(self.words)):
            return
        pen.size = min(max((min(area.width(), area.height()) - 56) / size / 14, 0.8), 1.05)
        names = min(max(map(pen.width, self.words)), area.width() / 4) + 6
        across = min((area.width() - names) / size, LARGEST_CELL)
        down = min((area.height() - names) / size, LARGEST_CELL, across * 1.45)
        grid = self._grid = QRectF(0, 0, across * size, down * size)
        grid.moveCenter(area.center() + QPointF(names, names) / 2)
        heat = np.log1p(self.values) / (np.log1p(self.values.max()) or 1) if self._counted else self.values
        pen.upright_words(QRectF(grid.x(), grid.y() - names, grid.width(), names), self.words)
        for i, word in enumerate(self.words):
            top = grid.y() + i * down
            pen.text(QRectF(grid.x() - names - 6, top, names + 2, down), word, align=RIGHT, bold=i == self.word)
            for j, (value, shade) in enumerate(zip(self.values[i].tolist(), heat[i].tolist(), strict=True)):
                text = count_text(value) if self._counted and value else ""
                pen.cell(QRectF(grid.x() + j * across, top, across, down), shade, text, size=0.85)
        if self.word is not None:
            pen.box(QRectF(grid.x(), grid.y() + self.word * down, grid.width(), down), None, pen.theme.text, 2)
