"""A histogram of each row's cosine with its nearest, which lines up with the slider under it."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.analysis.repeats import LOWEST_THRESHOLD
from explorer.arrays import Array, Floats
from explorer.gui.state import State
from explorer.gui.widgets import explained

BARS = 50
# Half the slider's handle.
INSET = 7


class ThresholdChart(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        explained(self, "How many rows have their nearest at each cosine, from 0.5 to 1. Heights are square roots.")
        self._state = state
        self._values: Floats | None = None
        self.counts: Array = np.zeros(BARS)
        self._threshold = 1.0
        self.setFixedHeight(64)

    def show_values(self, values: Floats | None, threshold: float) -> None:
        if values is not self._values:
            self.counts = np.histogram([] if values is None else values.clip(0, 1), BARS, (LOWEST_THRESHOLD, 1))[0]
        self._values, self._threshold = values, threshold
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, width = self._state.theme, (self.width() - 2 * INSET) / BARS
        edge = (self._threshold - LOWEST_THRESHOLD) / (1 - LOWEST_THRESHOLD) * BARS
        with QPainter(self) as painter:
            for bar, share in enumerate(np.sqrt(self.counts / max(self.counts.max(), 1)).tolist()):
                box = QRectF(INSET + bar * width, self.height() * (1 - share), width - 1, self.height() * share)
                painter.fillRect(box, QColor(theme.accent if bar + 0.5 > min(edge, BARS - 1) else theme.faint))
            painter.setPen(QColor(theme.muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignTop, "Each row's nearest")
