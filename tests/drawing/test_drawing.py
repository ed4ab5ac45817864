import itertools

import numpy as np
import pytest

from explorer.arrays import frozen
from explorer.drawing import lettering
from explorer.drawing.cloud import Cloud
from explorer.drawing.inks import DIM
from explorer.drawing.picking import nearest_point
from explorer.drawing.raster import rasterise
from explorer.drawing.relief import relief
from explorer.drawing.tiles import one_tile, tiled
from explorer.drawing.turning import rotation, seen
from explorer.drawing.viewport import Viewport

VIEW = Viewport(-1.0, 1.0, 256.0, 512, 512)
PALETTE = np.zeros((256, 3))
PALETTE[[0, 1, DIM]] = [255, 0, 0], [0, 0, 255], [200, 200, 200]
WHITE = 0xFFFFFFFF


def cloud_of(points, looks, tile=tiled):
    tiles = tile(frozen(np.array(points, np.float32)))
    return Cloud(
        tiles, frozen(np.array(looks, np.uint16)[tiles.rows]), PALETTE, (255, 255, 255), is_sized=max(looks) > DIM
    )


def draw(points, looks, view=VIEW, tile=tiled):
    return rasterise(cloud_of(points, looks, tile), view)


def test_every_point_is_drawn_on_its_own_pixel_and_order_is_irrelevant():
    random = np.random.default_rng(0)
    pixels, colours = random.integers(-60, 572, (200_000, 2)), random.integers(2, size=200_000)
    points = (pixels + 0.5) / (256, -256) + (-1, 1)
    image = draw(points, colours)
    expected = np.zeros((512, 512), bool)
    inside = pixels[((pixels >= 0) & (pixels < 512)).all(axis=1)]
    expected[inside[:, 1], inside[:, 0]] = True
    np.testing.assert_array_equal(image != WHITE, expected)
    np.testing.assert_array_equal(draw(points[::-1], colours[::-1], tile=one_tile), image)


def test_a_lone_point_is_a_disc_of_its_colour_and_shows_from_just_outside():
    image = draw([[0, 0], [-1.005, 0.5]], [0, 1])
    assert (int(image[256, 256]) & 0xFFFFFF, image[256, 270]) == (pytest.approx(0xFF0000, abs=0x2222), WHITE)
    assert image[128, 0] != WHITE
    assert (draw([[0, 0]], [0], Viewport(0.9, 0.9, 4e6, 9, 9)) == WHITE).all()


def test_dimmed_points_never_cover_a_lit_one_and_sizes_grow():
    crowd = draw([[0, 0]] * 100, [0] + [DIM] * 99)
    assert crowd[256, 256] >> 16 & 255 > 240
    assert crowd[256, 256] & 255 < 40
    areas = [(draw([[0, 0]], [size << 8]) != WHITE).sum() for size in range(1, 8)]
    assert areas == sorted(set(areas))


def test_the_relief_shades_a_crowd_in_its_colour_and_fades_on_zooming_in():
    points = np.random.default_rng(0).normal((0.5, 0.5), 0.08, (5000, 2)).astype(np.float32)
    cloud = cloud_of(points, [1] * 5000)
    cloud = cloud._replace(relief=relief(points, cloud.looks, PALETTE))
    ground = rasterise(cloud, VIEW, dots=False)
    assert (ground[128, 384] & 255, ground[384, 128]) == (255, WHITE)
    assert ground[128, 384] >> 16 & 255 < ground[128, 430] >> 16 & 255 < 255
    assert (rasterise(cloud, Viewport(0.45, 0.55, 5000.0, 512, 512), dots=False) == WHITE).all()


@pytest.fixture(scope="module")
def scatter():
    """Heavy tails put many points in the outer tiles. One in three is dimmed."""
    points = (np.random.default_rng(0).standard_t(3, (50_000, 2)) / 4).astype(np.float32)
    return points, np.where(np.arange(50_000) % 3, 0, DIM)


def test_picking_equals_a_scan_and_prefers_lit_points(scatter):
    points, looks = scatter
    cloud = cloud_of(points, looks)
    for place in np.vstack([points[:200] + 0.003, points[np.abs(points).max(axis=1).argsort()[-20:]], [[90, 90]]]):
        distances = np.hypot(*(points - place.astype(float)).T)
        costs = np.where(distances < 0.02, distances + looks, np.inf)
        expected = costs.argmin() if costs.min() < np.inf else -1
        assert nearest_point(cloud.tiles, cloud.looks, *place.tolist(), 0.02) == expected


@pytest.mark.parametrize("view", [VIEW, Viewport(-6.0, 5.0, 40.0, 512, 400), Viewport(0.1, 0.1, 9000.0, 512, 512)])
def test_tiles_change_neither_the_picture_nor_the_label_candidates(scatter, view):
    sorted_cloud, plain = cloud_of(*scatter), cloud_of(*scatter, one_tile)
    chosen = lettering.candidates(sorted_cloud.tiles, sorted_cloud.looks, view)
    np.testing.assert_array_equal(chosen, lettering.candidates(plain.tiles, plain.looks, view))
    assert len(chosen) > 10
    assert (chosen % 3).all()
    np.testing.assert_allclose(
        rasterise(sorted_cloud, view).view(np.uint8), rasterise(plain, view).view(np.uint8), atol=1
    )


def test_label_candidates_favour_early_rows_and_hold_still_in_a_pan():
    cloud = cloud_of(np.random.default_rng(0).uniform(-1, 1, (50_000, 2)), [0] * 50_000)
    views = (VIEW._replace(left=left) for left in (-1.0, -0.99))
    before, after = (set(lettering.candidates(cloud.tiles, cloud.looks, view).tolist()) for view in views)
    assert 0 in before
    assert before == after


def test_a_quarter_turn_brings_depth_to_the_side_and_nearer_dots_are_larger():
    points = frozen(np.array([[0, 0, 1], [0, 0, -1]], np.float32))
    (_, sizes), (flat, _) = seen(points, rotation(0, 0)), seen(points, rotation(np.pi / 2, 0))
    assert sizes[0] > sizes[1]
    np.testing.assert_allclose(flat, [[1, 0], [-1, 0]], atol=1e-6)


def test_placed_labels_keep_clear_of_each_other_the_edges_and_obstacles():
    random = np.random.default_rng(0)
    anchors, sizes = random.uniform(-20, 420, (500, 2)), random.uniform((20, 12), (90, 18), (500, 2))
    obstacle, styles = np.array([[100.0, 100, 200, 200]]), np.tile([3.0, 0, 0, 8], (500, 1))
    corners = lettering.place(anchors, sizes, styles, obstacle, np.zeros((0, 4)), 400, 400)[:, :2]
    boxes = np.hstack([corners, corners + sizes])[~np.isnan(corners[:, 0])]
    assert len(boxes) > 50
    assert 0 <= boxes.min() < boxes.max() <= 400
    for a, b in itertools.combinations([*boxes, *obstacle], 2):
        assert (a[2:] <= b[:2]).any() or (b[2:] <= a[:2]).any()


def test_a_label_steps_aside_for_a_line():
    arguments = np.array([[50.0, 50]]), np.array([[20.0, 10]]), np.array([[4.0, 0, 0, 8]]), np.zeros((0, 4))
    assert lettering.place(*arguments, np.zeros((0, 4)), 100, 100).tolist() == [[40, 36, 0]]
    assert lettering.place(*arguments, np.array([[50.0, 50, 50, 0]]), 100, 100).tolist() == [[54, 45, 1]]
