"""What the window remembers between launches."""

from pathlib import Path

from PySide6.QtCore import QSettings

from explorer.folders import settings_file
from explorer.gui.theme import CHOICES

MOST_RECENT_FILES = 10


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(str(settings_file()), QSettings.Format.IniFormat)

    @property
    def theme(self) -> str:
        stored = str(self._store.value("theme"))
        return stored if stored in CHOICES else CHOICES[0]

    @theme.setter
    def theme(self, choice: str) -> None:
        self._store.setValue("theme", choice)
        self._store.sync()

    @property
    def recent_files(self) -> list[tuple[Path, Path | None]]:
        """Newest first, each with the label file that it was opened with."""
        found = []
        for index in range(MOST_RECENT_FILES):
            vectors, labels = (str(self._store.value(f"recent/{index}/{key}", "")) for key in ("vectors", "labels"))
            if vectors:
                found.append((Path(vectors), Path(labels) if labels else None))
        return found

    def remember_file(self, path: Path, labels: Path | None) -> None:
        entries = [(path, labels), *(entry for entry in self.recent_files if entry[0] != path)]
        for index, (vectors, label_file) in enumerate(entries[:MOST_RECENT_FILES]):
            self._store.setValue(f"recent/{index}/vectors", str(vectors))
            self._store.setValue(f"recent/{index}/labels", str(label_file or ""))
        self._store.sync()

    def forget_files(self) -> None:
        self._store.remove("recent")
        self._store.sync()
