"""A section's histogram or scatter. A dot names itself under the mouse, and a click follows it."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QToolTip

from explorer.errors import shortened
from explorer.gui.plots import colour_axes, quieten
from explorer.gui.state import State
from explorer.gui.theme import with_alpha
from explorer.gui.widgets import plain_tooltip
from explorer.judging.sections import Link, Plot

REACH = 8


class PlotView(pg.PlotWidget):
    followed = Signal(Link)

    def __init__(self, state: State) -> None:
        self.shown: Plot | None = None
        super().__init__(enableMenu=False)
        self._state = state
        quieten(self)
        self.showGrid(x=False, y=True, alpha=0.5)

    def show_block(self, plot: Plot) -> None:
        theme, self.shown = self._state.theme, plot
        self.clear()
        self.setAccessibleName(plot.title)
        self.setLabels(bottom=plot.across, left=plot.up)
        colour_axes(self, theme.canvas, theme.line, theme.muted)
        if plot.is_histogram:
            self.addItem(
                pg.BarGraphItem(x0=plot.x[:-1], x1=plot.x[1:], height=plot.y, brush=theme.accent, pen=theme.canvas)
            )
        else:
            self.addItem(pg.ScatterPlotItem(plot.x, plot.y, size=6, pen=None, brush=with_alpha(theme.accent, 0.55)))
        self.autoRange(padding=0.03)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self._dot_at(event.position())
        text = "" if at is None or self.shown is None else plain_tooltip(shortened(self.shown.names[at], 200))
        QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (at := self._dot_at(event.position())) is not None and self.shown and self.shown.links:
            self.followed.emit(self.shown.links[at])

    def _dot_at(self, position: QPointF) -> int | None:
        if self.shown is None or self.shown.is_histogram:
            return None
        place, (width, height) = self.getViewBox().mapSceneToView(position), self.getViewBox().viewPixelSize()
        distances = np.hypot((self.shown.x - place.x()) / width, (self.shown.y - place.y()) / height)
        return int(distances.argmin()) if distances.min() <= REACH else None
