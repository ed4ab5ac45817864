import gzip
import tempfile

import numpy as np
import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

import explorer
from explorer.drawing.viewport import map_points
from explorer.gui.preferences import Preferences


@pytest.fixture
def endless_file(tmp_path):
    """Seconds of work to read."""
    (tmp_path / "endless.txt.gz").write_bytes(
        gzip.compress("".join(f"{row} 1 1\n" for row in range(300_000)).encode(), 1) * 100
    )
    return tmp_path / "endless.txt.gz"


def test_the_sample_opens_laid_out_without_a_worker(sample):
    assert sample.view.points is sample.state.current.charts["umap"].points
    assert sample.window.status.shape.text() == "20,000 rows × 100 dimensions"
    assert sample.page.neighbours.hints["Wikipedia sample"].isVisible()
    assert sample.workspace.projecting.worker.pid is None
    assert sample.view.width() >= 2 / 3 * sample.window.width()


def test_a_dropped_file_shows_pca_then_glides_into_umap(app, blobs, blobs_file, home):
    app.drop(blobs_file)
    app.wait(lambda: app.view.points is not None)
    opened = app.state.current
    assert app.view.points is opened.charts["pca"].points
    assert app.page.top_bar.projection.currentText() == "PCA"
    frames = []
    app.view.stage.glide.valueChanged.connect(lambda: frames.append(app.view.points))
    app.settle()
    assert frames[-1] is app.view.points is opened.charts["umap"].points
    assert any(
        frame is not opened.charts["umap"].points and frame is not opened.charts["pca"].points for frame in frames
    )
    assert app.page.top_bar.projection.currentText() == "UMAP"
    np.testing.assert_array_equal(opened.charts["umap"].points, map_points(explorer.project(blobs)))

    statuses = []
    app.workspace.projecting.status_changed.connect(lambda: statuses.append(app.workspace.projecting.status))
    app.drop(blobs_file)
    app.settle()
    assert app.state.spaces == [app.state.current] != [opened]
    np.testing.assert_array_equal(app.state.current.charts["umap"].points, opened.charts["umap"].points)
    assert {status.text for status in statuses if status} <= {"Starting UMAP", "Finding the regions"}


def test_umaps_settings_can_be_changed(app, blobs, blobs_file):
    app.drop(blobs_file)
    app.settle()
    app.click(app.page.top_bar.settings)
    popover = app.page.top_bar.popover
    app.type(popover.form.boxes["neighbours"], "30", enter=False)
    assert not popover.form.boxes["min_dist"].isEnabled()
    app.click(popover.classic)
    app.type(popover.form.boxes["min_dist"], "0.5", enter=False)
    app.click(popover.apply)
    app.settle()
    np.testing.assert_array_equal(app.view.points, map_points(explorer.project(blobs, neighbours=30, min_dist=0.5)))
    app.choose(app.page.top_bar.projection, "PCA")
    app.settle()
    assert app.view.points is app.state.current.charts["pca"].points


def test_the_open_dialog_recent_files_and_a_dropped_pair(app, tmp_path):
    np.save(tmp_path / "a&b.npy", np.eye(2))
    (tmp_path / "names.txt").write_text("left\nright\n")
    (tmp_path / "other.vec").write_text("up 0 1\n")
    app.drop(tmp_path / "names.txt", tmp_path / "a&b.npy")
    app.settle()
    app.press("Ctrl+W")
    assert app.page.invitation.isVisible()
    app.press("Ctrl+O")
    app.answer_file_dialog(tmp_path / "other.vec")
    app.settle()
    assert app.state.current.space.labels == ["up"]

    app.window.recent_menu.aboutToShow.emit()
    newest, older = app.window.recent_menu.actions()[:2]
    assert (newest.text().split()[0], older.text().split()[0]) == ("other.vec", "a&&b.npy")
    older.trigger()
    app.settle()
    assert app.state.current.space.labels == ["left", "right"]
    assert len(Preferences().recent_files) == 2
    app.choose(app.page.top_bar.spaces, "other.vec")
    assert app.window.windowTitle().startswith("other.vec")


