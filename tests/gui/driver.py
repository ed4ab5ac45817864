"""Uses the window as a person does, with real mouse, key and drop events."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QPolygon, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit

from explorer.gui.runner import Runner

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
# Long enough for an installation that has not compiled UMAP yet.
PATIENCE_MS = 300_000


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.state, self.workspace, self.page = window.state, window.workspace, window.map_page
        self.view = self.page.view

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        QApplication.processEvents()
        self.wait(lambda: not any(runner.busy for runner in self.window.findChildren(Runner)) and self.view.is_still)
        # Qt shows a widget that the last result added to a layout by a posted event, which may still be queued.
        QApplication.sendPostedEvents()
        self.view.repaint()

    def open_sample(self):
        self.window.commands["sample"].trigger()
        self.settle()

    def open(self, space):
        self.workspace.open_space(space)
        self.settle()

    def lay_out(self, title):
        """The list goes on naming the layout in view until the chosen one is ready."""
        self.choose(self.page.top_bar.projection, title, stays=False)
        self.settle()

    def click_item(self, tree, item):
        tree.scrollToItem(item)
        self.click(tree.viewport(), tree.visualItemRect(item).center())
        self.settle()

    def drop(self, *paths):
        """Sent to the native window, so Qt itself finds the widget that takes it."""
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        place, actions = QPointF(self.window.rect().center()), Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        enter = QDragEnterEvent(place, actions, data, LEFT, NO_KEYS)
        drop = QDropEvent(place, actions, data, LEFT, NO_KEYS)
        for event in (enter, drop):
            QApplication.sendEvent(self.window.windowHandle(), event)
        assert drop.isAccepted()
        assert drop.dropAction() == Qt.DropAction.CopyAction

    def click(self, widget, place=None):
        assert widget.isVisible()
        assert widget.isEnabled()
        if place is None and widget.inherits("QCheckBox"):
            place = QPoint(8, widget.height() // 2)
        QTest.mouseClick(widget, LEFT, NO_KEYS, place or widget.rect().center())

    def click_button(self, text, inside=None):
        buttons = (inside or self.window).findChildren(QAbstractButton)
        (found,) = [button for button in buttons if text in button.text().replace("&", "") and button.isVisible()]
        self.click(found)

    def click_result(self, results, position):
        self.click(results.viewport(), results.visualItemRect(results.item(position)).center())
        self.settle()

    def lasso(self, rows, keys=Qt.KeyboardModifier.ShiftModifier):
        """Draws a box a little larger than the rows."""
        box = QPolygon([self.pixel_of(row) for row in rows]).boundingRect().adjusted(-4, -4, 4, 4)
        viewport = self.view
        QTest.mousePress(viewport, LEFT, keys, box.topLeft())
        for corner in (box.topRight(), box.bottomRight()):
            QTest.mouseMove(viewport, corner)
        QTest.mouseRelease(viewport, LEFT, keys, box.bottomLeft())
        self.settle()

    def drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, NO_KEYS, start)
        for share in (0.3, 0.6, 1):
            # pyqtgraph drops moves that come faster than 100 a second.
            self.qtbot.wait(20)
            QTest.mouseMove(widget, start + (end - start) * share)
        QTest.mouseRelease(widget, LEFT, NO_KEYS, end)

    def scroll(self, place, notches):
        viewport = self.view
        places = QPointF(place), QPointF(viewport.mapToGlobal(place))
        rest = QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(viewport, QWheelEvent(*places, *rest))
        self.settle()

    def type(self, box, text, enter=True):
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)
        if enter:
            QTest.keyClick(box, Qt.Key.Key_Return)
        self.settle()

    def search(self, text):
        self.type(self.page.top_bar.search, text)

    def press(self, keys):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        QTest.keySequence(self.window, QKeySequence(keys))
        self.settle()

    def choose(self, combo, title, stays=True):
        self.click(combo)
        item = combo.model().index(combo.findText(title), 0)
        combo.view().setCurrentIndex(item)
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        assert combo.currentText() == title or not stays

    def dialog(self):
        def shown():
            return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]

        self.wait(shown)
        return shown()[0]

    def answer_file_dialog(self, path):
        box = self.dialog().findChild(QLineEdit, "fileNameEdit")
        box.setText(str(path))
        QTest.keyClick(box, Qt.Key.Key_Return)

    def save_and_reopen(self, path):
        self.press("Ctrl+S")
        self.answer_file_dialog(path)
        self.settle()
        self.press("Ctrl+W")
        self.drop(path)
        self.settle()

    def pixel_of(self, row):
        return QPointF(*self.view.camera.viewport.to_pixels(self.view.points[row]).tolist()).toPoint()

    @property
    def message(self):
        return self.window.banner.message.text() if self.window.banner.isVisible() else None

    @property
    def listed(self):
        results = self.page.tabs.currentWidget().results
        return [results.item(position).text() for position in range(results.count())]
