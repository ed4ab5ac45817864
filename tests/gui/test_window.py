"""What belongs to the window as a whole."""

import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit

import explorer
from explorer.folders import cache_folder, settings_file
from explorer.gui.actions import ENTRIES, PAGES
from explorer.gui.map.first_frame import FirstFrame
from explorer.gui.mishaps import reporting_errors
from explorer.gui.panels.duplicates import DuplicatesPanel
from explorer.gui.panels.inspect import InspectPanel
from explorer.gui.preferences import Preferences
from explorer.gui.window import MainWindow
from tests.gui.random_user import RandomUser


def test_the_palette_finds_and_runs_only_what_can_be_done(sample):
    sample.press("Ctrl+Shift+P")
    palette = sample.dialog()
    QTest.keyClicks(palette.box, "isolate")
    assert palette.list.topLevelItemCount() == 0
    sample.type(palette.box, "bias", enter=False)
    QTest.keyClick(palette.box, Qt.Key.Key_Down)
    QTest.keyClick(palette.box, Qt.Key.Key_Return)
    sample.settle()
    assert sample.window.pages["judge"].tab.TITLE == "Bias tests"
    assert list(sample.state.current.judgements) == ["Bias tests"]


def test_the_sheet_has_every_shortcut_and_none_is_used_twice(app):
    app.press("F1")
    shown = {each.text() for each in app.dialog().findChildren(QLabel)}
    assert {app.window.commands[entry.name].shortcut().toString() for entry in ENTRIES if entry.keys} <= shown
    keys = [key for entry in ENTRIES for key in entry.keys]
    assert len(keys) == len(set(keys))
    app.dialog().reject()


@pytest.mark.parametrize("page", PAGES)
def test_tab_reaches_every_control(sample, page):
    sample.state.set_page(page)
    sample.settle()
    window, reached = sample.window, set()
    for _ in range(100):
        window.focusNextChild()
        reached.add(window.focusWidget())
    controls = [each for kind in (QAbstractButton, QComboBox, QLineEdit) for each in window.findChildren(kind)]
    assert not [
        each for each in controls if each.isVisible() and each.isEnabled() and not {each, each.parent()} & reached
    ]


def test_the_arrangement_is_remembered_and_can_be_reset(sample):
    usual = sample.page.shares
    sample.press("Ctrl+T")
    sample.press("Ctrl+5")
    sample.page.set_shares(360, 180)
    sample.window.arrangement.remember()
    other = MainWindow()
    other.resize(1280, 720)
    other.show()
    sample.qtbot.wait(50)
    assert (other.map_page.shares, other.state.panel, other.state.shows_table) == ((360, 180), "regions", True)
    other.close()
    other.deleteLater()
    sample.window.commands["arrangement"].trigger()
    sample.settle()
    assert (sample.page.shares, sample.state.panel, sample.state.shows_table) == (usual, "nearby", False)


def test_a_damaged_settings_file_is_rebuilt(qapp):
    damage = (
        np.random.default_rng(0).bytes(3000) + b"\n[arrangement]\ndock=wide\ngeometry=@Variant(\\0\n[recent]\n0=[1]\n"
    )
    settings_file().write_bytes(damage)
    window = MainWindow()
    window.choose_theme("dark")
    window.close()
    window.deleteLater()
    assert b"theme=dark" in settings_file().read_bytes()
    assert (Preferences().theme, Preferences().recent_files) == ("dark", [])


def test_an_unexpected_error_is_a_message_and_the_work_stays(sample, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", lambda *error: None)
    sample.state.name_selection("mine", np.arange(3))
    with reporting_errors(sample.state):
        QTimer.singleShot(0, lambda: 1 / 0)
        sample.wait(lambda: sample.message)
    assert "ZeroDivisionError" in sample.message
    sample.click_button("Copy details")
    assert "test_window.py" in QGuiApplication.clipboard().text()
    assert list(sample.state.current.named_selections) == ["mine"]


def test_the_last_first_frame_stands_in_until_the_map_is_live(app):
    FirstFrame(app.view, app.state)
    app.open_sample()
    app.wait((cache_folder() / "sample.png").exists)
    live = app.view.grab().toImage()
    app.press("Ctrl+W")
    FirstFrame(app.view, app.state)
    assert app.view.stand_in.size() == live.size()
    app.open_sample()
    assert app.view.stand_in is None


def test_two_processes_share_a_cache_that_was_damaged(blobs_file, tmp_path):
    def lay_out_twice():
        commands = (
            [sys.executable, "-m", "explorer", "project", blobs_file, "-o", tmp_path / f"{n}.npy"] for n in range(2)
        )
        assert [process.wait() for process in list(map(subprocess.Popen, commands))] == [0, 0]
        return [np.load(tmp_path / f"{n}.npy") for n in range(2)]

    first = lay_out_twice()
    (entry,) = (cache_folder() / "layouts").iterdir()
    whole = entry.read_bytes()
    entry.write_bytes(whole[:100])
    assert all((each == explorer.project(explorer.load(blobs_file))).all() for each in first + lay_out_twice())
    assert entry.read_bytes() == whole


def test_a_random_user(app, tmp_path):
    user = RandomUser(app, tmp_path, seed=1)
    user.act(250)
    assert len(user.done) > 15
    user.leave()


@pytest.mark.parametrize("panel", ["inspect", "duplicates"])
def test_a_hidden_panel_drops_its_work_on_a_space_that_has_gone(app, blobs, panel):
    app.open(explorer.Space(blobs.vectors[:5]))
    app.open(explorer.Space(np.vstack([blobs.vectors, blobs.vectors[200:]])))
    small, large = app.state.spaces
    app.state.set_panel(panel)
    app.settle()
    if panel == "inspect":
        app.state.select(np.arange(200, 300))
    else:
        app.window.findChild(DuplicatesPanel).slider.setValue(999)
    app.state.set_panel("nearby")
    app.state.switch_to(small)
    app.settle()
    assert small.selection is None
    app.state.switch_to(large)
    app.state.set_panel(panel)
    app.settle()
    if panel == "inspect":
        assert app.window.findChild(InspectPanel).matrix.labels
    else:
        assert len(app.window.findChild(DuplicatesPanel).groups) == 100
