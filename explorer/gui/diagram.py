"""A picture made of text, cells and bars, for what a chart with axes cannot show."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from explorer.errors import shortened
from explorer.gui.state import State
from explorer.gui.theme import Theme, with_alpha
from explorer.gui.widgets import scaled_font

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
MARGIN = 14


def signed(value: float, decimals: int = 2) -> str:
    """With a real minus sign, and none for a zero."""
    return f"{round(float(value), decimals) + 0.0:.{decimals}f}".replace("-", "−")


class Pen:
    """A painter that knows the theme. `size` scales all text, so that a diagram can grow with its room."""

    def __init__(self, painter: QPainter, theme: Theme) -> None:
        self.painter, self.theme, self.size = painter, theme, 1.0
        self._font = painter.font()

    @property
    def height(self) -> int:
        self._set_font(1, False)
        return self.painter.fontMetrics().height()

    def width(self, text: str, size: float = 1, bold: bool = False) -> int:
        self._set_font(size, bold)
        return self.painter.fontMetrics().horizontalAdvance(text) + 1

    def text(
        self,
        box: QRectF,
        text: str,
        colour: str = "",
        align: Qt.AlignmentFlag = LEFT,
        *,
        size: float = 1,
        bold: bool = False,
    ) -> None:
        self._set_font(size, bold)
        self.painter.setPen(QColor(colour or self.theme.text))
        fitted = self.painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) + 1)
        self.painter.drawText(box, align | Qt.TextFlag.TextDontClip, fitted)

    def upright_words(self, box: QRectF, words: Sequence[str], size: float = 1) -> None:
        """Column headings, which read upwards from the bottom of the box."""
        step = box.width() / len(words)
        self.painter.save()
        self.painter.translate(box.bottomLeft())
        self.painter.rotate(-90)
        for index, word in enumerate(words):
            self.text(QRectF(4, index * step, box.height() - 4, step), shortened(word), size=size)
        self.painter.restore()

    def box(self, box: QRectF, fill: QColor | str | None, outline: str = "", radius: float = 4) -> None:
        self.painter.setPen(QPen(QColor(outline), 1.5) if outline else Qt.PenStyle.NoPen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else QColor(fill))
        self.painter.drawRoundedRect(box, radius, radius)

    def cell(self, box: QRectF, heat: float, text: str = "", *, size: float = 0.9, faded: bool = False) -> None:
        """`heat` runs from -1, orange, to 1, blue. Under text it stays pale enough to read through."""
        strength = min(abs(heat), 1) * (0.16 if faded else 0.5 if text else 1)
        inner = box.adjusted(0.5, 0.5, -0.5, -0.5)
        self.box(inner, self.theme.panel, radius=2)
        self.box(inner, with_alpha(self.theme.accent if heat > 0 else self.theme.warning, strength), radius=2)
        if text and self.width(text, size) <= box.width():
            self.text(box, text, self.theme.muted if faded else "", CENTRE, size=size)

    def bar(self, track: QRectF, share: float, colour: QColor | str) -> None:
        self.box(QRectF(track.x(), track.y(), track.width() * min(max(share, 0), 1), track.height()), colour, radius=2)

    def _set_font(self, size: float, bold: bool) -> None:
        weight = QFont.Weight.DemiBold if bold else QFont.Weight.Normal
        self.painter.setFont(scaled_font(self._font, size * self.size, weight))


class Diagram(QWidget):
    def __init__(self, state: State, description: str) -> None:
        super().__init__()
        self.state = state
        self.setAccessibleName(description)
        state.theme_changed.connect(self.update)

    @property
    def line_height(self) -> int:
        return self.fontMetrics().height() + 5

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pen, whole = Pen(painter, self.state.theme), QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            painter.setPen(QColor(pen.theme.line))
            painter.setBrush(QColor(pen.theme.canvas))
            painter.drawRoundedRect(whole, 8, 8)
            self.draw(pen, whole.adjusted(MARGIN, MARGIN - 4, -MARGIN, 4 - MARGIN))

    def draw(self, pen: Pen, area: QRectF) -> None:
        raise NotImplementedError


class Bar(NamedTuple):
    name: str
    value: float
    # Drawn as a thin bar under the first.
    other: float
    text: str
    # Blue, orange, or with neither grey.
    is_marked: bool = False
    is_warm: bool = False


class Bars(Diagram):
    """Pairs of bars on one scale, under a title and over a caption."""

    def __init__(self, state: State, description: str) -> None:
        super().__init__(state, description)
        self.title, self.caption = "", ""
        self.bars: list[Bar] = []

    def show_bars(self, title: str, bars: list[Bar], caption: str) -> None:
        self.title, self.bars, self.caption = title, bars, caption
        self.setMinimumHeight((len(bars) + 2) * self.line_height + 2 * MARGIN)
        self.update()

    def draw(self, pen: Pen, area: QRectF) -> None:
        if not self.bars:
            return
        theme, line = pen.theme, QRectF(area.x(), area.y(), area.width(), self.line_height)
        pen.text(line, self.title, bold=True)
        pen.text(line.translated(0, area.height() - line.height()), self.caption, theme.muted)
        step = min((area.height() - 2 * line.height() - 8) / len(self.bars), 1.6 * line.height())
        names = min(max(pen.width(bar.name, bold=True) for bar in self.bars), area.width() / 3)
        texts = max(pen.width(bar.text, bold=True) for bar in self.bars)
        most = max(max(bar.value, bar.other) for bar in self.bars) or 1
        for index, bar in enumerate(self.bars):
            row = QRectF(area.x(), line.bottom() + 4 + index * step, area.width(), step)
            colour = theme.accent if bar.is_marked else theme.warning if bar.is_warm else theme.muted
            pen.text(QRectF(row.x(), row.y(), names, step), bar.name, align=RIGHT, bold=bar.is_marked)
            pen.text(row, bar.text, align=RIGHT, bold=bar.is_marked)
            track = QRectF(row.x() + names + 10, row.center().y() - 7, row.width() - names - texts - 22, 9)
            pen.bar(track, bar.value / most, colour)
            pen.bar(QRectF(track.x(), track.bottom() + 1, track.width(), 4), bar.other / most, theme.faint)
