"""The map through a window of 1400 x 900, with labels on. A frame is a change of view and a whole repaint."""

import itertools
import threading
import time
from dataclasses import replace

import numpy as np
import psutil
import pyarrow as pa
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

import explorer
from explorer.charting.style import similarity_key
from explorer.search.expression import Query, Term
from tests.benchmarks.generated import clustered
from tests.benchmarks.report import duration, figure, ratio, timed
from tests.benchmarks.stalls import run_until
from tests.gui.driver import LEFT, NO_KEYS

ZOOMS = (1, 3, 10, 100)


def open_cloud(app, rows, dims=2):
    random = np.random.default_rng(0)
    homes = random.integers(40, size=rows)
    points = (
        random.standard_normal((rows, dims), np.float32) + 4 * random.standard_normal((40, dims), np.float32)[homes]
    )
    metadata = {"kind": pa.array([f"kind {each}" for each in range(40)]).take(homes), "price": random.random(rows)}
    app.window.resize(1400, 900)
    app.workspace.open_space(explorer.Space(points, metadata=metadata))
    app.settle()


def pan(widget, box):
    box.translateBy(x=box.viewRect().width() / 300)
    widget.viewport().repaint()


def pan_map(view):
    view.camera.pan(view.width() / 300, 0)
    view.repaint()


def spread(work, repeats=60):
    """The median, and the time that all but one in twenty beat."""
    return np.percentile([timed(work)[0] for _ in range(repeats)], (50, 95))


@pytest.mark.parametrize("rows", [100_000, 1_000_000])
def test_a_frame_beside_pyqtgraph(app, qtbot, rows):
    open_cloud(app, rows)
    ours, _ = timed(lambda: pan_map(app.view), 40)
    assert app.view.names.boxes

    stock = pg.PlotWidget()
    qtbot.addWidget(stock)
    stock.resize(app.view.size())
    stock.addItem(pg.ScatterPlotItem(pos=app.view.points, size=2, pen=None, brush="b"))
    with qtbot.waitExposed(stock):
        stock.show()
    theirs, _ = timed(lambda: pan(stock, stock.getViewBox()), 10)
    stock.close()
    ratio(f"a frame of {rows:,} points", ours, "ScatterPlotItem", theirs, "ours with colours and labels")


@pytest.mark.parametrize("rows", [1_000_000, 5_000_000])
def test_frames_and_hover(app, rows):
    open_cloud(app, rows)
    view, home = app.view, app.view.camera.viewport.scale
    busiest = max(app.state.current.regions.all, key=lambda region: (region.level, region.size))
    places = (QPointF(*place) for place in np.random.default_rng(0).uniform(100, 700, (1000, 2)).tolist())
    for zoom in ZOOMS:
        factors = itertools.cycle([0.97] * 15 + [1 / 0.97] * 15)

        def scale(factors=factors):
            x, y, scale = view.camera.place
            view.camera.jump(x, y, scale / next(factors))
            view.repaint()

        for name, frame in (("pan", lambda: pan_map(view)), ("zoom", scale)):
            view.camera.jump(*((0, 0) if zoom == 1 else (busiest.x, busiest.y)), home * zoom)
            usual, slow = spread(frame)
            figure(f"{rows:,} points at {zoom}x: {name}", usual, f"95% within {duration(slow)}")
            assert view.names.boxes
        usual, slow = spread(lambda: view.row_at(next(places)), 200)
        figure(f"{rows:,} points at {zoom}x: hover", usual, f"95% within {duration(slow)}")


def test_lasso_and_recolour(app):
    open_cloud(app, 1_000_000)
    viewport, opened = app.view, app.state.current

    def lasso():
        QTest.mousePress(viewport, LEFT, Qt.KeyboardModifier.ShiftModifier, QPoint(200, 100))
        for corner in (QPoint(800, 150), QPoint(700, 700)):
            QTest.mouseMove(viewport, corner)
        QTest.mouseRelease(viewport, LEFT, NO_KEYS, QPoint(150, 600))
        viewport.repaint()

    figure("1,000,000 points: lasso, to the new frame", timed(lasso, 7)[0], f"{len(opened.selection):,} selected")
    app.state.select(None)
    time_colourings(app, "1,000,000 points", "column:kind", "column:price", "regions")


def time_colourings(app, title, *colours):
    viewport, opened = app.view, app.state.current
    for colour in colours:

        def recolour(colour=colour):
            app.state.set_style(replace(opened.style, colour=colour))
            run_until(lambda: opened.paint.style.colour == colour)
            viewport.repaint()

        figure(f"{title}: first colouring by {colour.partition(':[')[0]}", timed(recolour)[0])


def test_turning(app):
    open_cloud(app, 1_000_000, 3)
    app.workspace.projecting.cancel()
    app.workspace.layouts.choose("pca-3d")
    app.settle()

    def turn():
        app.view.stage.turn(0.01, 0)
        app.view.repaint()

    figure("1,000,000 points in 3-D: a frame of turning", spread(turn)[0])


def test_a_million_rows_from_a_file_to_their_layout(app, tmp_path):
    np.save(tmp_path / "million.npy", clustered(1_000_000, 100))
    app.window.resize(1400, 900)
    app.open_sample()
    sample, reports, peak, finished = app.state.current, [], [0], threading.Event()

    def watch_memory():
        while not finished.wait(0.25):
            family = [psutil.Process(), *psutil.Process().children()]
            peak[0] = max(peak[0], sum(each.memory_info().rss for each in family))

    threading.Thread(target=watch_memory).start()
    runner = app.workspace.projecting
    runner.status_changed.connect(lambda: reports.append((time.perf_counter(), runner.status)))
    app.drop(tmp_path / "million.npy")
    seconds, first_stall = timed(lambda: run_until(lambda: app.state.current is not sample and app.view.picture))
    figure("1,000,000 x 100: drop to the first picture", seconds)
    seconds, stall = timed(lambda: run_until(lambda: app.state.current.projection == "umap" and app.view.is_still))
    app.settle()
    finished.set()
    gaps = np.diff([when for when, _ in reports])
    remark = f"{app.state.current.chart.kept:.0%} kept, {peak[0] / 1e9:.1f} GB in all processes"
    figure("1,000,000 x 100: on to the full layout", seconds, remark)
    for at in np.argsort(-gaps)[:2]:
        figure("1,000,000 x 100: a long wait between reports", gaps[at], reports[at][1].text)
    figure("1,000,000 x 100: longest stall", max(first_stall, stall))
    time_colourings(app, "1,000,000 x 100", "groups", "length", similarity_key(Query((Term(7),))))
