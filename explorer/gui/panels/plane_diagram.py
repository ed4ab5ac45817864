"""An analogy in the plane of its own inputs, where its parallelogram is exact."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from explorer.errors import quoted
from explorer.gui.arrow import draw_arrow
from explorer.gui.lettering import Ink, box_around, draw_labels
from explorer.gui.state import State
from explorer.gui.theme import with_alpha
from explorer.gui.widgets import column, label, plain_tooltip
from explorer.search.analogy import arrows
from explorer.search.finding import Finding

EXPLANATION = (
    "Every vector is scaled to length 1. The inputs and the computed point lie in this plane. The answer almost "
    "never does: the ring is its shadow, the nearest place to it in the plane."
)


class PlaneDiagram(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__(toolTip=plain_tooltip(EXPLANATION))
        self._state, self.drawing = state, _Drawing(state)
        self.caption = label(role="muted", wrap=True)
        self.setLayout(column(self.drawing, self.caption, spacing=4, grow=self.drawing))

    def show_finding(self, finding: Finding | None) -> None:
        self.drawing.finding = finding
        self.drawing.update()
        self.setVisible(bool(finding and finding.plane))
        if finding and (plane := finding.plane) and (opened := self._state.current):
            # Taken now, as a repaint can come when the space has changed and the finding has not.
            names = opened.space.labels.names
            self.drawing.texts = [*names.take(plane.inputs), "computed", names[finding.results[0].row]]
            text = f"{quoted(finding.results[0].label)} lies {plane.off_plane:.2f} off this plane"
            text += "; the ring is its shadow." if plane.off_plane > 0.005 else ": it is in it."
            if not plane.exact:
                text += " These inputs do not fit one plane; this is the closest."
            if finding.options.method == "3cosmul":
                text += " 3CosMul has no point of its own; the cross is the sum."
            self.caption.setText(text)


class _Drawing(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setMinimumHeight(120)
        self.finding: Finding | None = None
        self.texts: list[str] = []
        self._state = state

    def paintEvent(self, event: QPaintEvent) -> None:
        finding, texts, theme = self.finding, self.texts, self._state.theme
        if not finding or not finding.plane:
            return
        plane = finding.plane
        places = np.array([*plane.inputs.values(), plane.point, plane.shadow])
        low, high = places.min(axis=0), places.max(axis=0)
        scale = (np.array([self.width() - 90, self.height() - 64]) / np.maximum(high - low, 1e-3)).min()
        pixels = (places - (low + high) / 2) * (scale, -scale) + (self.width() / 2, self.height() / 2)
        *inputs, point, shadow = spots = [QPointF(*pixel) for pixel in pixels.tolist()]
        at = dict(zip(plane.inputs, inputs, strict=True))

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.line))
            painter.setBrush(QColor(theme.canvas))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            paths = [(at[start], point if end is None else at[end]) for start, end in arrows(finding.query)]
            painter.setPen(QPen(with_alpha(theme.faint, 0.7), 1, Qt.PenStyle.DashLine))
            if len(paths) == 2:
                for corner, opposite in zip(*paths, strict=True):
                    painter.drawLine(corner, opposite)
            painter.setPen(QPen(QColor(theme.accent), 1.2, Qt.PenStyle.DotLine))
            painter.drawLine(point, shadow)
            for start, end in paths:
                draw_arrow(painter, start, end, theme.accent if end is point else theme.warning, inset=6)

            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.warning))
            for spot in inputs:
                painter.drawEllipse(spot, 4, 4)
            painter.setPen(QPen(QColor(theme.text), 1.8))
            for arm in (QPointF(3.5, 3.5), QPointF(3.5, -3.5)):
                painter.drawLine(point - arm, point + arm)
            painter.setPen(QPen(QColor(theme.accent), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(shadow, 6, 6)

            inks = [Ink(theme.text, theme.canvas)] * len(inputs)
            inks += [Ink(theme.muted, theme.canvas), Ink(theme.accent, theme.canvas, bold=True, gap=8)]
            blocked = [box_around(spot, 5) for spot in spots]
            draw_labels(painter, texts, pixels, inks, self.width(), self.height(), blocked, [*paths, (point, shadow)])
