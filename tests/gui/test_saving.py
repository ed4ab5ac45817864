import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit

import explorer
from explorer import mapping
from explorer.folders import recovery_folder
from tests.formats.test_project import VERSION_1

TRAIN_AND_CRASH = """
import os, sys
from pathlib import Path
from explorer.gui.launch import application
from explorer.gui.window import MainWindow
from explorer.jobs.late import job_named
from explorer.training.reports import Steering

app, window = application(), MainWindow()
job = job_named("training.trainer.train", sys.argv[1], dims=2, threads=1)
window.workspace.trainer.train(job, Path(sys.argv[1]), "Skip-gram", Steering(), print)
window.recovery.keeping.status_changed.connect(lambda: window.recovery.keeping.busy or os._exit(9))
app.exec()
"""


@pytest.fixture
def opened(app, blobs_file):
    app.drop(blobs_file)
    app.settle()
    return app.state.current


def name_selection(app, name):
    app.click_button("Name…")
    app.type(app.dialog().findChild(QLineEdit), name)


def copies():
    return list(recovery_folder().glob("*"))


def test_a_project_brings_back_the_map_the_selections_and_the_view(app, opened, tmp_path):
    app.lasso(range(0, 300, 3))
    assert opened.selection.tolist() == list(range(0, 300, 3))
    name_selection(app, "first group")
    app.choose(app.page.top_bar.colouring, "Vector length")
    app.search("w1")
    app.choose(app.page.neighbours.distance, "Euclidean")
    app.scroll(app.pixel_of(1), 2)
    before = app.view.camera.viewport, app.listed
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "work")
    app.settle()
    assert (app.window.windowTitle().split(" – ")[0], copies()) == ("work.explorer", [])
    app.choose(app.page.neighbours.distance, "Cosine")
    app.choose(app.page.top_bar.colouring, "Groups")
    app.press("Ctrl+W")

    app.drop(tmp_path / "work.explorer")
    app.wait(lambda: app.state.current)
    assert not app.workspace.projecting.busy
    app.settle()
    np.testing.assert_allclose(app.view.points, opened.charts["umap"].points, atol=1e-6)
    assert (app.view.camera.viewport, app.listed) == (pytest.approx(before[0]), before[1])
    shown = app.page.top_bar.colouring.currentText(), app.page.neighbours.distance.currentText()
    assert shown == ("Vector length", "Euclidean")
    app.choose(app.page.selection.named, "first group")
    assert app.page.selection.count.text() == "100 selected"

    app.click_button("Forget")
    app.press("Ctrl+S")
    assert explorer.load(tmp_path / "work.explorer").study.selections == {}


def test_the_version_1_project_opens_as_it_was_left(app):
    app.drop(VERSION_1)
    app.settle()
    assert app.view.camera.place == pytest.approx((0.25, -0.125, 400))
    assert (app.state.tool, app.state.current.style.colour, app.state.current.umap_settings.seed) == (
        "analogy",
        "length",
        7,
    )
    assert (app.page.analogy.method.currentText(), app.page.analogy.exclude.isChecked()) == ("3CosMul", False)
    assert app.state.focus.query.rows == [0, 2, 3]


def test_a_selection_and_a_list_are_exported(app, opened, blobs, blobs_file, tmp_path):
    app.click_button("Draw a Lasso")
    app.lasso(range(1, 300, 3), Qt.KeyboardModifier.NoModifier)
    app.click_button("Export…")
    app.answer_file_dialog(tmp_path / "group")
    app.settle()
    np.testing.assert_array_equal(explorer.load(tmp_path / "group.csv").vectors, blobs.vectors[1::3])
    app.search("w0")
    app.window.commands["export list"].trigger()
    app.answer_file_dialog(tmp_path / "near.parquet")
    app.settle()
    near = explorer.load(tmp_path / "near.parquet")
    assert (near.labels, near.metadata.column_names) == (app.listed, ["score"])
    app.press("Ctrl+Shift+A")
    assert len(opened.selection) == 21


def test_named_selections_are_not_dropped_in_silence(app, opened, blobs_file, tmp_path):
    app.lasso([0])
    name_selection(app, "mine")
    app.drop(blobs_file)
    app.settle()
    assert app.state.spaces[0] is opened
    assert not app.window.close()
    app.click(app.dialog().button(app.dialog().StandardButton.Save))
    app.answer_file_dialog(tmp_path / "vectors.bin")
    app.settle()
    assert "not in a project file" in app.dialog().text()
    app.click(app.dialog().button(app.dialog().StandardButton.Discard))
    assert (app.window.isVisible(), copies()) == (False, [])


@pytest.mark.parametrize("answer", ["Open", "Discard", "Cancel"])
def test_vectors_that_were_trained_before_a_crash_are_offered_again(app, corpus_file, answer):
    assert subprocess.run([sys.executable, "-c", TRAIN_AND_CRASH, corpus_file]).returncode == 9
    app.window.recovery.offer()
    assert "“topics Skip-gram”" in app.dialog().text()
    app.click(app.dialog().button(getattr(app.dialog().StandardButton, answer)))
    app.settle()
    if answer == "Open":
        assert app.state.current.unsaved
        np.testing.assert_array_equal(
            app.state.current.space.vectors, explorer.train(corpus_file, dims=2, threads=1).vectors
        )
    assert bool(copies()) == (answer != "Discard")
    assert app.window.close() == (answer != "Open")
    assert bool(copies()) == (answer != "Discard")


def test_work_in_a_living_window_is_not_offered(app, opened):
    app.lasso([0])
    name_selection(app, "mine")
    assert copies()
    app.window.recovery.offer()
    assert not [dialog for dialog in app.window.findChildren(QDialog) if dialog.isVisible()]


def test_a_mapped_file_that_is_overwritten_gives_a_message_and_a_working_window(app, tmp_path):
    rows = mapping.SMALLEST_MAPPED_BYTES // 4 // 8192
    # A sparse file takes no time to write.
    vectors = np.lib.format.open_memmap(tmp_path / "big.npy", "w+", np.float32, (rows, 8192))
    vectors[:5, :5] = np.eye(5) + 1
    del vectors
    app.drop(tmp_path / "big.npy")
    app.settle()
    app.search("0")
    assert app.listed == ["1", "2", "3", "4"]
    (tmp_path / "big.npy").write_bytes(b"")
    app.search("1")
    assert app.message == "big.npy has been rewritten since it was opened. Open it again."
