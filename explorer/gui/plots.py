"""What the pyqtgraph plots share."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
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
