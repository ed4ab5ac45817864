"""Starts the application and runs one window until it closes."""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from threading import Thread

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QTimer

from explorer.errors import InputError
from explorer.gui.application import application
from explorer.gui.map.first_frame import FirstFrame
from explorer.gui.mishaps import reporting_errors
from explorer.gui.window import MainWindow
from explorer.space import Space

COLLECTING_MS = 1000
# Once the launch is over.
PRELOADING_MS = 2000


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
        window, loop = MainWindow(), QEventLoop()
        window.closed.connect(loop.quit)
        window.show()
        if space is not None:
            window.workspace.open_space(space)
        elif paths:
            window.opener.open_files(list(paths))
        else:
            FirstFrame(window.map_page.view, window.state)
            window.workspace.open_sample()
        window.recovery.offer()
        # The first page with a plot would stall on this import, which makes no Qt object.
        QTimer.singleShot(PRELOADING_MS, window, lambda: Thread(target=import_module, args=["pyqtgraph"]).start())
        with reporting_errors(window.state):
            loop.exec()
        window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@contextmanager
def collecting_on_this_thread() -> Iterator[None]:
    """Python's cyclic collector destroys Qt objects on whichever thread it runs, so run it from a timer instead."""
    was_enabled, timer, modules = gc.isenabled(), QTimer(interval=COLLECTING_MS), 0

    def collect() -> None:
        nonlocal modules
        # All that exists after an import is left out. That is mostly modules, and walking them would drop frames.
        if modules != len(sys.modules):
            modules = len(sys.modules)
            gc.freeze()
        due = [
            age
            for age, (count, most) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True))
            if count > most
        ]
        if due:
            gc.collect(due[-1])

    timer.timeout.connect(collect)
    timer.start()
    gc.disable()
    try:
        yield
    finally:
        timer.stop()
        gc.unfreeze()
        if was_enabled:
            gc.enable()
