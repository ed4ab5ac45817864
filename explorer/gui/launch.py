"""Starts the application and runs one window until it closes."""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop

from explorer.errors import InputError
from explorer.gui.application import application
from explorer.gui.window import MainWindow
from explorer.space import Space


def show(space: Space | None = None) -> None:
    """Opens the window on a space, or on the sample, and returns when it is closed."""
    if space is not None and not isinstance(space, Space):
        raise InputError(
            f"show takes a Space, not {type(space).__name__}. Make one with explorer.Space or explorer.load."
        )
    run_window(space=space)


def run_window(paths: Sequence[Path] = (), space: Space | None = None) -> None:
    application()
    with collecting_on_this_thread():
        window = MainWindow()
        if space is not None:
            window.workspace.open_space(space)
        elif paths:
            window.opener.open_files(list(paths))
        else:
            window.workspace.open_sample()
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        window.show()
        window.recovery.offer()
        loop.exec()
        window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class _Collector(GarbageCollector):
    """Leaves out all that exists after each import. That is mostly modules, and walking them would drop frames."""

    _modules = 0

    def check(self) -> None:
        if self._modules != len(sys.modules):
            self._modules = len(sys.modules)
            gc.freeze()
        super().check()


@contextmanager
def collecting_on_this_thread() -> Iterator[None]:
    """Python's cyclic collector destroys Qt objects on whichever thread it runs, so run it from a timer instead."""
    was_enabled = gc.isenabled()
    collector = _Collector(interval=1.0)
    try:
        yield
    finally:
        collector.timer.stop()
        gc.unfreeze()
        if was_enabled:
            gc.enable()
