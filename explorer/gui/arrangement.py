"""The window's size and place, and how its parts share it, from one launch to the next."""

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtWidgets import QWidget

from explorer.gui.map.page import DOCK_WIDTH, TABLE_HEIGHT, MapPage
from explorer.gui.preferences import Preferences
from explorer.gui.state import FILTER, INSPECT, NEARBY, REGION_LIST, State

USUAL_SIZE = QSize(1400, 900)
# The others start long work, or suit only some spaces.
REMEMBERED_PANELS = (NEARBY, REGION_LIST, FILTER, INSPECT)


class Arrangement:
    def __init__(self, window: QWidget, page: MapPage, state: State, preferences: Preferences) -> None:
        self._window, self._page, self._state, self._preferences = window, page, state, preferences

    def restore(self) -> None:
        """What is missing or damaged takes its usual value."""
        stored = self._preferences.arrangement

        def size(name: str, usual: int) -> int:
            text = stored.get(name, "")
            return int(text) if text.isdecimal() and len(text) < 5 else usual

        if not self._window.restoreGeometry(QByteArray.fromBase64(stored.get("geometry", "").encode(errors="replace"))):
            self._window.resize(USUAL_SIZE.boundedTo(self._window.screen().availableSize() * 0.94))
        self._page.set_shares(size("dock", DOCK_WIDTH), size("table", TABLE_HEIGHT))
        self._state.set_panel(stored["panel"] if stored.get("panel") in REMEMBERED_PANELS else NEARBY)
        self._state.show_table(stored.get("shows_table") == "True")

    def remember(self) -> None:
        dock, table = self._page.shares
        geometry = bytes(self._window.saveGeometry().toBase64().data()).decode()
        parts = {
            "geometry": geometry,
            "dock": dock,
            "table": table,
            "panel": self._state.panel,
            "shows_table": self._state.shows_table,
        }
        self._preferences.arrangement = {name: str(value) for name, value in parts.items()}

    def reset(self) -> None:
        self._preferences.arrangement = {}
        self._window.showNormal()
        self.restore()
