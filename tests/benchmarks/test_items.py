import json
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from pyarrow import csv

import explorer
from tests.benchmarks.report import figure, ratio, timed
from tests.benchmarks.stalls import run_until

ITEMS, TOPICS = 100_000, 1000
SETTINGS = {"dims": 100, "window": 5, "negatives": 5, "min_count": 5, "sample": 1e-3, "epochs": 5, "threads": 2}
# Each in a process of its own, so that its peak memory is its own. Item n belongs to topic n % 1000.
MEASURED = """
import json, sys, time, numpy as np
started, path, settings = time.perf_counter(), sys.argv[1], json.loads(sys.argv[2])
%s
seconds, peak = time.perf_counter() - started, open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
topics = np.array([int(label[3:]) for label in labels]) %% 1000
unit = vectors / np.linalg.norm(vectors, axis=1)[:, None]
asked = np.arange(0, len(unit), len(unit) // 300)
nearest = np.argsort(-unit[asked] @ unit.T)[:, 1:11]
print(seconds, int(peak) / 1000, (topics[nearest] == topics[asked, None]).mean())
"""
OURS = """
import explorer
space = explorer.train_items(path, **settings)
labels, vectors = space.labels, space.vectors
"""
THEIRS = """
import pandas as pd
from gensim.models import Word2Vec
log = pd.read_csv(path, engine="pyarrow", dtype={"session_id": str, "item_id": str}, parse_dates=["timestamp"])
log = log.assign(number=pd.factorize(log.session_id)[0]).sort_values(["number", "timestamp"], kind="stable")
with open(path + ".txt", "w") as file:
    ends = np.where(log.number.to_numpy() != log.number.shift(-1).to_numpy(), "\\n", " ")
    file.write("".join((log.item_id + ends).tolist()))
del log
options = {name: settings[name] for name in ("window", "min_count", "sample", "epochs")}
model = Word2Vec(corpus_file=path + ".txt", sg=1, vector_size=100, negative=5, workers=2, **options).wv
labels, vectors = model.index_to_key, model.vectors
"""


def write_log(path, events, spelling="%Y-%m-%d %H:%M:%S"):
    """Sessions of about ten events on one topic, interleaved in order of time, with items of falling popularity."""
    random = np.random.default_rng(0)
    sessions = random.integers(events // 10, size=events)
    topics = np.where(
        random.random(events) < 0.8,
        random.integers(TOPICS, size=events // 10)[sessions],
        random.integers(TOPICS, size=events),
    )
    items = topics + TOPICS * (ITEMS // TOPICS * random.random(events) ** 3).astype(int)
    seconds = 1_700_000_000 + sessions * 20 + random.integers(1800, size=events)
    order = np.argsort(seconds, kind="stable")
    named = (
        pc.binary_join_element_wise(start, pa.array(numbers[order]).cast(pa.string()), "")
        for start, numbers in (("s", sessions), ("sku", items))
    )
    times = pc.strftime(pa.array(seconds[order], pa.timestamp("s")), spelling)
    csv.write_csv(
        pa.table([*named, times], names=["session_id", "item_id", "timestamp"]),
        path,
        csv.WriteOptions(quoting_style="none"),
    )
    return path


def measured(script, path):
    command = [sys.executable, "-c", MEASURED % script, path, json.dumps(SETTINGS)]
    return map(float, subprocess.run(command, capture_output=True, check=True).stdout.split())


@pytest.mark.skipif(sys.platform != "linux", reason="reads its peak memory from /proc")
@pytest.mark.parametrize("events", [1_000_000, 10_000_000])
def test_against_pandas_and_gensim(tmp_path, events):
    explorer.train_items(write_log(tmp_path / "log.csv", 10_000), epochs=1)
    path = write_log(tmp_path / "log.csv", events)
    (ours, peak, purity), (theirs, their_peak, their_purity) = (measured(script, path) for script in (OURS, THEIRS))
    remark = f"peak {peak:.0f} and {their_peak:.0f} MB; neighbours on topic {purity:.1%} and {their_purity:.1%}"
    ratio(f"{events:,} events, file to vectors", ours, "pandas, gensim", theirs, remark)
    assert purity >= their_purity - 0.01
    assert peak < 2000


def test_spelt_dates(tmp_path):
    path = write_log(tmp_path / "log.csv", 10_000_000, "%m/%d/%Y %I:%M:%S %p")
    seconds, peak, _ = measured(OURS, path)
    figure("10,000,000 events with times as 11/14/2023 10:13:20 PM", seconds, f"peak {peak:.0f} MB")
    assert peak < 2000


def test_a_large_log_through_the_window(app, tmp_path):
    path = write_log(tmp_path / "log.csv", 10_000_000)

    def measure(work, action, is_done):
        seconds, stall = timed(lambda: (action(), run_until(is_done))[1])
        figure(f"10,000,000 events: {work}", seconds, f"longest stall {1000 * stall:.0f} ms")

    measure(
        "drop to preview",
        lambda: app.drop(path),
        lambda: "train" in app.window.pages and app.window.pages["train"].log_form.preview.is_ready,
    )
    measure("train and judge", app.window.pages["train"].start.click, lambda: app.state.current)
    app.click_button("Show on the map")
    app.settle()
    tab = app.page.panels["recommend"].taste
    measure("a user's recommendations", lambda: tab._take_user("s77"), lambda: tab.plain.count())
    measure("variety", tab.variety.click, lambda: tab.varied.count())
    space = app.state.current.space
    figure(f"every item's top 10 of {len(space):,}", timed(lambda: explorer.top_items(space))[0])
    assert explorer.held_out_scores(space).sequences == 2000
