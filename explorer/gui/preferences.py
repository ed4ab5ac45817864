"""What the window remembers between launches."""

from PySide6.QtCore import QSettings

from explorer.folders import settings_file
from explorer.formats.request import Request
from explorer.gui.theme import CHOICES

MOST_RECENT_FILES = 10


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(str(settings_file()), QSettings.Format.IniFormat)

    @property
    def arrangement(self) -> dict[str, str]:
        keys = (key for key in self._store.allKeys() if key.startswith("arrangement/"))
        return {key.removeprefix("arrangement/"): str(self._store.value(key)) for key in keys}

    @arrangement.setter
    def arrangement(self, parts: dict[str, str]) -> None:
        self._store.remove("arrangement")
        for name, value in parts.items():
            self._store.setValue(f"arrangement/{name}", value)
        self._store.sync()

    @property
    def theme(self) -> str:
        stored = str(self._store.value("theme"))
        return stored if stored in CHOICES else CHOICES[0]

    @theme.setter
    def theme(self, choice: str) -> None:
        self._store.setValue("theme", choice)
        self._store.sync()

    @property
    def recent_files(self) -> list[Request]:
        """Newest first, each as it was opened."""
        stored = (self._store.value(f"recent/{index}", "") for index in range(MOST_RECENT_FILES))
        return list(filter(None, (Request.from_text(str(text)) for text in stored)))

    def remember_file(self, request: Request) -> None:
        entries = [request, *(entry for entry in self.recent_files if entry.path != request.path)]
        for index, entry in enumerate(entries[:MOST_RECENT_FILES]):
            self._store.setValue(f"recent/{index}", entry.as_text())
        self._store.sync()

    def forget_files(self) -> None:
        self._store.remove("recent")
        self._store.sync()
