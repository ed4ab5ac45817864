"""The page that shows one SGD step of skip-gram with negative sampling."""

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLabel, QScrollArea, QSlider, QWidget

from explorer.errors import counted
from explorer.gui.banner import notice_of
from explorer.gui.learn.arrows import ArrowPlot
from explorer.gui.learn.formulas import formulas
from explorer.gui.learn.lesson import LARGEST_VALUE, Lesson
from explorer.gui.learn.words import WordTable
from explorer.gui.plots import chart_frame, colour_axes, quieten
from explorer.gui.state import State
from explorer.gui.widgets import STRETCH, ElidedLabel, button, column, explained, framed, label, row, scaled_font

SUMMARY = "Neighbours pull the centre word and negatives push it. Drag any tip; pale arrows show the next step."
HOLD_TIP = "Move only the centre word. Training moves the context vectors too."
RATE_STEPS = 100


class LearnPage(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        lesson = self.lesson = Lesson(self)
        self.arrows = ArrowPlot(lesson, state)
        self.words = WordTable(lesson, state)
        self.formulas = QLabel("Loading the trainer…", textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.formulas.setFont(scaled_font(self.font(), 1.1))
        self.formulas.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

        self.step = button("Step", lesson.step, "Apply the update shown", "primary")
        self.undo = button("Undo", lesson.undo, "Take back the last step or edit (Ctrl+Z)")
        self.undo.setShortcut(QKeySequence.StandardKey.Undo)
        self.play = button("Pause", lambda: lesson.play(not lesson.playing), "Keep stepping")
        self.play.setMinimumWidth(72)
        self.reset = button("Reset", lesson.reset, "Go back to the worked example")
        self.rate = QSlider(Qt.Orientation.Horizontal)
        self.rate.setRange(1, 2 * RATE_STEPS)
        self.rate.setToolTip("How far one step moves against the gradient")
        self.rate.valueChanged.connect(lambda value: lesson.set_rate(value / RATE_STEPS))
        self._rate_text = label()
        self.add = button(
            "Add a negative", lambda: lesson.edit(lesson.example.with_negative()), "Draw one more random word"
        )
        self.hold = explained(QCheckBox("Hold the context vectors still"), HOLD_TIP)
        self.hold.toggled.connect(lesson.set_hold_contexts)

        self.progress = label(role="muted", wrap=True)
        self._history = pg.PlotWidget(enableMenu=False)
        quieten(self._history)
        self._history.setFixedHeight(96)
        self._losses = self._history.plot(antialias=True, symbolSize=5, symbolPen=None)

        picture = chart_frame(self.arrows)
        left = column(
            ElidedLabel("One SGD step", size=1.5),
            label(SUMMARY, "muted", wrap=True),
            picture,
            row(self.step, self.undo, self.play, self.reset, self._rate_text, self.rate, grow=self.rate),
            self.progress,
            chart_frame(self._history),
            margin=16,
            grow=picture,
        )
        right = QScrollArea(widgetResizable=True)
        right.setWidget(
            framed(
                column(
                    self.words,
                    row(self.add, self.hold, STRETCH, spacing=16),
                    self.formulas,
                    STRETCH,
                    margin=16,
                    spacing=12,
                )
            )
        )
        layout = row(left, right, spacing=0)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.step)

        lesson.changed.connect(self._refresh)
        lesson.failed.connect(lambda error: state.noticed.emit(notice_of(error)))
        state.theme_changed.connect(self._refresh)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.lesson.playing:
            self.lesson.play(False)

    def _refresh(self) -> None:
        lesson, theme = self.lesson, self._state.theme
        self.step.setEnabled(lesson.can_step or lesson.next is None)
        self.play.setEnabled(lesson.can_step or lesson.playing)
        self.play.setText("Pause" if lesson.playing else "Play")
        self.undo.setEnabled(lesson.can_undo)
        self.add.setEnabled(bool(lesson.example.spare_negatives))
        self._rate_text.setText(f"  Learning rate {lesson.rate:.2f}")
        with QSignalBlocker(self.rate), QSignalBlocker(self.hold):
            self.rate.setValue(round(lesson.rate * RATE_STEPS))
            self.hold.setChecked(lesson.hold_contexts)

        losses = lesson.losses
        colour_axes(self._history, theme.canvas, theme.line, theme.muted)
        self._losses.setData(losses, pen=pg.mkPen(theme.accent, width=2), symbol="o", symbolBrush=theme.accent)
        self._history.setRange(
            xRange=(0, max(len(losses) - 1, 10)), yRange=(0, max([*losses, 0.1]) * 1.1), padding=0.02
        )
        if lesson.next and lesson.after_next:
            self.formulas.setText(formulas(lesson.next, lesson.after_next, lesson.hold_contexts, theme))
            warning = (
                "" if lesson.can_step else f". The next step would pass {LARGEST_VALUE:g}: lower the learning rate."
            )
            self.progress.setText(f"Loss {lesson.next.loss:.4f} after {counted(len(losses) - 1, 'step')}{warning}")
