"""A run's pictures: the frequent words' map, the probes' neighbours and the loss, at any moment so far."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QSlider, QWidget

from explorer.errors import shortened
from explorer.gui.diagram import CENTRE, RIGHT, Diagram, Pen, signed
from explorer.gui.lettering import Ink, draw_labels
from explorer.gui.plots import chart_frame, colour_axes, quieten
from explorer.gui.state import State
from explorer.gui.widgets import column, explained, framed, label, row
from explorer.training.reports import Frame, TrainingReport

MOST_PROBES = 3
PROBES_TIP = f"Up to {MOST_PROBES} words whose neighbours are shown while it trains. Press Enter to change them."
PROBES_PROMPT = "Probe words, such as king paris"
NO_PICTURE = "The commonest words will find their places here as they train."


class FrameMap(Diagram):
    def __init__(self, state: State) -> None:
        super().__init__(state, "The commonest words, placed by their vectors")
        self.frame: Frame | None = None
        # The latest frame's, so that going back shows where each group came from.
        self.groups: list[int] = []

    def draw(self, pen: Pen, area: QRectF) -> None:
        frame, theme = self.frame, pen.theme
        if frame is None:
            pen.text(area, NO_PICTURE, theme.muted, CENTRE)
            return
        places = frame.points * (area.width() / 2 - 14, area.height() / 2 - 10) + (area.center().x(), area.center().y())
        pen.painter.setPen(Qt.PenStyle.NoPen)
        colours = list(map(QColor, theme.groups))
        for word, (x, y), group in zip(frame.words, places.tolist(), self.groups, strict=True):
            radius = 6 if word in frame.neighbours else 3.4
            pen.painter.setBrush(colours[group])
            pen.painter.drawEllipse(QPointF(x, y), radius, radius)
        # Rarer words first, since they mean more than the very commonest.
        order = sorted(range(len(places)), key=lambda at: (frame.words[at] not in frame.neighbours, -at))
        plain, probed = Ink(theme.text, theme.canvas, 0.95, False, 3, 3, 4), Ink(theme.accent, theme.canvas, 1.15, True)
        words = [frame.words[at] for at in order]
        inks = [probed if word in frame.neighbours else plain for word in words]
        draw_labels(pen.painter, words, places[order], inks, self.width() - 4, self.height() - 4)


class ProbeLists(Diagram):
    def __init__(self, state: State) -> None:
        super().__init__(state, "The probe words' neighbours")
        self.frame: Frame | None = None
        self.setMinimumHeight(12 * self.line_height)

    def draw(self, pen: Pen, area: QRectF) -> None:
        if self.frame is None:
            pen.text(area, "Their neighbours will be listed here.", pen.theme.muted, CENTRE)
            return
        height = area.height() / MOST_PROBES
        for index, (probe, found) in enumerate(self.frame.neighbours.items()):
            # A long name takes a line of its own.
            is_above = len(probe) > 12
            top, step = area.y() + index * height, min((height - 8) / (5 + is_above), self.line_height)
            left = 10 if is_above else area.width() * 0.36
            pen.size = min(step / (self.line_height - 5), 1)
            if index:
                pen.box(QRectF(area.x(), top - 4, area.width(), 1), pen.theme.line, radius=0)
            room = QRectF(area.x(), top, area.width() if is_above else left - 6, step)
            pen.text(room, shortened(probe), pen.theme.accent, size=1.1, bold=True)
            line = QRectF(area.x() + left, top + is_above * step, area.width() - left, step)
            if found is None:
                pen.text(line, "not in the vocabulary", pen.theme.warning)
            for word, cosine in found or ():
                pen.text(line.adjusted(0, 0, -44, 0), shortened(word))
                pen.text(line, signed(cosine), pen.theme.muted, RIGHT)
                line.translate(0, step)


class LiveView(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.frames: list[Frame] = []
        self._is_of_items = False
        self._losses: tuple[tuple[float, float], ...] = ()
        self.map, self.lists = FrameMap(state), ProbeLists(state)
        self.scrubber = explained(QSlider(Qt.Orientation.Horizontal), "Go back through the run")
        self.scrubber.valueChanged.connect(self._show_frame)
        self._moment = label(role="muted")
        self._moment.setMinimumWidth(self.fontMetrics().horizontalAdvance("Epoch 000.00"))
        self.probes = explained(QLineEdit(placeholderText=PROBES_PROMPT), PROBES_TIP)
        self.plot = pg.PlotWidget(enableMenu=False, labels={"bottom": "Epochs", "left": "Loss"})
        quieten(self.plot)
        self.plot.showGrid(x=False, y=True, alpha=0.5)
        self.curve = self.plot.plot(antialias=True)
        self._marker = pg.InfiniteLine()
        self.plot.addItem(self._marker, ignoreBounds=True)
        chart = chart_frame(self.plot)
        chart.setMinimumHeight(120)
        chart.setMaximumHeight(168)
        side = framed(column(chart, self.probes, self.lists, grow=self.lists))
        side.setFixedWidth(280)
        main = column(self.map, row(self._moment, self.scrubber, grow=self.scrubber), grow=self.map)
        self.setLayout(row(main, side, spacing=10, grow=main))
        state.theme_changed.connect(self._paint)
        self._paint()
        self.clear()

    @property
    def probe_words(self) -> tuple[str, ...]:
        words = self.probes.text().split("," if self._is_of_items else None)
        return tuple(word.strip().rstrip(",") or word for word in words if word.strip())[:MOST_PROBES]

    def set_subject(self, *, is_of_items: bool) -> None:
        """Names have spaces in them, so commas part those."""
        if is_of_items != self._is_of_items:
            self.probes.clear()
        self._is_of_items = is_of_items
        self.probes.setPlaceholderText("Probe names, with commas between" if is_of_items else PROBES_PROMPT)

    def clear(self) -> None:
        self.frames, self._losses = [], ()
        self.curve.setData([], [])
        self._extend_scrubber()

    def add(self, report: TrainingReport) -> None:
        if report.losses != self._losses and (report.frame or len(report.losses) < 3):
            self._losses = report.losses
            self.plot.setXRange(0, report.settings.epochs, padding=0.01)
            self.curve.setData(np.array(report.losses))
        if report.frame:
            self.frames.append(report.frame)
            self.map.groups = report.frame.groups.tolist()
            self._extend_scrubber()

    def _extend_scrubber(self) -> None:
        """It follows the run unless it has been moved back."""
        is_following = self.scrubber.value() == self.scrubber.maximum() and not self.scrubber.isSliderDown()
        with QSignalBlocker(self.scrubber):
            self.scrubber.setMaximum(max(len(self.frames) - 1, 0))
            if is_following:
                self.scrubber.setValue(self.scrubber.maximum())
        self.scrubber.setEnabled(len(self.frames) > 1)
        self._show_frame()

    def _show_frame(self) -> None:
        frame = self.frames[self.scrubber.value()] if self.frames else None
        for view in (self.map, self.lists):
            view.frame = frame
            view.update()
        self._moment.setText(f"Epoch {frame.epoch if frame else 0:.2f}")
        self._marker.setVisible(frame is not None and frame is not self.frames[-1])
        self._marker.setPos(frame.epoch if frame else 0)

    def _paint(self) -> None:
        theme = self._state.theme
        colour_axes(self.plot, theme.canvas, theme.line, theme.muted)
        self.curve.setPen(pg.mkPen(theme.accent, width=2))
        self._marker.setPen(pg.mkPen(theme.warning, width=1.5))
