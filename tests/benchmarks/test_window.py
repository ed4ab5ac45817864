import subprocess
import sys
import time
from importlib import import_module
from statistics import median

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog

from explorer.gui.actions import ENTRIES
from explorer.gui.runner import Runner
from explorer.jobs.late import job_named
from explorer.training.reports import Steering
from tests.benchmarks.report import figure, timed
from tests.benchmarks.stalls import run_until
from tests.real_data import DATA

# These put another space in view, or none.
LEAVING = ("sample", "shop", "close", "quit")
LAUNCH = """
import os, time
from explorer.cli import main
from explorer.folders import cache_folder
from explorer.gui.map.view import MapView

paint = MapView.paint_map
def paint_and_leave(self, *arguments):
    paint(self, *arguments)
    if {reached}:
        print(time.time(), flush=True)
        self.window().close()
        os._exit(0)
MapView.paint_map = paint_and_leave
main()
"""


def test_launch():
    def launch(reached):
        started, command = time.time(), [sys.executable, "-c", LAUNCH.format(reached=reached)]
        return float(subprocess.check_output(command, stderr=subprocess.DEVNULL, timeout=60)) - started

    launch("(cache_folder() / 'sample.png').exists() or self.update()")
    figure("launch to the picture of the sample's map", median(launch("self.stand_in") for _ in range(5)))
    figure("launch to the live map", median(launch("self.names.boxes") for _ in range(5)))


def test_400_000_words_through_the_window(app, glove_text):
    app.window.resize(1400, 900)
    app.open_sample()
    app.drop(glove_text)
    seconds, loading_stall = timed(lambda: run_until(lambda: len(app.state.spaces) == 2))
    figure("window: drop 400,000 words to their PCA view", seconds)
    opened = app.state.current
    seconds, layout_stall = timed(lambda: run_until(lambda: opened.projection == "umap" and app.view.is_still))
    figure("window: on to their UMAP layout", seconds)
    figure("window: longest stall during both", max(loading_stall, layout_stall))

    stalls = []
    for question in ("king", "king - man + woman", "qeuen", "paris"):
        app.window.questions.ask(question)
        stalls.append(run_until(lambda: not app.window.questions.searching.busy and app.view.is_still))
    figure("window: longest stall in searches and their flights", max(stalls))
    assert app.listed[0] == "prohertrib"

    app.drop(glove_text)
    seconds, _ = timed(
        lambda: run_until(lambda: app.state.current is not opened and app.state.current.projection == "umap")
    )
    figure("window: the same file again, to its cached layout", seconds)


def test_every_action_at_400_000_rows(app, glove):
    def stall_of(name):
        QTimer.singleShot(5, app.window.commands[name].trigger)
        end = time.perf_counter() + 0.5
        stall = run_until(lambda: time.perf_counter() > end)
        for dialog in app.window.findChildren(QDialog):
            dialog.reject()
        return stall

    # As the launch does.
    import_module("pyqtgraph")
    app.open_sample()
    app.open(glove)
    app.search("paris")
    stalls = {}
    for name in (entry.name for entry in ENTRIES if entry.name not in LEAVING):
        app.state.set_page("map")
        app.search("king")
        if app.state.current.selection is None and name != "whole":
            app.state.select(np.arange(0, len(glove), 2))
        app.settle()
        if app.window.commands[name].isEnabled():
            stalls[name] = stall_of(name)
    worst = sorted(stalls, key=stalls.get, reverse=True)[:6]
    remark = ", ".join(f"{name} {1000 * stalls[name]:.0f}" for name in worst)
    figure(f"window: median stall of {len(stalls)} actions", median(stalls.values()), remark)
    assert len(ENTRIES) - len(stalls) <= len(LEAVING) + 3


@pytest.mark.parametrize(
    ("job", "when"),
    [("loading", "Reading"), ("projecting", "finding"), ("projecting", "placing"), ("training", "Training")],
)
def test_cancel(app, glove_text, job, when):
    runner: Runner = getattr(app.workspace, job)
    if job == "training":
        path = DATA / "corpora" / "wikipedia.txt.gz"
        app.workspace.trainer.train(
            job_named("training.trainer.train", path), path, "Skip-gram", Steering(), pytest.fail
        )
    else:
        app.drop(glove_text)
    run_until(lambda: runner.status and when in runner.status.text)
    start = time.perf_counter()
    app.click(app.window.status.strips[runner].cancel)
    # The runner's thread is free once the worker has stopped or been killed.
    runner._thread.submit(int).result()
    figure(f"window: Cancel until {job} has stopped ({when.lower()})", time.perf_counter() - start)
    assert not runner.busy
