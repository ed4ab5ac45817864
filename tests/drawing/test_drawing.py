import itertools

import numpy as np
import pytest

from explorer.arrays import frozen
from explorer.drawing import lettering
from explorer.drawing.picking import nearest_point
from explorer.drawing.raster import rasterise
from explorer.drawing.viewport import Viewport, map_points

VIEW = Viewport(-1.0, 1.0, 256.0, 512, 512)
PALETTE = np.array([[255, 0, 0], [0, 0, 255]])
WHITE = 0xFFFFFFFF


def draw(points, colours, view=VIEW):
    return rasterise(frozen(np.array(points, np.float32)), frozen(np.array(colours, np.uint8)), PALETTE, 0xFFFFFF, view)


def test_every_point_is_drawn_on_its_own_pixel_and_order_is_irrelevant():
    random = np.random.default_rng(0)
    pixels, colours = random.integers(-60, 572, (200_000, 2)), random.integers(2, size=200_000)
    points = (pixels + 0.5) / (256, -256) + (-1, 1)
    image = draw(points, colours)
    expected = np.zeros((512, 512), bool)
    inside = pixels[((pixels >= 0) & (pixels < 512)).all(axis=1)]
    expected[inside[:, 1], inside[:, 0]] = True
    np.testing.assert_array_equal(image != WHITE, expected)
    np.testing.assert_array_equal(draw(points[::-1], colours[::-1]), image)


def test_a_lone_point_is_a_disc_of_its_colour_and_shows_from_just_outside():
    image = draw([[0, 0], [-1.005, 0.5]], [0, 1])
    assert (int(image[256, 256]) & 0xFFFFFF, image[256, 270]) == (pytest.approx(0xFF0000, abs=0x0808), WHITE)
    assert image[128, 0] != WHITE
    assert (draw([[0, 0]], [0], Viewport(0.9, 0.9, 4e6, 9, 9)) == WHITE).all()


def test_picking_finds_the_nearest_point_within_reach():
    points = map_points(np.array([[-1, -1], [0, 0], [0, 0], [1, 1]]))
    assert [nearest_point(points, x, x, 0.3) for x in (0.1, 0.5, 0.9)] == [1, -1, 3]


def test_label_candidates_favour_early_rows_and_hold_still_in_a_pan():
    points = map_points(np.random.default_rng(0).uniform(-1, 1, (50_000, 2)))
    before, after = (set(lettering.candidates(points, VIEW._replace(left=left)).tolist()) for left in (-1.0, -0.99))
    assert 0 in before
    assert before == after


def test_placed_labels_keep_clear_of_each_other_the_edges_and_obstacles():
    random = np.random.default_rng(0)
    anchors, sizes = random.uniform(-20, 420, (500, 2)), random.uniform((20, 12), (90, 18), (500, 2))
    obstacle, styles = np.array([[100.0, 100, 200, 200]]), np.tile([3.0, 0, 8], (500, 1))
    corners = lettering.place(anchors, sizes, styles, obstacle, np.zeros((0, 4)), 400, 400)
    boxes = np.hstack([corners, corners + sizes])[~np.isnan(corners[:, 0])]
    assert len(boxes) > 50
    assert 0 <= boxes.min() < boxes.max() <= 400
    for a, b in itertools.combinations([*boxes, *obstacle], 2):
        assert (a[2:] <= b[:2]).any() or (b[2:] <= a[:2]).any()


def test_a_label_steps_aside_for_a_line():
    arguments = np.array([[50.0, 50]]), np.array([[20.0, 10]]), np.array([[4.0, 0, 8]]), np.zeros((0, 4))
    assert lettering.place(*arguments, np.zeros((0, 4)), 100, 100).tolist() == [[40, 36]]
    assert lettering.place(*arguments, np.array([[50.0, 50, 50, 0]]), 100, 100).tolist() == [[54, 45]]
