import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

import explorer
from explorer.drawing.viewport import map_points
from tests.gui.driver import LEFT, NO_KEYS

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
HATS, MUGS, PENS = (list(range(kind, 300, 3)) for kind in range(3))


@pytest.fixture
def store(app, shop):
    app.open(shop)
    return app


def selected(app):
    return [] if app.state.current.selection is None else app.state.current.selection.tolist()


def box(app, rows):
    places = np.array([app.pixel_of(row).toTuple() for row in rows])
    low, high = QPoint(*(places.min(axis=0) - 3).tolist()), QPoint(*(places.max(axis=0) + 3).tolist())
    QTest.mousePress(app.view, LEFT, CTRL, low)
    QTest.mouseRelease(app.view, LEFT, CTRL, high)
    app.settle()


def column_of(app, column):
    model = app.page.table.model
    return [model.data(model.index(line, column)) for line in range(model.rowCount())]


def click_line(app, line, keys=NO_KEYS):
    lines = app.page.table.lines
    QTest.mouseClick(lines.viewport(), LEFT, keys, lines.visualRect(lines.model().index(line, 1)).center())
    app.settle()


def test_boxes_and_lassos_combine_and_undo_retraces_them(store):
    box(store, HATS)
    store.choose(store.page.selection.combining, "Next adds")
    store.lasso(MUGS)
    store.choose(store.page.selection.combining, "Next removes")
    box(store, HATS)
    store.press("Ctrl+Shift+I")
    steps = [[], HATS, sorted(HATS + MUGS), MUGS, sorted(HATS + PENS)]
    for expected in reversed(steps):
        assert selected(store) == expected
        store.press("Ctrl+Z")
    store.press("Ctrl+Y")
    assert selected(store) == HATS


def test_an_isolated_part_is_laid_out_afresh_with_a_way_back(store, shop):
    whole = store.state.current
    box(store, MUGS)
    store.click_button("Isolate")
    store.settle()
    part = store.state.current
    assert part.space.metadata["price"].to_pylist() == MUGS
    np.testing.assert_array_equal(store.view.points, map_points(explorer.project(shop.take(MUGS))))
    store.click(store.page.context_bar.back)
    assert (store.state.spaces, selected(store)) == ([whole], MUGS)
    store.press("Ctrl+Z")
    assert store.state.current is part
    store.state.name_selection("kept", np.arange(3))
    store.press("Ctrl+Z")
    assert (store.state.current, store.state.spaces) == (whole, [whole, part])
    store.press("Ctrl+W")
    assert (store.state.current, part.whole, store.state.can_undo(1)) == (part, None, False)


def test_the_list_of_regions_selects_one_and_flies_there(sample):
    sample.press("Ctrl+5")
    tree, regions, home = sample.page.panels["regions"].tree, sample.state.current.regions, sample.view.camera.viewport
    assert len(list(tree.every_item())) == len(regions.all)
    item = tree.topLevelItem(2).child(0)
    sample.click_item(tree, item)
    rows = regions.rows(item.data(0, Qt.ItemDataRole.UserRole))
    assert selected(sample) == rows.tolist()
    assert tree.topLevelItem(2).text(1) == f"{len(rows):,} of {regions.all[2].size:,}"
    assert sample.view.camera.viewport.scale > 2 * home.scale


def test_the_table_follows_the_selection_sorts_and_selects(store):
    store.press("Ctrl+Shift+F")
    table = store.page.table
    assert (table.model.rowCount(), column_of(store, 2)[:3]) == (300, ["hat", "Mug", "=pen"])
    store.type(table.match, "mug")
    assert (selected(store), column_of(store, 1)) == (MUGS, [f"w{row}" for row in MUGS])
    table.lines.horizontalHeader().setSortIndicator(3, Qt.SortOrder.DescendingOrder)
    store.settle()
    assert column_of(store, 3) == [str(row) for row in reversed(MUGS)]
    click_line(store, 0)
    click_line(store, 2, SHIFT)
    click_line(store, 1, CTRL)
    assert (selected(store), table.model.rowCount()) == ([292, 298], 100)
    store.press("Ctrl+Z")
    assert (selected(store), table.model.picked.any()) == (MUGS, False)
    store.type(table.match, "no such text")
    assert (store.message, selected(store)) == ("No row contains “no such text”.", MUGS)
    store.state.select(np.array([2]))
    store.settle()
    QTest.keyClick(table.lines, Qt.Key.Key_C, CTRL)
    store.settle()
    assert QGuiApplication.clipboard().text().splitlines()[1].split("\t")[:5] == [
        "3",
        "w2",
        "'=pen",
        "2.0",
        "2024-01-03",
    ]


def test_inspect_shows_the_real_vectors_and_their_cosines(store, shop):
    store.press("Ctrl+7")
    store.search("w4")
    panel = store.page.panels["inspect"]
    rows = [4, *(found.row for found in shop.neighbours("w4"))]
    np.testing.assert_array_equal(panel.strips.values, shop.unit(rows))
    store.state.select(np.arange(30))
    store.settle()
    order = panel.matrix.rows
    np.testing.assert_allclose(panel.matrix.values, shop.unit(order) @ shop.unit(order).T, atol=1e-6)
    assert (sorted(order), np.count_nonzero(np.diff(np.array(order) % 3))) == (list(range(30)), 2)
