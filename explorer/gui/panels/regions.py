"""The regions as a tree. A click selects one and flies to it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidgetItem

from explorer.errors import shortened
from explorer.gui.map.palette import ink_colour
from explorer.gui.panels.panel import Panel
from explorer.gui.state import State
from explorer.gui.tally import Tally, count_text, swatch
from explorer.gui.widgets import ElidedLabel, column, label, plain_tooltip

INVITATION = "Parts of the map whose rows are alike, named automatically. Click one to select it and fly there."
TOO_FEW = "There are too few rows to form regions."


class RegionsPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state.paint_changed, state.selection_changed, state.theme_changed)
        self._state = state
        self._shown: tuple[object, ...] = ()
        self.caption = label(role="muted", wrap=True)
        self.tree = Tally("Regions")
        self.tree.chosen.connect(self._select)
        self.setLayout(column(ElidedLabel("Regions", size=1.25), self.caption, self.tree, margin=12, grow=self.tree))

    def refresh(self) -> None:
        opened, theme = self._state.current, self._state.theme
        districts = opened.paint.districts if opened and opened.paint else None
        self.caption.setText(TOO_FEW if districts and not districts.terms else INVITATION)
        if (districts, theme) != self._shown:
            self._shown = districts, theme
            self.tree.clear()
            items: list[QTreeWidgetItem] = []
            for number, region in enumerate(districts.regions.all if districts else []):
                assert districts
                item = QTreeWidgetItem(items[region.parent]) if region.level else QTreeWidgetItem(self.tree)
                item.setText(0, shortened(districts.name(number), 200))
                item.setToolTip(0, plain_tooltip(item.text(0)))
                item.setIcon(0, swatch(ink_colour(theme, int(districts.inks[number])).name()))
                item.setData(0, Qt.ItemDataRole.UserRole, number)
                items.append(item)
        if opened and districts:
            selected = None if opened.selection is None else districts.regions.sizes_among(opened.selection).tolist()
            for item in self.tree.every_item():
                number = item.data(0, Qt.ItemDataRole.UserRole)
                text = count_text(districts.regions.all[number].size, selected and selected[number])
                self.tree.set_count(item, text, theme)

    def _select(self, region: int) -> None:
        if (opened := self._state.current) and opened.paint:
            rows = opened.paint.districts.regions.rows(region)
            self._state.pick(rows)
            self._state.rows_wanted.emit(rows)
