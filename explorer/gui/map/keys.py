"""An attribute's key, which also filters by it: a list of categories to click, or a histogram to drag across."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from explorer.arrays import Array
from explorer.charting.attributes import Attribute
from explorer.charting.style import Condition
from explorer.errors import shortened
from explorer.gui.map.palette import ink_colour
from explorer.gui.state import State
from explorer.gui.tally import Tally, count_text, swatch
from explorer.gui.theme import Theme, with_alpha
from explorer.gui.widgets import explained, plain_tooltip

BARS = 32
STRIP_HEIGHT = 7


class CategoryList(Tally):
    """A click keeps only that category, further clicks add others, and a second click takes one away."""

    changed = Signal(Condition)

    def __init__(self, state: State, most_lines: int) -> None:
        super().__init__("Categories")
        self._state, self._most_lines = state, most_lines
        self._shown: tuple[object, ...] = ()
        self._condition = Condition()
        self.setRootIsDecorated(False)
        self.chosen.connect(self._toggle)

    def show_attribute(self, attribute: Attribute, condition: Condition, selection: Array | None) -> None:
        self._condition, theme = condition, self._state.theme
        if (attribute, theme) != self._shown:
            self._shown, self._totals = (attribute, theme), attribute.counts().tolist()
            self.clear()
            for code in [code for code in (*range(1, len(attribute.names)), 0) if self._totals[code]]:
                name, item = attribute.names[code], QTreeWidgetItem(self)
                item.setText(0, shortened(name, 200))
                item.setToolTip(0, plain_tooltip(shortened(name, 1000)))
                item.setIcon(0, swatch(ink_colour(theme, int(attribute.inks[code])).name()))
                item.setData(0, Qt.ItemDataRole.UserRole, code)
            self._names = attribute.names
            self.setFixedHeight(self.sizeHintForRow(0) * min(self.topLevelItemCount(), self._most_lines) + 2)
        selected = None if selection is None else attribute.counts(selection).tolist()
        for item in self.every_item():
            code = item.data(0, Qt.ItemDataRole.UserRole)
            is_out = bool(condition.among) and attribute.names[code] not in condition.among
            item.setForeground(0, QColor(theme.faint if is_out else theme.text))
            self.set_count(item, count_text(self._totals[code], selected and selected[code]), theme)

    def _toggle(self, code: int) -> None:
        self.changed.emit(self._condition.toggled(self._names[code]))


class Histogram(QWidget):
    changed = Signal(Condition)

    def __init__(self, state: State) -> None:
        super().__init__()
        explained(self, "Drag across a range to keep only those rows. Click to keep them all again.")
        self._state = state
        self._attribute: Attribute | None = None
        self._condition = Condition()
        self._counts: Array = np.zeros(BARS)
        self._drag: list[float] = []
        self.setFixedHeight(self.fontMetrics().height() + 44)
        self.setCursor(Qt.CursorShape.SplitHCursor)

    def sizeHint(self) -> QSize:
        return QSize(210, self.height())

    def show_attribute(self, attribute: Attribute, condition: Condition, selection: Array | None) -> None:
        self._attribute, self._condition = attribute, condition
        self._counts = attribute.counts(selection)[1:].reshape(BARS, -1).sum(axis=1)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (attribute := self._attribute) is None or attribute.edges is None:
            return
        theme, width, floor = (
            self._state.theme,
            self.width(),
            self.height() - self.fontMetrics().height() - STRIP_HEIGHT,
        )
        heights = np.sqrt(self._counts / max(self._counts.max(), 1)) * (floor - 4)
        ends = [(end, other) for end, other in ((self._condition.low, -np.inf), (self._condition.high, np.inf))]
        values = [other if end is None else end for end, other in ends]
        left, right = sorted(self._drag) or np.interp(
            values, attribute.edges, np.linspace(0, width, len(attribute.edges))
        )
        with QPainter(self) as painter:
            for bar, height in enumerate(heights.tolist()):
                colour = ink_colour(theme, int(attribute.inks[1 + (len(attribute.inks) - 1) * bar // BARS]))
                painter.fillRect(QRectF(bar * width / BARS, floor - 2 - height, width / BARS - 1, height), colour)
            draw_scale(painter, QRectF(0, floor, width, self.height() - floor), attribute, theme)
            if attribute.edges[0] < attribute.edges[-1]:
                for start, end in ((0, left), (right, width)):
                    cover = QRectF(QPointF(start, 0), QPointF(end, floor + STRIP_HEIGHT))
                    painter.fillRect(cover, with_alpha(theme.panel, 0.8))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = [event.position().x()] * 2

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag[1] = event.position().x()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        ends, self._drag = sorted(self._drag), []
        if ends and self._attribute and (edges := self._attribute.edges) is not None:
            # The ends of the scale also stand for the extreme values beyond them.
            stops, is_range = np.linspace(0, self.width(), len(edges)), ends[1] - ends[0] > 3
            low, high = (
                float(np.interp(x, stops, edges)) if is_range and 2 < x < stops[-1] - 2 else None for x in ends
            )
            self.changed.emit(replace(self._condition, low=low, high=high))
        self.update()


def draw_scale(painter: QPainter, area: QRectF, attribute: Attribute, theme: Theme) -> None:
    """A strip of the colours, with values under it."""
    assert attribute.edges is not None
    step = area.width() / (len(attribute.inks) - 1)
    for at, ink in enumerate(attribute.inks[1:].tolist()):
        width = min(step + 1, area.width() - at * step)
        painter.fillRect(QRectF(area.x() + at * step, area.y(), width, STRIP_HEIGHT), ink_colour(theme, ink))
    painter.setPen(QColor(theme.muted))
    Align, edges = Qt.AlignmentFlag, attribute.edges.tolist()
    places = {Align.AlignLeft: edges[0], Align.AlignRight: edges[-1]}
    places |= {} if attribute.is_time else {Align.AlignHCenter: edges[len(edges) // 2]}
    for side, value in places.items():
        painter.drawText(area.adjusted(0, STRIP_HEIGHT, 0, 0), side | Align.AlignTop, attribute.value_text(value))
