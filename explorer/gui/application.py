"""The one Qt application of the process."""

import os
import sys

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication

from explorer.desktop_entry import APP_ID
from explorer.errors import InputError
from explorer.gui.dialogs import APP_NAME


def application(*, needs_display: bool = True) -> QCoreApplication:
    # Without a display Qt aborts the whole process, script and all.
    named = map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    is_headless = sys.platform == "linux" and not any(named)
    if is_headless and needs_display:
        raise InputError("There is no display to open the window on. Use a desktop session, or a command from --help.")
    if existing := QApplication.instance():
        return existing
    app = QApplication([APP_NAME, *(["-platform", "offscreen"] if is_headless else [])])
    app.setApplicationName(APP_NAME)
    app.setDesktopFileName(APP_ID)
    app.setStyle("Fusion")
    return app
