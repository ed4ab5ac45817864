import numpy as np
import pytest
from PySide6.QtCore import QPoint

from explorer.drawing.inks import DIM


@pytest.fixture
def store(app, shop):
    app.open(shop)
    return app


def lit_rows(app):
    cloud = app.view.picture.cloud
    return sorted(cloud.tiles.rows[cloud.looks & 255 != DIM].tolist())


def add_filter(app, title, key):
    app.press("Ctrl+6")
    app.choose(app.page.panels["filter"].adding, title, stays=False)
    app.settle()
    return app.page.panels["filter"].blocks[key]


def test_clicks_on_the_legend_filter_by_category(store):
    store.choose(store.page.top_bar.colouring, "kind")
    store.settle()
    legend, looks = store.page.legend.categories, store.state.current.paint.looks
    assert [(item.text(0), item.text(1)) for item in legend.every_item()] == [
        ("hat", "100"),
        ("Mug", "100"),
        ("=pen", "100"),
    ]
    assert [len(set(looks[kind::3])) for kind in range(3)] == [1, 1, 1]
    assert len(set(looks)) == 3
    for line, kinds in ((1, {1}), (0, {0, 1}), (1, {0}), (0, {0, 1, 2})):
        store.click_item(legend, legend.topLevelItem(line))
        assert lit_rows(store) == [row for row in range(300) if row % 3 in kinds]
        assert {row % 3 for row in store.view.names.boxes} <= kinds


def test_a_drag_across_a_scale_filters_by_range(store):
    store.choose(store.page.top_bar.colouring, "price")
    store.settle()
    histogram = store.page.legend.histogram
    store.drag(histogram, QPoint(histogram.width() // 2, 10), QPoint(histogram.width() + 20, 10))
    store.settle()
    assert lit_rows(store) == list(range(lit_rows(store)[0], 300))
    assert abs(lit_rows(store)[0] - 150) < 3
    store.click(histogram)
    store.settle()
    assert len(lit_rows(store)) == 300


def test_filters_combine_and_can_limit_the_neighbours(store, shop):
    store.type(add_filter(store, "kind", "column:kind").containing, "MUG")
    price = add_filter(store, "price", "column:price")
    store.type(price.ends["low"], "1,5")
    assert len(lit_rows(store)) == 100
    store.type(price.ends["low"], "100")
    store.type(add_filter(store, "day", "column:day").ends["high"], "2024-05-01")
    passing = list(range(100, 122, 3))
    assert lit_rows(store) == passing
    store.search("w0")
    store.choose(store.page.neighbours.among, "In filter")
    store.settle()
    assert store.listed == [found.label for found in shop.neighbours("w0", 300) if found.row in passing]
    store.press("Ctrl+6")
    store.click_button("Select these")
    assert store.state.current.selection.tolist() == passing
    store.click_button("Remove all")
    store.settle()
    assert len(store.state.focus.results) == 20


def test_similarity_colours_follow_the_search_and_sizes_follow_a_column(store, shop):
    store.search("w0")
    store.choose(store.page.top_bar.colouring, "Similarity to “w0”")
    store.search("w1")
    paint = store.state.current.paint
    np.testing.assert_allclose(
        paint.attributes[paint.style.colour].values, shop.unit(slice(None)) @ shop.unit(1), atol=1e-6
    )
    assert store.page.legend.title.text() == "Similarity to “w1”"
    store.click(store.page.top_bar.styling)
    popover = store.page.top_bar.style_popover
    store.choose(popover.sizing, "price")
    store.click(popover.layers["labels"])
    popover.hide()
    store.press("Esc")
    sizes = (store.state.current.paint.looks >> 8).tolist()
    assert (sizes == sorted(sizes), len(set(sizes)), store.view.names.boxes) == (True, 7, {})


def test_a_project_keeps_its_style_filters_and_axes(store, tmp_path):
    store.choose(store.page.top_bar.colouring, "kind")
    store.type(add_filter(store, "Label", "label").containing, "w29")
    store.workspace.layouts.set_axes(store.state.current, "w0 - w1", "w2")
    store.settle()
    style, points = store.state.current.style, store.view.points
    store.save_and_reopen(tmp_path / "shop.explorer")
    assert (store.state.current.style, lit_rows(store)) == (style, [29, *range(290, 300)])
    np.testing.assert_array_equal(store.view.points, points)
