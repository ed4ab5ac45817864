"""An arrow, for the map and the diagrams."""

import math

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF


def draw_arrow(
    painter: QPainter,
    start: QPointF,
    end: QPointF,
    colour: QColor | str,
    *,
    width: float = 2,
    inset: float = 0,
    dashed: bool = False,
) -> None:
    """In pixels. `inset` keeps both ends clear of the marks that the arrow joins."""
    length = math.hypot((end - start).x(), (end - start).y())
    if length <= 2 * inset + 1:
        return
    along = (end - start) / length
    across = QPointF(-along.y(), along.x())
    head = min(4 + 3 * width, length - 2 * inset)
    tip = end - along * inset
    neck = tip - along * head
    painter.setPen(QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    painter.drawLine(start + along * inset, neck)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(QPolygonF([tip, neck + across * head * 0.42, neck - across * head * 0.42]))
