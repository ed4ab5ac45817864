import psutil
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QApplication

from explorer.gui.application import application
from explorer.gui.launch import collecting_on_this_thread
from explorer.gui.window import MainWindow
from tests.gui.driver import Driver


@pytest.fixture(scope="session")
def qapp():
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    return application()


@pytest.fixture
def app(qtbot):
    """A window with nothing open. The test fails if closing it leaves a process or a window behind."""
    earlier = set(psutil.Process().children())
    with collecting_on_this_thread():
        window = MainWindow()
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
        yield Driver(qtbot, window)
        window.files.may_quit = lambda: True
        window.close()
        window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    # A test that calls umap-learn or a model itself may start Python's resource tracker, which is not the window's.
    assert all("resource_tracker" in " ".join(each.cmdline()) for each in set(psutil.Process().children()) - earlier)
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def sample(app):
    app.open_sample()
    return app
