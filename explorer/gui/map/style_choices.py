"""The controls for what the points' colours and sizes show."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QWidget

from explorer.charting.paint import title_of
from explorer.charting.style import BUILT_IN, COLUMN, LAYERS, NONE, similarity_key
from explorer.gui.state import State
from explorer.gui.widgets import choice, column, label, narrowed, refill, row

MOST_COLUMNS = 500


def attribute_options(state: State, *more: str) -> dict[str, str]:
    """Keys and titles for all that the open space can be coloured, sized or filtered by."""
    if (opened := state.current) is None:
        return {}
    columns = [COLUMN + name for name in opened.space.metadata.column_names[:MOST_COLUMNS]]
    keys = [*BUILT_IN, *([similarity_key(state.focus.query)] if state.focus else []), *columns, *more]
    return {key: title for key in keys if (title := title_of(opened.space, key))}


def style_choice(state: State, field: str, tip: str, nothing: str) -> QComboBox:
    def choose(key: str) -> None:
        if state.current:
            change: dict[str, Any] = {field: key}
            state.set_style(replace(state.current.style, **change))

    def refresh() -> None:
        key = getattr(state.current.style, field) if state.current else NONE
        refill(box, attribute_options(state, key) | {NONE: nothing}, key)

    box = narrowed(choice({}, tip, choose), 12)
    box.setMaxVisibleItems(20)
    for signal in (state.style_changed, state.paint_changed, state.focus_changed):
        signal.connect(refresh)
    refresh()
    return box


class StylePopover(QFrame):
    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popover")
        self._state = state
        self.sizing = style_choice(state, "size", "What the sizes of the points show", "One size")
        self.layers = {name: QCheckBox(title) for name, title in LAYERS.items()}
        for box in self.layers.values():
            box.clicked.connect(self._set_layers)
        sizing = row(label("Size"), narrowed(self.sizing, 18), grow=self.sizing)
        self.setLayout(column(label("Style", "strong"), sizing, *self.layers.values(), margin=12))

    def show_values(self) -> None:
        for name, box in self.layers.items():
            box.setChecked(self._state.current is not None and name not in self._state.current.style.hidden_layers)

    def _set_layers(self) -> None:
        if opened := self._state.current:
            hidden = tuple(name for name, box in self.layers.items() if not box.isChecked())
            self._state.set_style(replace(opened.style, hidden_layers=hidden))
