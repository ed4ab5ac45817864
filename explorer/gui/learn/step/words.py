"""A worked example's words, with boxes to type their vectors and a switch for each output's role."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QLabel, QPushButton, QWidget

from explorer.gui.learn.step.arrows import colour_of
from explorer.gui.learn.step.lesson import LARGEST_VALUE, Lesson
from explorer.gui.state import State
from explorer.gui.widgets import button, empty, explained, label
from explorer.lessons.example import Example

# What a target is when its label is 0 and when it is 1, and what clicking on that does.
ROLES = {
    "negative": (
        ("Negative, y = 0", "Neighbour, y = 1"),
        "Flip between a true neighbour, which pulls the input, and a negative, which pushes it away",
    ),
    "softmax": (("Wrong, y = 0", "Right, y = 1"), "Make this the word to predict"),
    "hierarchical": (("Bit 1, y = 0", "Bit 0, y = 1"), "The word's code decides this"),
}


class WordTable(QWidget):
    def __init__(self, lesson: Lesson, state: State) -> None:
        super().__init__()
        self._lesson, self._state = lesson, state
        self._grid = QGridLayout(self)
        self._grid.setVerticalSpacing(4)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(4, 1)
        self._built_for: object = None
        self._names: list[QLabel] = []
        self.boxes: list[list[QDoubleSpinBox]] = []
        self.roles: list[QPushButton] = []
        self.count: QDoubleSpinBox | None = None

    @property
    def _example(self) -> Example:
        assert self._lesson.next
        return self._lesson.next.before

    def show_vectors(self, vectors: list[int]) -> None:
        example = self._example
        if self._built_for != (example.loss, example.names):
            self._built_for = example.loss, example.names
            self._rebuild(vectors)
        for vector, name, boxes in zip(vectors, self._names, self.boxes, strict=True):
            name.setStyleSheet(f"color: {colour_of(example, vector, self._state.theme)}; padding-right: 8px")
            for box, value in zip(boxes, example.vectors[vector].tolist(), strict=True):
                with QSignalBlocker(box):
                    box.setValue(value)
        for role, true in zip(self.roles, example.labels, strict=False):
            role.setText(ROLES[example.loss][0][true])
        if self.count:
            with QSignalBlocker(self.count):
                self.count.setValue(example.count)

    def _rebuild(self, vectors: list[int]) -> None:
        empty(self._grid)
        example, letters = self._example, "wc" if self._example.loss == "glove" else "vu"
        self._names = [label(f"{letters[each >= example.inputs]}  {example.names[each]}", "strong") for each in vectors]
        self.boxes = [[self._box(vector, axis) for axis in range(2)] for vector in vectors]
        self.roles, self.count = [], None
        if example.loss == "glove":
            box = QDoubleSpinBox(prefix="X = ", decimals=1, minimum=0.1, maximum=1e6)
            box.setKeyboardTracking(False)
            self.count = explained(box, "How often the two words occur together")
            box.valueChanged.connect(lambda count: self._lesson.edit(replace(self._example, count=count)))
        else:
            self.roles = [
                button("", partial(self._flip, j), ROLES[example.loss][1]) for j in range(len(example.labels))
            ]
            for role in self.roles:
                role.setEnabled(example.loss != "hierarchical")
        inputs = [
            label("  Context word" if example.inputs > 1 else "  Centre word", "muted") for _ in range(example.inputs)
        ]
        for line, last in enumerate([*inputs, *([self.count] if self.count else self.roles)]):
            last.setMinimumWidth(150)
            for place, widget in enumerate((self._names[line], *self.boxes[line], last)):
                self._grid.addWidget(widget, line, place)

    def _box(self, vector: int, axis: int) -> QDoubleSpinBox:
        box = QDoubleSpinBox(decimals=4, singleStep=0.05, minimum=-LARGEST_VALUE, maximum=LARGEST_VALUE)
        box.setKeyboardTracking(False)
        box.setToolTip(f"{'xy'[axis]} of {self._example.names[vector]}")
        box.setAccessibleName(box.toolTip())
        box.valueChanged.connect(partial(self._type, vector, axis))
        return box

    def _type(self, vector: int, axis: int, value: float) -> None:
        values = self._example.vectors[vector].copy()
        values[axis] = value
        self._lesson.edit(self._example.moved(vector, values))

    def _flip(self, target: int) -> None:
        self._lesson.edit(self._example.flipped(target))
