"""The filters: a block for each attribute, all of which a row must pass."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from explorer.arrays import Array
from explorer.charting.attributes import Attribute
from explorer.charting.paint import title_of
from explorer.charting.style import COLUMN, LABEL, Condition
from explorer.errors import InputError
from explorer.gui.map.keys import CategoryList, Histogram
from explorer.gui.map.style_choices import attribute_options
from explorer.gui.panels.panel import Panel
from explorer.gui.state import State
from explorer.gui.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    choice,
    column,
    framed,
    icon_button,
    label,
    narrowed,
    refill,
    row,
    scrolling,
)

INVITATION = "Rows that fail a filter dim on the map. Filter by any column, by label, or by similarity to a search."


class FilterBlock(QFrame):
    # A Condition, or None to remove the filter.
    changed = Signal(object)

    def __init__(self, state: State, key: str, title: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self._key, self._condition = key, Condition()
        self._attribute: Attribute | None = None
        self.categories, self.histogram = CategoryList(state, 8), Histogram(state)
        self.containing = QLineEdit(placeholderText="Contains…", clearButtonEnabled=True)
        self.containing.textChanged.connect(self._set_text)
        self.ends = {"low": QLineEdit(placeholderText="From"), "high": QLineEdit(placeholderText="To")}
        for end, box in self.ends.items():
            box.editingFinished.connect(partial(self._set_end, end))
        self._range, self._problem = framed(row(*self.ends.values())), label(role="problem", wrap=True)
        self._problem.hide()
        name, remove = ElidedLabel(title, "strong"), icon_button("close", "Remove", partial(self.changed.emit, None))
        parts = self.containing, self.categories, self.histogram, self._range, self._problem
        self.setLayout(column(row(name, remove, grow=name), *parts, margin=8, spacing=4))
        for widget in (self.categories, self.histogram):
            widget.changed.connect(self.changed)

    def show_attribute(self, attribute: Attribute | None, condition: Condition, selection: Array | None) -> None:
        self._attribute, self._condition = attribute, condition
        shown = None if attribute is None else self.categories if attribute.names else self.histogram
        for widget in (self.categories, self.histogram):
            widget.setVisible(widget is shown)
        is_text = attribute is not None and attribute.values is None and self._key.startswith(COLUMN)
        self.containing.setVisible(is_text or self._key == LABEL)
        self._range.setVisible(shown is self.histogram)
        if self.containing.text() != condition.containing:
            self.containing.setText(condition.containing)
        if attribute and shown:
            shown.show_attribute(attribute, condition, selection)
            for end, box in self.ends.items():
                if not box.isModified():
                    box.setText("" if (value := getattr(condition, end)) is None else attribute.exact_text(value))

    def _set_text(self, text: str) -> None:
        self.changed.emit(replace(self._condition, containing=text))

    def _set_end(self, end: str) -> None:
        box = self.ends[end]
        if self._attribute and box.isModified():
            try:
                value = self._attribute.parsed(box.text(), is_upper=end == "high")
            except InputError as error:
                self._problem.setText(str(error))
                self._problem.show()
            else:
                self._problem.hide()
                box.setModified(False)
                self.changed.emit(replace(self._condition, **{end: value}))  # type: ignore[arg-type]


class FilterPanel(Panel):
    def __init__(self, state: State) -> None:
        signals = state.style_changed, state.paint_changed, state.selection_changed, state.focus_changed
        super().__init__(*signals, state.theme_changed)
        self._state = state
        self.blocks: dict[str, FilterBlock] = {}
        self.caption = label(role="muted", wrap=True)
        self.adding = narrowed(choice({}, "What to filter by", lambda key: self._set(key, Condition())), 10)
        self.adding.setPlaceholderText("Add a filter…")
        self.adding.setMaxVisibleItems(20)
        self._select = button("Select these", self._select_passing, "Select the rows that pass", "link")
        self._clear = button("Remove all", self._remove_all, "Remove every filter", "link")
        self._list = column(STRETCH)
        area = scrolling(self._list)
        heading = ElidedLabel("Filter", size=1.25)
        self.setLayout(
            column(
                row(heading, self._select, self._clear, grow=heading),
                self.caption,
                self.adding,
                area,
                margin=12,
                grow=area,
            )
        )

    def refresh(self) -> None:
        opened = self._state.current
        filters, paint = (opened.style.filters, opened.paint) if opened else ({}, None)
        for key in set(self.blocks) - set(filters):
            self.blocks[key].hide()
            self.blocks.pop(key).deleteLater()
        for key, condition in filters.items():
            assert opened
            if key not in self.blocks:
                self.blocks[key] = FilterBlock(self._state, key, title_of(opened.space, key) or "")
                self.blocks[key].changed.connect(partial(self._set, key))
                self._list.insertWidget(self._list.count() - 1, self.blocks[key])
            self.blocks[key].show_attribute(paint.attributes.get(key) if paint else None, condition, opened.selection)
        options = attribute_options(self._state, LABEL)
        refill(self.adding, {key: title for key, title in options.items() if key not in filters}, None)
        passing = paint.passing if paint else None
        self.caption.setText(
            INVITATION if passing is None else f"{np.count_nonzero(passing):,} of {len(passing):,} rows pass."
        )
        self._select.setVisible(passing is not None)
        self._clear.setVisible(bool(filters))

    def _set(self, key: str, condition: Condition | None) -> None:
        if opened := self._state.current:
            self._state.set_style(opened.style.filtered(key, condition))

    def _select_passing(self) -> None:
        if (opened := self._state.current) and opened.paint and opened.paint.passing is not None:
            self._state.pick(opened.paint.passing)

    def _remove_all(self) -> None:
        if opened := self._state.current:
            self._state.set_style(replace(opened.style, filters={}))
