"""Someone who does anything at any time, and checks now and then that the window still makes sense."""

import random
from collections import Counter
from contextlib import suppress

import numpy as np
import psutil
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QDialog, QMessageBox, QTabBar

import explorer
from explorer.folders import recovery_folder
from explorer.gui.actions import ENTRIES
from explorer.gui.runner import Runner
from explorer.training.reports import Steering
from tests.items.logs import catalogue_file, journeys_file

QUESTIONS = ("w1", "w5 - w2 + w7", "t1-1", "Thing 2 of aisle 3", "fruit3", "nothing like it", "", "((", "king")
MOST_SPACES = 4
# These would fetch or load a model.
SHUNNED_COMMANDS, SHUNNED_BUTTONS = {"quit", "shop", "embed"}, ("Embed", "Download", "Or search a shop")


def files_in(folder):
    chance, paths = np.random.default_rng(0), []
    for name, rows, dims in (("a.txt", 300, 12), ("b.parquet", 150, 6), ("c.explorer", 6000, 32), ("flat.npy", 40, 2)):
        space = explorer.Space(chance.standard_normal((rows, dims), np.float32), [f"w{row}" for row in range(rows)])
        explorer.save(space, folder / name)
        paths.append(folder / name)
    texts = {
        "facts.csv": "word,kind\n" + "".join(f"w{row},k{row % 3}\n" for row in range(300)),
        "story.txt": "".join(f"fruit{n % 7} and fruit{n % 5} by the river\n" for n in range(2000)),
        "questions.txt": ": some\nw1 w2 w3 w4\nw2 w3 w4 w5\n",
        "damaged.bin": "3 2\n\0\1",
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    return [
        *paths,
        *(folder / name for name in texts),
        journeys_file(folder, 200),
        catalogue_file(folder),
        folder / "absent",
    ]


class RandomUser:
    def __init__(self, app, folder, seed):
        self.app, self.window, self.state, self.folder = app, app.window, app.state, folder
        self.chance, self.files, self.done, self.failures = random.Random(seed), files_in(folder), Counter(), []
        self.state.noticed.connect(self._note)
        self.actions = {
            self.drop: 10, self.command: 22, self.button: 22, self.choose: 8, self.tab: 5, self.line: 5, self.search: 6,
            self.click_map: 6, self.switch: 4, self.cancel: 3, self.close_space: 3, self.kill: 0.7, self.wait: 8,
            self.check: 2,
        }  # fmt: skip

    def act(self, count):
        for action in self.chance.choices(list(self.actions), list(self.actions.values()), k=count):
            self.done[action() or action.__name__] += 1
            self._answer_dialogs()
            while len(self.state.spaces) > MOST_SPACES:
                self.app.workspace.close_space(self.state.spaces[0])
            QApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.check()

    def leave(self):
        """In the middle of a job. The fixture then looks for processes that are left."""
        self.app.drop(self.files[2])
        shared = self.app.workspace.shared_folder.path
        self.window.files.may_quit = lambda: True
        self.window.close()
        assert not shared.exists()
        assert not list(recovery_folder().glob("*"))
        assert not list(self.folder.glob(".*.part"))

    def drop(self):
        self.app.drop(*self.chance.sample(self.files, self.chance.choice((1, 1, 1, 2))))

    def command(self):
        name = self.chance.choice([entry.name for entry in ENTRIES if entry.name not in SHUNNED_COMMANDS])
        self.window.commands[name].trigger()
        return name

    def button(self):
        if button := self._any(
            QAbstractButton, lambda each: not each.text().replace("&", "").startswith(SHUNNED_BUTTONS)
        ):
            button.click()

    def choose(self):
        if box := self._any(QComboBox, QComboBox.count):
            box.setCurrentIndex(index := self.chance.randrange(box.count()))
            box.activated.emit(index)

    def tab(self):
        if bar := self._any(QTabBar):
            bar.setCurrentIndex(self.chance.randrange(bar.count()))

    def line(self):
        if view := self._any(QAbstractItemView):
            self._click(view.viewport())

    def search(self):
        self.window.questions.ask(self.chance.choice(QUESTIONS))

    def click_map(self):
        if self.chance.random() < 0.5:
            self._click(self.app.view)
        elif self.state.current:
            self.state.pick(np.arange(self.chance.randrange(len(self.state.current.space))))

    def switch(self):
        if self.state.spaces:
            self.state.switch_to(self.chance.choice(self.state.spaces))

    def cancel(self):
        self.chance.choice(
            [runner for runner in self.app.workspace.runners if runner.busy] or self.app.workspace.runners
        ).cancel()

    def close_space(self):
        self.window.commands["close"].trigger()

    def kill(self):
        workers = [
            runner.worker.pid for runner in self.window.findChildren(Runner) if runner.worker and runner.worker.pid
        ]
        with suppress(psutil.NoSuchProcess, IndexError):
            psutil.Process(self.chance.choice(workers)).kill()

    def wait(self):
        self.app.qtbot.wait(self.chance.choice((10, 50, 300)))

    def check(self):
        """Once all is still, whatever is shown must be of the current space."""
        # A paused run would never end.
        self.app.workspace.trainer.steer(Steering())
        self.app.settle()
        assert not self.failures
        opened, picture = self.state.current, self.app.view.picture
        assert (opened is None) == (picture is None)
        if opened:
            assert opened in self.state.spaces
            assert picture.labels is opened.space.labels.names
            assert len(picture.points) == len(opened.paint.looks) == len(opened.space)
            for finding in opened.findings.values():
                assert all(opened.space.labels[found.row] == found.label for found in finding.results)
                if finding.query.is_one_label and finding.options.metric == "cosine":
                    cosines = opened.space.unit([found.row for found in finding.results]) @ opened.space.unit(
                        finding.query.rows[0]
                    )
                    np.testing.assert_allclose([found.score for found in finding.results], cosines, atol=1e-4)
            if (health := opened.judgements.get("Health")) and health.result:
                assert (health.result.rows, health.result.dims) == (len(opened.space), opened.space.dims)

    def _note(self, notice):
        if notice and "job failed" in notice.text:
            notice.offers["Copy details"]()
            self.failures.append(QApplication.clipboard().text())

    def _any(self, kind, is_fit=bool):
        found = [
            each for each in self.window.findChildren(kind) if each.isVisible() and each.isEnabled() and is_fit(each)
        ]
        return self.chance.choice(found) if found else None

    def _click(self, widget):
        place = QPoint(
            self.chance.randrange(1, max(widget.width(), 2)), self.chance.randrange(1, max(widget.height(), 2))
        )
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, place)

    def _answer_dialogs(self):
        while popup := QApplication.activePopupWidget():
            popup.close()
        while dialog := self._any(QDialog):
            if isinstance(dialog, QMessageBox):
                self.chance.choice(dialog.buttons()).click()
            elif dialog.inherits("QFileDialog") and dialog.acceptMode().value and self.chance.random() < 0.7:
                self.app.answer_file_dialog(self.folder / f"saved {self.done.total()}")
            dialog.reject() if dialog.isVisible() else None
