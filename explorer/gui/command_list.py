"""The table of actions as a list: to search and run as the command palette, or to read as the shortcut sheet."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QMainWindow, QMenu, QTreeWidgetItem

from explorer.gui.tally import Tally
from explorer.gui.theme import Theme
from explorer.gui.widgets import STRETCH, button, column, label, row, scrolling

MAP_KEYS = {"Pan": "Arrows", "Zoom": "+, −", "Show everything": "Home", "Lasso": "Shift+drag", "Box": "Ctrl+drag"}
SHEET_COLUMNS = 3
MOVING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def _menus(window: QMainWindow) -> Iterator[tuple[str, list[QAction]]]:
    for menu in window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if actions := [action for action in menu.actions() if action.objectName()]:
            yield menu.title().replace("&", ""), actions


def _title(action: QAction) -> str:
    return action.text().replace("&", "")


def _keys(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


class Palette(QDialog):
    def __init__(self, window: QMainWindow, theme: Theme) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Commands")
        self._theme = theme
        self._commands = [
            (f"{menu}: {_title(action)}", action)
            for menu, actions in _menus(window)
            for action in actions
            if action.isEnabled()
        ]
        self.box, self.list = QLineEdit(placeholderText="Type a command"), Tally("Commands")
        self.list.setRootIsDecorated(False)
        self.list.setSelectionMode(Tally.SelectionMode.SingleSelection)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.chosen.connect(self._run)
        self.box.textChanged.connect(self._fill)
        self.setLayout(column(self.box, self.list, margin=12))
        self.resize(480, 420)
        self._fill("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*MOVING_KEYS, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _fill(self, text: str) -> None:
        self.list.clear()
        words = text.lower().split()
        found = [at for at, (title, _) in enumerate(self._commands) if all(word in title.lower() for word in words)]
        # A command that starts with what was typed comes before one that only holds it.
        for at in sorted(found, key=lambda at: not _title(self._commands[at][1]).lower().startswith(" ".join(words))):
            item = QTreeWidgetItem(self.list, [self._commands[at][0]])
            item.setData(0, Qt.ItemDataRole.UserRole, at)
            self.list.set_count(item, _keys(self._commands[at][1]), self._theme)
        self.list.setCurrentIndex(self.list.model().index(0, 0))

    def _run(self, at: int) -> None:
        self.accept()
        self._commands[at][1].trigger()


class ShortcutSheet(QDialog):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Keyboard shortcuts")
        groups = {
            menu: {_title(each): _keys(each) for each in actions if _keys(each)} for menu, actions in _menus(window)
        }
        grids = [QGridLayout() for _ in range(SHEET_COLUMNS)]
        for heading, keys in (groups | {"On the map": MAP_KEYS}).items():
            grid = min(grids, key=QGridLayout.count)
            grid.setHorizontalSpacing(18)
            if keys:
                grid.addWidget(title := label(heading, "strong"), grid.rowCount(), 0)
                title.setContentsMargins(0, 10, 0, 0)
            for name, key in keys.items():
                grid.addWidget(label(name), line := grid.rowCount(), 0)
                grid.addWidget(label(key, "muted"), line, 1)
        area = scrolling(row(*(column(grid, STRETCH) for grid in grids), spacing=32, margin=4))
        self.setLayout(column(area, row(STRETCH, button("Close", self.reject, role="primary")), margin=14))
        if content := area.widget():
            self.resize(content.sizeHint().width() + 48, min(content.sizeHint().height() + 80, window.height()))
