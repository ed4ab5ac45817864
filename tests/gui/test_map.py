import itertools
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QProgressBar

import explorer
from explorer.charting.style import LAYERS, Style
from explorer.drawing.viewport import map_points
from explorer.gui import theme
from explorer.gui.status_bar import show_fraction


def assert_labels_are_apart(view):
    boxes = [*view.names.boxes.values(), *view.names.region_boxes.values()]
    assert all(not a.intersects(b) for a, b in itertools.combinations(boxes, 2))
    assert all(view.rect().contains(box.toRect()) for box in boxes)


def test_every_row_is_in_view_and_drawn(sample):
    sample.state.set_style(Style(hidden_layers=tuple(LAYERS)))
    sample.settle()
    image = sample.view.grab().toImage()
    pixels = sample.view.camera.viewport.to_pixels(sample.view.points).astype(int).tolist()
    assert all(image.valid(*pixel) and image.pixelColor(*pixel) != QColor(theme.LIGHT.canvas) for pixel in pixels)


def test_labels_never_overlap_and_more_appear_on_zooming_in(sample):
    view, centre = sample.view, sample.view.rect().center()
    overview = set(view.names.boxes)
    assert len(overview) + len(view.names.region_boxes) > 20
    assert_labels_are_apart(view)
    for _ in range(3):
        sample.scroll(centre, 3)
        assert_labels_are_apart(view)
    pixels = view.camera.viewport.to_pixels(view.points[list(overview)])
    still_in_view = ((pixels > 0) & (pixels < (view.width(), view.height()))).all(axis=1).sum()
    assert len(view.names.boxes) > 3 * still_in_view


def test_the_wheel_zooms_about_the_mouse_within_limits_and_a_drag_pans(sample):
    camera, place = sample.view.camera, sample.pixel_of(500)
    home = camera.viewport
    sample.scroll(place, 2)
    assert camera.viewport.scale > 1.5 * home.scale
    assert (sample.pixel_of(500) - place).manhattanLength() <= 3
    place = sample.pixel_of(500)
    sample.drag(sample.view, QPoint(300, 300), QPoint(380, 340))
    assert (sample.pixel_of(500) - place - QPoint(80, 40)).manhattanLength() <= 2
    assert sample.state.focus is None
    for notches in (200, -200):
        sample.scroll(place, notches)
        assert 59 < camera.viewport.scale < 4.1e6
    sample.press("Ctrl+0")
    np.testing.assert_allclose(camera.viewport, home, rtol=1e-3)


def test_the_keyboard_moves_the_map(sample):
    place, scale = sample.pixel_of(0), sample.view.camera.viewport.scale
    QTest.keyClick(sample.view, Qt.Key.Key_Left)
    assert sample.pixel_of(0) - place == QPoint(80, 0)
    QTest.keyClick(sample.view, Qt.Key.Key_Plus)
    sample.settle()
    assert round(sample.view.camera.viewport.scale / scale, 3) == 2


def test_hovering_and_clicking_a_label_or_a_bare_point(sample):
    view, space = sample.view, sample.state.current.space
    named, box = next(iter(view.names.boxes.items()))
    QTest.mouseMove(view, box.center().toPoint())
    sample.wait(lambda: sample.state.hovered == named)
    sample.click(view, box.center().toPoint())
    sample.settle()
    expected = space.neighbours(space.labels[named], 20)
    assert sample.listed == [found.label for found in expected]
    assert set(view.picture.marks.colours) == {named, *(found.row for found in expected)}
    assert view.grab().toImage().pixelColor(sample.pixel_of(named)).name() == theme.LIGHT.warning
    assert_labels_are_apart(view)

    sample.click(view, QPoint(3, 3))
    assert (sample.state.focus, len(view.picture.marks.colours)) == (None, 0)
    sample.scroll(sample.pixel_of(19_000), 14)
    sample.click(view, sample.pixel_of(19_000))
    sample.settle()
    assert sample.state.focus.query.rows == [19_000]


def test_the_theme_follows_the_system_until_one_is_chosen(sample, monkeypatch):
    def background():
        return sample.view.grab().toImage().pixelColor(2, 2).name()

    assert background() == theme.LIGHT.canvas
    # The offscreen platform has no system theme to change.
    hints = QGuiApplication.styleHints()
    monkeypatch.setattr(hints, "colorScheme", lambda: Qt.ColorScheme.Dark)
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert background() == theme.DARK.canvas
    sample.window.commands["light"].trigger()
    assert (background(), sample.window.preferences.theme) == (theme.LIGHT.canvas, "light")


def test_every_page_fits_a_small_screen(sample):
    sample.search("king - man + woman")
    for keys in ("Ctrl+2", "Ctrl+3", "Ctrl+1"):
        sample.press(keys)
    needed = sample.window.minimumSizeHint()
    assert needed.width() <= 1200
    assert needed.height() <= 640


def test_labels_keep_their_places_during_a_pan(sample):
    view = sample.view
    view.camera.zoom(6)
    sample.settle()
    inner = QRectF(view.rect()).adjusted(150, 80, -150, -80)
    before = {row: box for row, box in view.names.boxes.items() if inner.contains(box)}
    for _ in range(9):
        view.camera.pan(-7.3, 3.1)
        view.repaint()
    moves = np.array([(view.names.boxes[row].topLeft() - box.topLeft()).toTuple() for row, box in before.items()])
    assert len(moves) > 20
    assert np.abs(moves - (9 * 7.3, 9 * 3.1)).max() <= 1


