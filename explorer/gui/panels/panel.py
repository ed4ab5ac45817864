"""What the tools beside the map share."""

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget


class Panel(QWidget):
    """Does no work while it is hidden, and catches up when it is shown."""

    def __init__(self, *signals: SignalInstance) -> None:
        super().__init__()
        self._is_stale = True
        for signal in signals:
            signal.connect(self._note_change)

    def refresh(self) -> None:
        raise NotImplementedError

    def lapse(self) -> None:
        """For a change while it is hidden. A job whose result would be shown as the current space's must stop."""

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._note_change()

    def _note_change(self) -> None:
        self._is_stale = not self.isVisible()
        if self._is_stale:
            self.lapse()
        else:
            self.refresh()
