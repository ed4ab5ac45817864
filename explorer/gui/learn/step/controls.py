"""The buttons that drive a lesson, and its learning rate."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QSlider, QWidget

from explorer.gui.learn.step.lesson import Lesson
from explorer.gui.widgets import button, explained, label, row

RATE_STEPS = 100


class StepControls(QWidget):
    def __init__(self, lesson: Lesson) -> None:
        super().__init__()
        self._lesson = lesson
        self.step = button("Step", lesson.step, "Apply the update shown", "primary")
        self.undo = button("Undo", lesson.undo, "Take back the last step or edit (Ctrl+Z)")
        self.undo.setShortcut(QKeySequence.StandardKey.Undo)
        self.play = button("Play", lambda: lesson.play(not lesson.playing), "Keep stepping")
        self.play.setMinimumWidth(72)
        self.reset = button("Reset", lesson.reset, "Go back to the start")
        self.rate = explained(QSlider(Qt.Orientation.Horizontal), "How far one step moves against the gradient")
        self.rate.setRange(1, 2 * RATE_STEPS)
        self.rate.valueChanged.connect(lambda value: lesson.set_rate(value / RATE_STEPS))
        self._rate_text = label()
        self.setLayout(row(self.step, self.undo, self.play, self.reset, self._rate_text, self.rate, grow=self.rate))
        lesson.changed.connect(self._refresh)

    def _refresh(self) -> None:
        lesson = self._lesson
        self.step.setEnabled(lesson.can_step)
        self.play.setEnabled(lesson.can_step or lesson.playing)
        self.play.setText("Pause" if lesson.playing else "Play")
        self.undo.setEnabled(lesson.can_undo)
        self._rate_text.setText(f"  Learning rate {lesson.rate:.2f}")
        with QSignalBlocker(self.rate):
            self.rate.setValue(round(lesson.rate * RATE_STEPS))