def test_a_bad_file_gets_one_message_and_what_was_open_stays(sample, tmp_path):
    sample.search("king")
    before = sample.state.current, sample.listed
    (tmp_path / "bad.txt").write_text("a 1 2\nb 1 2\n<b>c 1\nd 1 2\n")
    sample.drop(tmp_path / "bad.txt")
    sample.settle()
    assert sample.message == "Cannot read bad.txt: line 3 (“<b>c”) has 1 value, not 2. Correct or delete that line."
    assert (sample.state.current, sample.listed) == before
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in sample.window.findChildren(QLabel))


def test_one_bad_file_among_several_is_still_reported(app, tmp_path):
    (tmp_path / "good.txt").write_text("a 1 2\na 2 1\n")
    app.drop(tmp_path / "absent.txt", tmp_path / "good.txt")
    app.settle()
    assert "absent.txt" in app.message
    app.click_button("1 note")
    assert "a label that an earlier row has" in app.message


def test_surplus_numbers_can_be_accepted_as_a_label(app, tmp_path):
    (tmp_path / "os.txt").write_text("linux 1 2\nwindows 98 1 3\nbsd 2 2\n")
    app.drop(tmp_path / "os.txt")
    app.settle()
    app.click_button("numbers in labels")
    app.settle()
    assert app.state.current.space.labels[1] == "windows 98"


def test_loading_shows_progress_and_can_be_cancelled(sample, endless_file, blobs_file):
    strip = sample.window.status.strips[sample.workspace.loading]
    sample.drop(endless_file)
    sample.wait(lambda: strip.bar.value() > 0)
    assert strip.text.text() == "Reading endless.txt.gz"
    sample.click(strip.cancel)
    assert not strip.isVisible()
    sample.drop(blobs_file)
    sample.wait(lambda: len(sample.state.spaces) > 1)
    assert [opened.name for opened in sample.state.spaces] == ["Wikipedia sample", "blobs.txt"]


def test_killing_the_worker_gives_a_message_and_a_working_window(app, blobs_file):
    app.drop(blobs_file)
    app.wait(lambda: app.workspace.projecting.worker.pid)
    psutil.Process(app.workspace.projecting.worker.pid).kill()
    app.settle()
    assert "stopped unexpectedly" in app.message
    app.click_button("Try again")
    app.search("w0")
    assert len(app.listed) == 20
    assert app.view.points is app.state.current.charts["umap"].points


def test_closing_in_mid_job_leaves_no_process_and_no_file(tmp_path, monkeypatch, request, blobs_file, endless_file):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    app = request.getfixturevalue("app")
    app.drop(blobs_file, endless_file)
    app.wait(lambda: app.workspace.projecting.worker.pid)
    workers = [app.workspace.loading.worker.pid, app.workspace.projecting.worker.pid]
    assert app.window.close()
    assert not any(map(psutil.pid_exists, workers))
    assert not list((tmp_path / "scratch").iterdir())


@pytest.mark.parametrize(
    "vectors",
    [[[1, 2, 3]], [[1], [2]], [[1, 2, 3]] * 3, [[0, 0, 0], [np.nan, 1, 1]], [[1, 0, 0], [0, 1, 0], [0, 0, 0]]],
)
def test_awkward_spaces_survive_every_tool(app, vectors):
    app.workspace.open_space(explorer.Space(vectors, ["<i>a</i>", "\u202e", ""][: len(vectors)]))
    app.settle()
    for colouring in ("Row order", "Vector length", "One colour"):
        app.choose(app.page.top_bar.colouring, colouring)
        app.click(app.view, app.pixel_of(0))
        app.settle()
    app.search('2*"<i>a</i>" - "<i>a</i>"')
    app.window.repaint()
    assert np.isfinite(app.view.points).all()
    assert app.state.focus or "has no neighbours" in app.message
