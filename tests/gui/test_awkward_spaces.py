"""Every panel, layout and colouring, over the spaces that are most likely to break one."""

from dataclasses import replace
from decimal import Decimal
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel

import explorer
from explorer.charting.chart import PROJECTIONS, WORDS
from explorer.charting.style import Condition
from explorer.gui.actions import TOOLS
from explorer.gui.map.style_choices import attribute_options

ODD_LABELS = [
    "<b>bold</b>",
    "a & b",
    "東京",
    "مرحبا",
    "שלום",
    "👩‍💻",
    "",
    " ",
    "tab\there",
    "\0",
    "=1+1",
    "]]>",
    "x" * 5000,
]
RANDOM = np.random.default_rng(0).standard_normal((130, 6))


def with_odd_columns(vectors, labels=None):
    count = len(vectors)
    columns = {
        "<i>text</i>": np.resize(ODD_LABELS, count).tolist(),
        "empty": pa.nulls(count),
        "numbers": np.resize([np.nan, np.inf, -1e308, 1e308, 2.0], count),
        "same": [7] * count,
        "lists": [[1, 2]] * count,
        "flags": np.resize([True, None, False], count).tolist(),
        "money": [Decimal("1.50")] * count,
        "times": pa.array(np.arange(count) * 10**15, pa.timestamp("us", "UTC")),
    }
    return explorer.Space(vectors, labels, columns)


SPACES = {
    "no data": None,
    **{f"{count} rows": with_odd_columns(RANDOM[:count]) for count in (1, 2, 3)},
    "identical rows": explorer.Space(np.ones((130, 6))),
    "zero and NaN rows": explorer.Space(np.vstack([RANDOM, np.zeros((2, 6)), np.full((2, 6), np.nan)])[::-1]),
    "only zero and NaN rows": explorer.Space(np.resize([[0.0] * 6, [np.nan] * 6], (60, 6))),
    "one dimension": explorer.Space(RANDOM[:, :1]),
    "odd labels": with_odd_columns(RANDOM, np.resize(ODD_LABELS, 130).tolist()),
}


@pytest.mark.parametrize("name", SPACES)
def test_every_panel(app, name, tmp_path):
    """An exception in any slot or paint event, and any Qt or Python warning, also fails this."""
    space, state, problems = SPACES[name], app.state, []
    state.noticed.connect(lambda notice: notice and "job failed" in notice.text and problems.append(notice.text))

    def look():
        app.settle()
        assert not app.window.grab().isNull()
        assert not problems

    def look_at_every_panel():
        state.show_table(True)
        for panel in TOOLS[:-1]:
            state.set_panel(panel)
            look()

    if space is not None:
        app.open(space)
        look_at_every_panel()
        app.window.questions.ask_about_row(len(space) - 1)
        state.select(np.arange(len(space))[-70:])
        look_at_every_panel()
        opened = state.current
        for key in attribute_options(state):
            state.set_panel("filter")
            filters = {key: Condition(("none such",), 0, 1, "<"), "label": Condition()}
            state.set_style(replace(opened.style, colour=key, size=key, filters=filters))
            state.set_hovered(0)
            look()
            if app.page.legend.histogram.isVisible():
                app.drag(app.page.legend.histogram, QPoint(20, 5), QPoint(90, 5))
            assert opened.paint.style.colour == key
        state.set_style(replace(opened.style, filters={}))
        for column in range(app.page.table.model.columnCount()):
            app.page.table.lines.horizontalHeader().setSortIndicator(column, Qt.SortOrder.DescendingOrder)
            look()
            assert sorted(app.page.table.model.rows) == opened.selection.tolist()
        opened.word_axes = (space.labels[len(space) - 1],) * 2
        for projection in PROJECTIONS if space.dims > 2 else ():
            app.workspace.layouts.choose(projection)
            app.wait(lambda: not app.workspace.projecting.busy and not app.workspace.preparing.busy)
            app.view.stage.glide.setCurrentTime(800)
            look()
            assert opened.projection == projection or (projection == WORDS and app.message)
            assert np.isfinite(app.view.points).all()
        app.press("Ctrl+P")
        app.answer_file_dialog(tmp_path / "map.svg")
        look()
        assert ElementTree.parse(tmp_path / "map.svg").findall(".//{*}text")
        app.press("Ctrl+E")
        look_at_every_panel()
        assert len(state.current.space) == min(len(space), 70)
        for _ in range(2):
            app.press("Ctrl+W")
    look_at_every_panel()
    assert (state.current, app.view.picture, app.page.table.model.rowCount()) == (None, None, 0)
    assert all(
        each.textFormat() == Qt.TextFormat.PlainText or not each.text() for each in app.window.findChildren(QLabel)
    )
