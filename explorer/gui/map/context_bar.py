"""A second bar over the map, for the way back from an isolated part, axes made of words, and a model's layers."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QSlider

from explorer.charting.chart import WORDS
from explorer.errors import counted, shortened
from explorer.gui.label_edit import LabelEdit
from explorer.gui.questions import Questions
from explorer.gui.theme import icon
from explorer.gui.widgets import ElidedLabel, button, explained, framed, label, row, without_mnemonics
from explorer.gui.workspace import Workspace

LAYER_TIP = "At layer 0 the model has not yet looked at the other words, so occurrences differ only by position."
AXIS_TIP = "A label or an expression. Each row's place along this axis is its cosine with that."


class ContextBar(QFrame):
    def __init__(self, workspace: Workspace, questions: Questions) -> None:
        super().__init__()
        self.setObjectName("topBar")
        self._workspace, self._state = workspace, workspace.state
        self.back = button("", self.go_back, "Leave this part (Ctrl+Shift+E)")
        self.back.setIcon(icon("back"))
        self._part = ElidedLabel(role="muted")
        examples = "such as woman - man", "such as rich - poor"
        self.axes = [explained(LabelEdit(questions, text, expression=True), AXIS_TIP) for text in examples]
        for box in self.axes:
            box.submitted.connect(self._set_axes)
        self._words = framed(row(label("Across", "muted"), self.axes[0], label("  Up", "muted"), self.axes[1]))
        self.layer = explained(QSlider(Qt.Orientation.Horizontal), LAYER_TIP)
        self.layer.setPageStep(1)
        self.layer.valueChanged.connect(self._set_layer)
        self._layer_name = label(role="strong")
        self._layer_name.setMinimumWidth(self.fontMetrics().horizontalAdvance("Layer 00 of 00") + 12)
        self._layers = framed(row(self._layer_name, self.layer, grow=self.layer))
        layout = row(self.back, self._part, self._words, self._layers)
        layout.setContentsMargins(8, 5, 8, 5)
        layout.setStretch(1, 1)
        layout.setStretch(2, 2)
        self.setLayout(layout)
        self._state.current_changed.connect(self._show_axes)
        for signal in (self._state.spaces_changed, self._state.layout_changed):
            signal.connect(self._refresh)
        self.hide()

    def go_back(self) -> None:
        if self._state.current and self._state.current.whole:
            self._state.go_within(self._state.current.whole)

    def _set_layer(self, layer: int) -> None:
        if self._state.current:
            self._workspace.show_layer(self._state.current, layer)

    def _set_axes(self) -> None:
        if blank := next((box for box in self.axes if not box.text().strip()), None):
            blank.setFocus()
        elif self._state.current:
            self._workspace.layouts.set_axes(self._state.current, *(box.text() for box in self.axes))

    def _show_axes(self) -> None:
        for box, text in zip(self.axes, self._state.current.word_axes if self._state.current else "  ", strict=True):
            box.setText(text.strip())

    def _refresh(self) -> None:
        opened = self._state.current
        whole, has_words = opened and opened.whole, bool(opened and WORDS in (opened.wanted, opened.projection))
        if opened and whole:
            self.back.setText(without_mnemonics(f"Back to {shortened(whole.name, 32)}"))
            self._part.setText(f"{counted(len(opened.space), 'row')} of {len(whole.space):,}, laid out by themselves")
        for widget in (self.back, self._part):
            widget.setVisible(bool(whole))
        was_hidden = self._words.isHidden() or self.isHidden()
        self._words.setVisible(has_words)
        layers = opened.scene.layers if opened else ()
        if opened and layers:
            shown = next(at for at, each in enumerate(layers) if each.space.vectors is opened.space.vectors)
            self._layer_name.setText(f"Layer {shown} of {len(layers) - 1}")
            with QSignalBlocker(self.layer):
                self.layer.setMaximum(len(layers) - 1)
                self.layer.setValue(shown)
        self._layers.setVisible(bool(layers))
        self.setVisible(bool(whole or has_words or layers))
        if has_words and was_hidden and not self.axes[0].text():
            self.axes[0].setFocus()
