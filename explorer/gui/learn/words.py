"""The lesson's words, with boxes to type their vectors and a switch for each context word's role."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QLabel, QPushButton, QWidget

from explorer.gui.learn.arrows import word_colours
from explorer.gui.learn.lesson import LARGEST_VALUE, Lesson
from explorer.gui.state import State
from explorer.gui.widgets import button, empty, label

FLIP_TIP = "Flip between a true neighbour, which pulls the centre word, and a negative, which pushes it away"


class WordTable(QWidget):
    def __init__(self, lesson: Lesson, state: State) -> None:
        super().__init__()
        self._lesson, self._state = lesson, state
        self._grid = QGridLayout(self)
        self._grid.setVerticalSpacing(4)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(4, 1)
        self._names: list[QLabel] = []
        self.boxes: list[list[QDoubleSpinBox]] = []
        self.roles: list[QPushButton] = []
        lesson.changed.connect(self._refresh)
        state.theme_changed.connect(self._refresh)
        self._refresh()

    def _rebuild(self) -> None:
        empty(self._grid)
        words = self._lesson.example.words
        self._names = [label(f"{'u' if word else 'v'}  {text}", "strong") for word, text in enumerate(words)]
        self.boxes = [[self._box(word, axis) for axis in range(2)] for word in range(len(words))]
        self.roles = [button("", partial(self._flip, context), FLIP_TIP) for context in range(len(words) - 1)]
        for word, role in enumerate([label("  Centre word", "muted"), *self.roles]):
            role.setMinimumWidth(150)
            for place, widget in enumerate((self._names[word], *self.boxes[word], role)):
                self._grid.addWidget(widget, word, place)

    def _box(self, word: int, axis: int) -> QDoubleSpinBox:
        box = QDoubleSpinBox(decimals=4, singleStep=0.05, minimum=-LARGEST_VALUE, maximum=LARGEST_VALUE)
        box.setKeyboardTracking(False)
        box.setToolTip(f"{'xy'[axis]} of {self._lesson.example.words[word]}")
        box.setAccessibleName(box.toolTip())
        box.valueChanged.connect(partial(self._type, word, axis))
        return box

    def _type(self, word: int, axis: int, value: float) -> None:
        vector = self._lesson.example.vectors[word].copy()
        vector[axis] = value
        self._lesson.edit(self._lesson.example.moved(word, vector))

    def _flip(self, context: int) -> None:
        self._lesson.edit(self._lesson.example.flipped(context))

    def _refresh(self) -> None:
        example = self._lesson.example
        if len(self._names) != len(example.words):
            self._rebuild()
        for word, colour in enumerate(word_colours(example, self._state.theme)):
            self._names[word].setStyleSheet(f"color: {colour}; padding-right: 8px")
            for box, value in zip(self.boxes[word], example.vectors[word].tolist(), strict=True):
                with QSignalBlocker(box):
                    box.setValue(value)
        for role, true in zip(self.roles, example.is_neighbour, strict=True):
            role.setText("Neighbour, y = 1" if true else "Negative, y = 0")
