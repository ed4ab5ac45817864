"""The labels on the map: marked rows first, then as many others as have room."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from explorer.arrays import Floats
from explorer.errors import shortened
from explorer.gui.lettering import Ink, box_around, draw_labels
from explorer.gui.map.marks import Marks
from explorer.gui.plots import PixelItem
from explorer.gui.theme import Theme
from explorer.labels import Labels

# With fewer candidates than this, labels are plainly beside their dots and may stand closer.
FEW_CANDIDATES = 120
LONGEST_HOVER = 90


@dataclass(frozen=True)
class Lettered:
    points: Floats
    labels: Labels
    marks: Marks
    theme: Theme
    # While the points glide, only the marked ones keep their labels.
    moving: bool


class NamesItem(PixelItem):
    def __init__(self, obstacles: Callable[[], list[QRectF]]) -> None:
        super().__init__()
        self.boxes: dict[int, QRectF] = {}
        self._obstacles = obstacles
        self._content: Lettered | None = None
        self._hovered: int | None = None
        self._candidates: tuple[object, list[int]] = (None, [])

    def show_names(self, content: Lettered | None) -> None:
        self._content, self.boxes, self._candidates, self._hovered = content, {}, (None, []), None
        self.update()

    def hover(self, row: int | None) -> None:
        self._hovered = row
        self.update()

    def row_at(self, position: QPointF) -> int | None:
        return next((row for row, box in self.boxes.items() if box.contains(position)), None)

    def paint_pixels(self, painter: QPainter, to_pixels: Any) -> None:
        if (content := self._content) is None:
            return
        from explorer.drawing.lettering import candidates

        view, marks, theme = self.getViewBox().viewport, content.marks, content.theme
        if self._candidates[0] != view:
            self._candidates = view, [] if content.moving else candidates(content.points, view).tolist()
        others = [row for row in self._candidates[1] if row not in marks.colours]
        few = len(others) < FEW_CANDIDATES
        colour = theme.muted if marks.colours else theme.text
        plain = Ink(colour, theme.canvas, gap=4 if few else 3, margin=3 if few else 10, tries=4 if few else 1)
        inks = [
            Ink(colour, theme.canvas, 1.25, True, 8) if row in marks.chief else Ink(colour, theme.canvas, 1, True, 5)
            for row, colour in marks.colours.items()
        ]
        rows = [*marks.colours, *others]
        anchors = view.to_pixels(content.points[rows])
        at = {row: QPointF(*anchor) for row, anchor in zip(marks.colours, anchors.tolist(), strict=False)}
        blocked = self._obstacles() + [box_around(at[row], 4) for row in marks.chief]
        # Labels step aside for the arrows, and for a stroke across each marked dot.
        lines = [(at[start], at[end]) for start, end, _ in marks.arrows]
        lines += [(dot - QPointF(3, 3), dot + QPointF(3, 3)) for dot in at.values()]
        texts, every_ink = content.labels.take(rows), inks + [plain] * len(others)
        placed = draw_labels(painter, texts, anchors, every_ink, view.width, view.height, blocked, lines)
        self.boxes = {rows[position]: box for position, box in placed}

        # As on a street map, a pip says which point each name belongs to.
        painter.setPen(QPen(QColor(plain.colour), 3.5, c=Qt.PenCapStyle.RoundCap))
        for position, _ in placed:
            if position >= len(inks):
                painter.drawPoint(QPointF(*anchors[position].tolist()))
        if self._hovered is not None:
            anchor = QPointF(*view.to_pixels(content.points[self._hovered]).tolist())
            _draw_hover(painter, content.labels[self._hovered], anchor, theme, view.width)


def _draw_hover(painter: QPainter, text: str, anchor: QPointF, theme: Theme, width: int) -> None:
    text = shortened(text, LONGEST_HOVER)
    chip = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 16, painter.fontMetrics().height() + 8)
    chip.moveLeft(max(2, min(anchor.x() - chip.width() / 2, width - chip.width() - 2)))
    chip.moveTop(anchor.y() - chip.height() - 9 if anchor.y() > chip.height() + 12 else anchor.y() + 10)
    painter.setPen(QPen(QColor(theme.text), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(anchor, 6, 6)
    painter.setBrush(QColor(theme.text))
    painter.drawRoundedRect(chip, 5, 5)
    painter.setPen(QColor(theme.canvas))
    painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, text)
