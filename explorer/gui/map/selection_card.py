"""The card that says what is selected, and keeps selections under names."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame

from explorer.columns import distinct_names
from explorer.errors import shortened
from explorer.gui import dialogs
from explorer.gui.state import ADD, NARROW, REMOVE, REPLACE, State
from explorer.gui.widgets import STRETCH, button, choice, column, icon_button, label, narrowed, refill, row

COMBINING = {REPLACE: "Next replaces", ADD: "Next adds", REMOVE: "Next removes", NARROW: "Next narrows"}
COMBINING_TIP = "What the next lasso, box, region or text match does to this selection"


class SelectionCard(QFrame):
    def __init__(self, state: State, commands: dict[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("card")
        self._state = state
        self.named = choice({}, "The selections that have been given names")
        self.named.setPlaceholderText("Selections")
        narrowed(self.named, 8)
        self.named.activated.connect(self._recall)
        self.count = label(role="strong")
        self._name = button("Name…", self.ask_name, "Keep this selection with the project", "link")
        self._forget = button("Forget", self._forget_name, "Remove this selection from the project", "link")
        self._export = button("Export…", commands["export selection"].trigger, "Save these rows as a file", "link")
        self._clear = icon_button("close", "Select nothing", lambda: state.select(None))
        self._isolate = button("Isolate", commands["isolate"].trigger, "Lay these rows out by themselves", "link")
        self.combining = choice(COMBINING, COMBINING_TIP, lambda way: setattr(state, "combining", way))
        layout = column(
            row(self.count, STRETCH, self.combining, self._clear, spacing=6),
            row(self.named, self._isolate, self._name, self._forget, self._export, spacing=4),
            spacing=2,
        )
        layout.setContentsMargins(8, 4, 4, 4)
        self.setLayout(layout)
        state.selection_changed.connect(self._refresh)
        self.hide()

    def ask_name(self) -> None:
        opened = self._state.current
        rows = opened.selection if opened else None

        def keep(name: str) -> None:
            if opened and opened is self._state.current and rows is not None:
                self._state.name_selection(
                    distinct_names([name.strip() or "Selection"], opened.named_selections)[0], rows
                )

        dialogs.ask_name(self.window(), "A name for the selection:", keep)

    def _recall(self) -> None:
        if self._state.current:
            self._state.select(self._state.current.named_selections[self._names()[self.named.currentIndex()]])

    def _forget_name(self) -> None:
        self._state.name_selection(self._names()[self.named.currentIndex()], None)

    def _names(self) -> list[str]:
        return list(self._state.current.named_selections) if self._state.current else []

    def _refresh(self) -> None:
        opened = self._state.current
        rows, named = (opened.selection, opened.named_selections) if opened else (None, {})
        position = next((index for index, each in enumerate(named.values()) if each is rows), -1)
        self.named.clear()
        self.named.addItems([shortened(name) for name in named])
        self.named.setCurrentIndex(position)
        self.named.setVisible(bool(named))
        self.count.setText("" if rows is None else f"{len(rows):,} selected")
        refill(self.combining, COMBINING, self._state.combining)
        for widget in (self.count, self.combining, self._isolate, self._export, self._clear):
            widget.setVisible(rows is not None)
        self._name.setVisible(rows is not None and position < 0)
        self._forget.setVisible(position >= 0)
        self.setVisible(rows is not None or bool(named))
