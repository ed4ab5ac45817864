"""What the pyqtgraph plots share."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from explorer.gui.widgets import column, framed


def quieten(plot: Any) -> None:
    """Makes a PlotWidget a plain chart, which lets dropped files through to the window."""
    plot.hideButtons()
    plot.setMouseEnabled(False, False)
    plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    plot.getPlotItem().setContentsMargins(6, 12, 12, 6)
    for side in ("left", "bottom"):
        plot.getAxis(side).enableAutoSIPrefix(False)
        plot.getAxis(side).setStyle(maxTickLevel=0)
        # The grid belongs to the axes, which pyqtgraph would draw over the content.
        plot.getAxis(side).setZValue(-1000)
    pass_drops_on(plot)


def chart_frame(plot: Any) -> QWidget:
    return framed(column(plot, margin=3), "chart")


def pass_drops_on(view: Any) -> None:
    view.setAcceptDrops(False)
    view.viewport().setAcceptDrops(False)


def colour_axes(plot: Any, background: str, line: str, text: str) -> None:
    plot.setBackground(background)
    for side in ("left", "bottom"):
        plot.getAxis(side).setPen(line)
        plot.getAxis(side).setTextPen(text)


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


class PixelItem(pg.GraphicsObject):
    """Covers the whole view and paints in pixels. It takes no mouse events and has no say in the view's range."""

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        box = self.getViewBox()
        return box.viewRect() if isinstance(box, pg.ViewBox) else QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *options: object) -> None:
        transform = painter.worldTransform()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.paint_pixels(painter, transform)

    def paint_pixels(self, painter: QPainter, to_pixels: Any) -> None:
        raise NotImplementedError