def test_regions_are_named_at_three_levels_and_a_click_on_a_name_selects_one(sample):
    view, regions, levels = sample.view, sample.state.current.regions, []
    region, box = next(iter(view.names.region_boxes.items()))
    sample.click(view, box.center().toPoint())
    np.testing.assert_array_equal(sample.state.current.selection, regions.rows(region))
    sample.state.select(None)
    for _ in range(4):
        sample.settle()
        levels.append({regions.all[number].level for number in view.names.region_boxes})
        view.camera.zoom(3.3)
    assert levels == [{0}, {1}, {2}, set()]


def test_names_that_were_drawn_for_another_space_cannot_be_clicked(app, blobs):
    app.open(blobs)
    app.open_sample()
    place = next(iter(app.view.names.region_boxes.values())).center()
    assert app.view.region_at(place) is not None
    app.state.switch_to(app.state.spaces[0])
    assert app.view.names.at(app.view.picture, place) == (None, None)


def test_progress_does_not_repaint_the_window_in_the_middle_of_a_change(sample, monkeypatch):
    bar, paints = QProgressBar(sample.window), []
    bar.show()
    sample.qtbot.wait(50)
    monkeypatch.setattr(sample.view, "paint_map", paints.append)
    for fraction in (0.2, None, 0.9):
        sample.view.update()
        show_fraction(bar, fraction)
    assert (paints, bar.value()) == ([], 900)
    sample.wait(lambda: paints)


def test_a_search_flies_to_its_result_and_marks_neighbours_that_landed_far(sample):
    home = sample.view.camera.viewport.scale
    sample.search("guitar")
    assert sample.view.camera.viewport.scale > 3 * home
    assert sample.view.rect().contains(sample.pixel_of(sample.state.focus.query.rows[0]))
    sample.search("mercury")
    marks, points = sample.view.picture.marks, sample.view.points
    far = [row for row, is_far in marks.spokes.items() if is_far]
    assert far == [row for row in marks.spokes if np.linalg.norm(points[row] - marks.hub) > 0.2] != []
    assert sample.page.neighbours.far.text().startswith(f"{len(far)} of these")


def test_the_trust_figure_is_measured_and_colours_the_rows(app, blobs):
    app.open(blobs)
    points = app.view.points
    assert app.page.trust.figure.text() == f"{explorer.neighbours_kept(blobs, points):.0%} of neighbours kept"
    app.click(app.page.trust.figure)
    app.settle()
    shown = app.state.current.paint.attributes["kept"].values
    np.testing.assert_array_equal(shown, explorer.neighbours_kept(blobs, points, by_row=True))
    assert app.page.legend.histogram.isVisible()
    app.click(app.page.trust.figure)
    assert app.state.current.style.colour == "regions"


def test_a_drag_turns_a_3d_view_and_points_can_still_be_clicked(app, blobs):
    app.open(blobs)
    for title in ("UMAP in 3-D", "PCA in 3-D"):
        app.lay_out(title)
        before, camera = app.view.points, app.view.camera.viewport
        app.drag(app.view, QPoint(300, 300), QPoint(400, 330))
        app.settle()
        assert app.view.camera.viewport == camera
        assert np.abs(app.view.points - before).max() > 0.1
    assert app.view.picture.guides[2].ends[1].startswith("PC 3: ")
    app.state.set_style(Style(hidden_layers=("labels",)))
    app.settle()
    outermost = int(app.view.points[:, 0].argmax())
    app.click(app.view, app.pixel_of(outermost))
    app.settle()
    assert app.state.focus.query.rows == [outermost]


def test_axes_of_words_and_a_query_that_lands_on_them(sample):
    space, (across, up) = sample.state.current.space, sample.page.context_bar.axes
    sample.lay_out("Axes of words")
    sample.type(across, "woman - man")
    sample.type(up, "rich - pooor")
    assert ("pooor" in sample.message, sample.state.current.projection) == (True, "umap")
    sample.type(up, "rich - poor")
    expected = explorer.project(space, axes=("woman - man", "rich - poor"))
    np.testing.assert_allclose(sample.view.points, map_points(expected), atol=1e-6)
    assert [guide.ends for guide in sample.view.picture.guides] == [("man", "woman"), ("poor", "rich")]
    sample.search(str((3 * space.working[700]).tolist()))
    assert sample.listed[0] == space.labels[700]
    np.testing.assert_allclose(sample.view.picture.marks.landing, sample.view.points[700], atol=1e-5)
    sample.lay_out("UMAP")
    np.testing.assert_allclose(sample.view.picture.marks.landing, sample.view.points[700], atol=1e-5)


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_the_view_is_exported(sample, tmp_path, suffix):
    sample.search("guitar")
    sample.press("Ctrl+P")
    sample.answer_file_dialog(tmp_path / f"map.{suffix}")
    sample.settle()
    assert sample.message == f"Saved the map to map.{suffix}."
    if suffix == "png":
        image = QImage(tmp_path / "map.png")
        assert image.width() == 3 * sample.view.camera.viewport.width
        assert image.pixelColor(3 * sample.pixel_of(sample.state.focus.query.rows[0])).name() == theme.LIGHT.warning
    else:
        texts = {element.text for element in ElementTree.parse(tmp_path / "map.svg").findall(".//{*}text")}
        assert "guitar" in texts
        assert any(text.startswith("UMAP of 20,000 rows") for text in texts)
