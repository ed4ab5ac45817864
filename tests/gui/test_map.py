import itertools

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtTest import QTest

from explorer.gui import theme


def assert_labels_are_apart(view):
    assert all(not a.intersects(b) for a, b in itertools.combinations(view.names.boxes.values(), 2))
    assert all(view.rect().contains(box.toRect()) for box in view.names.boxes.values())


def test_every_row_is_in_view_and_drawn(sample):
    sample.view.names.hide()
    image = sample.view.viewport().grab().toImage()
    pixels = sample.view.camera.viewport.to_pixels(sample.view.points).astype(int).tolist()
    assert all(image.valid(*pixel) and image.pixelColor(*pixel) != QColor(theme.LIGHT.canvas) for pixel in pixels)


def test_labels_never_overlap_and_more_appear_on_zooming_in(sample):
    view, centre = sample.view, sample.view.rect().center()
    overview = set(view.names.boxes)
    assert len(overview) > 40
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
    sample.drag(sample.view.viewport(), QPoint(300, 300), QPoint(380, 340))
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
    QTest.mouseMove(view.viewport(), box.center().toPoint())
    sample.wait(lambda: sample.state.hovered == named)
    sample.click(view.viewport(), box.center().toPoint())
    sample.settle()
    expected = space.neighbours(space.labels[named], 20)
    assert sample.listed == [found.label for found in expected]
    lit = {tuple(spot) for spot in np.float32(view.highlights.getData()).T}
    assert lit == {tuple(view.points[row]) for row in (named, *(found.row for found in expected))}
    assert_labels_are_apart(view)

    sample.click(view.viewport(), QPoint(3, 3))
    assert (sample.state.focus, len(view.highlights.data)) == (None, 0)
    sample.scroll(sample.pixel_of(19_000), 14)
    sample.click(view.viewport(), sample.pixel_of(19_000))
    sample.settle()
    assert sample.state.focus.query.rows == [19_000]


def test_the_theme_follows_the_system_until_one_is_chosen(sample, monkeypatch):
    def background():
        return sample.view.viewport().grab().toImage().pixelColor(2, 2).name()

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
