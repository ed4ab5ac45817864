"""The cards that explain the map: what its colours and sizes show, and how far to trust it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from explorer.charting.style import KEPT, REGIONS, Condition
from explorer.gui.map.keys import CategoryList, Histogram
from explorer.gui.state import FILTER, State
from explorer.gui.theme import icon
from explorer.gui.widgets import ElidedLabel, button, column, icon_button, row
from explorer.projection.nonlinear import JUDGED

WIDTH, MOST_LINES = 240, 9
TRUST_TIP = (
    f"No flat map can be right. This is the share of a row's {JUDGED} nearest rows in the full space that are also "
    f"among its {JUDGED} nearest on the map, over 500 random rows. Click to colour each row by its own share."
)


class Legend(QFrame):
    # How much of the map's width it needs kept clear.
    covers = Signal(int)

    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setFixedWidth(WIDTH)
        self._state = state
        # The colourings whose keys are folded away. The regions have a panel of their own.
        self._folded = {REGIONS}
        self.title, self.size_note = ElidedLabel(role="strong"), ElidedLabel(role="muted")
        self.categories, self.histogram = CategoryList(state, MOST_LINES), Histogram(state)
        self._fold = icon_button("down", "Fold or unfold the legend", self._toggle_fold)
        heading = row(self.title, self._fold, grow=self.title)
        layout = column(heading, self.categories, self.histogram, self.size_note, spacing=2)
        layout.setContentsMargins(10, 4, 8, 6)
        self.setLayout(layout)
        for key in (self.categories, self.histogram):
            key.changed.connect(self._filter)
        for signal in (state.paint_changed, state.selection_changed, state.theme_changed):
            signal.connect(self._refresh)
        self.hide()

    def _toggle_fold(self) -> None:
        self._folded ^= {self._state.current.style.colour} if self._state.current else set()
        self._refresh()

    def _filter(self, condition: Condition) -> None:
        if opened := self._state.current:
            self._state.set_style(opened.style.filtered(opened.style.colour, condition or None))

    def _refresh(self) -> None:
        opened = self._state.current
        if not opened or not (paint := opened.paint):
            self.hide()
            return
        style = paint.style
        colour, size = paint.attributes.get(style.colour), paint.attributes.get(style.size)
        # Regions that are named on the map are their own legend.
        is_named = opened.chart.regions is paint.districts.regions and "names" not in style.hidden_layers
        if style.colour == REGIONS and is_named and REGIONS not in style.filters:
            colour = None
        self.title.setText(colour.title if colour else "")
        for widget in (self.title, self._fold):
            widget.setVisible(colour is not None)
        self._fold.setIcon(icon("up" if style.colour in self._folded else "down"))
        shown = (
            None if not colour or style.colour in self._folded else self.categories if colour.names else self.histogram
        )
        for key in (self.categories, self.histogram):
            key.setVisible(key is shown)
        if colour and shown:
            shown.show_attribute(colour, style.filters.get(style.colour, Condition()), opened.selection)
        self.size_note.setText(size.size_text() if size else "")
        self.size_note.setVisible(size is not None)
        self.setVisible(bool(colour or size))
        self.covers.emit(WIDTH if shown is self.categories and self.categories.topLevelItemCount() > 4 else 0)


class TrustCard(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("card")
        self._state = state
        self._colour_before = REGIONS
        self.figure = button("", self._toggle_colour, TRUST_TIP, "link")
        self.filtered = button("", lambda: state.set_panel(FILTER), "Open the filters", "link")
        for link in (self.figure, self.filtered):
            link.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(row(self.figure, self.filtered, margin=3))
        for signal in (state.current_changed, state.layout_changed, state.measured, state.paint_changed):
            signal.connect(self._refresh)
        self.hide()

    def _toggle_colour(self) -> None:
        if opened := self._state.current:
            colour = opened.style.colour
            self._state.set_style(replace(opened.style, colour=self._colour_before if colour == KEPT else KEPT))
            self._colour_before = self._colour_before if colour == KEPT else colour

    def _refresh(self) -> None:
        opened = self._state.current
        kept = opened.chart.kept if opened else None
        passing = opened.paint.passing if opened and opened.paint else None
        self.figure.setText("" if kept is None else kept_text(kept))
        self.figure.setVisible(kept is not None)
        self.filtered.setText("" if passing is None else f"{np.count_nonzero(passing):,} pass the filter")
        self.filtered.setVisible(passing is not None)
        self.setVisible(kept is not None or passing is not None)


def kept_text(share: float) -> str:
    return f"{share:.{0 if share >= 0.095 else 1}%} of neighbours kept"
