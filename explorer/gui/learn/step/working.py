"""The right-hand side of the lesson: the example's numbers, its picture and its formulas."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QLabel, QWidget

from explorer.gui.diagram import Bars
from explorer.gui.learn.step.bars import show_prediction
from explorer.gui.learn.step.formulas import formulas
from explorer.gui.learn.step.lesson import Lesson
from explorer.gui.learn.step.tree import TreePicture
from explorer.gui.learn.step.words import WordTable
from explorer.gui.state import State
from explorer.gui.widgets import STRETCH, ElidedLabel, button, column, explained, row, scaled_font
from explorer.lessons import worked

HOLD_TIP = "Move only the input words. Training moves the output vectors too."


class Working(QWidget):
    def __init__(self, lesson: Lesson, state: State) -> None:
        super().__init__()
        self._lesson, self._state = lesson, state
        self.is_editable = True
        self.task, self.words = ElidedLabel(size=1.15), WordTable(lesson, state)
        self.add = button("Add a negative", self._add_negative, "Draw one more random word")
        self.hold = explained(QCheckBox("Hold the output vectors still"), HOLD_TIP)
        self.hold.toggled.connect(lesson.set_hold_outputs)
        self.tree, self.bars = TreePicture(state), Bars(state, "The prediction")
        self.formulas = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.formulas.setFont(scaled_font(self.font(), 1.1))
        self.formulas.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        options = row(self.add, self.hold, STRETCH, spacing=16)
        layout = column(self.task, self.words, options, self.tree, self.bars, self.formulas, STRETCH, spacing=10)
        layout.setContentsMargins(0, 0, 6, 0)
        self.setLayout(layout)
        lesson.changed.connect(self._refresh)
        state.theme_changed.connect(self._refresh)

    def _add_negative(self) -> None:
        if (step := self._lesson.next) and (word := worked.spare_negative(step.before)):
            self._lesson.edit(step.before.with_negative(word, worked.SPARE_NEGATIVES[word]))

    def _refresh(self) -> None:
        lesson, step, following = self._lesson, self._lesson.next, self._lesson.after_next
        self.setEnabled(not lesson.is_racing)
        if step is None or following is None or lesson.is_racing:
            return
        example = step.before
        self.task.setText(example.task)
        self.words.setVisible(self.is_editable)
        if self.is_editable:
            self.words.show_vectors(step.drawn)
        self.add.setVisible(self.is_editable and example.loss == "negative")
        self.add.setEnabled(self.is_editable and worked.spare_negative(example) is not None)
        with QSignalBlocker(self.hold):
            self.hold.setChecked(lesson.hold_outputs)
        self.tree.setVisible(example.tree is not None)
        self.bars.setVisible(example.loss in ("softmax", "glove"))
        if example.tree:
            self.tree.show_step(step)
        elif example.loss != "negative":
            show_prediction(self.bars, step, following)
        self.formulas.setText(formulas(step, following, lesson.hold_outputs, self._state.theme))
