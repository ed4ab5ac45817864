import gzip
import subprocess
import sys
import time

import numpy as np
import pytest
from gensim.models import Word2Vec

import explorer
from explorer.training.forecast import forecast
from explorer.training.settings import TrainingSettings
from explorer.training.surveying import survey
from tests.benchmarks.report import duration, figure, ratio, timed
from tests.real_data import DATA, as_gensim, needs_real_data

pytestmark = needs_real_data
USUAL = {"dims": 100, "window": 5, "negatives": 5, "min_count": 5, "sample": 1e-4, "epochs": 3, "threads": 2}
METHODS = {"skip-gram": {}, "CBOW": {"method": "cbow"}, "hierarchical": {"objective": "hierarchical"}}
CHANGES = [{"dims": 50}, {"dims": 300}, {"window": 10}, {"negatives": 15}]
RACES = [
    *((name, corpus, {}) for corpus in ("wikipedia", "novels") for name in METHODS),
    *(
        (name, "wikipedia", {**change, "epochs": 1})
        for name in METHODS
        for change in CHANGES
        if not (name == "hierarchical" and "negatives" in change)
    ),
]
# In a process of its own, so that its peak memory is its own.
MEASURED = """
import explorer, sys, time
started = time.perf_counter()
explorer.train(sys.argv[1], sys.argv[2], min_count=int(sys.argv[3]), epochs=1, sample=1e-4)
print(time.perf_counter() - started, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    for name in ("wikipedia", "novels"):
        (folder / name).write_bytes(gzip.decompress((DATA / "corpora" / f"{name}.txt.gz").read_bytes()))
    (folder / "one novel").write_text("\n".join((folder / "novels").read_text().split("\n")[:7000]))
    explorer.train(folder / "one novel", epochs=1)
    return folder


def accuracy(vectors):
    return 100 * vectors.evaluate_word_analogies(DATA / "evaluation" / "questions-words.txt", restrict_vocab=30_000)[0]


def with_gensim(path, method="skipgram", objective="negative", **settings):
    has_tree = objective == "hierarchical"
    options = {name: settings[name] for name in ("window", "min_count", "sample", "epochs")}
    options |= {"vector_size": settings["dims"], "workers": settings["threads"], "sg": method == "skipgram"}
    return Word2Vec(corpus_file=str(path), hs=has_tree, negative=0 if has_tree else settings["negatives"], **options).wv


@pytest.mark.parametrize(("name", "corpus", "change"), RACES, ids=str)
def test_against_gensim(corpora, name, corpus, change):
    """Ours runs before gensim and after it, since the machine's speed drifts."""
    path, settings = corpora / corpus, USUAL | METHODS[name] | change
    repeats = 5 if corpus == "novels" else 1
    before, space = timed(lambda: explorer.train(path, **settings), repeats)
    theirs, vectors = timed(lambda: with_gensim(path, **settings))
    after, _ = timed(lambda: explorer.train(path, **settings), repeats)
    ours, other = accuracy(as_gensim(space)), accuracy(vectors)
    work = ", ".join([name, corpus, *(f"{key} {value}" for key, value in change.items())])
    ratio(work, (before + after) / 2, "gensim", theirs, f"analogies {ours:.1f}% and {other:.1f}%")
    assert set(space.labels) == set(vectors.index_to_key)
    assert ours >= other - 1


@pytest.mark.parametrize(
    ("corpus", "method", "objective"),
    [
        *(("wikipedia", method, "negative") for method in ("skipgram", "cbow", "glove")),
        ("novels", "skipgram", "hierarchical"),
        *(("one novel", method, "negative") for method in ("skipgram", "glove")),
        ("one novel", "cbow", "softmax"),
    ],
)
def test_the_defaults(corpora, corpus, method, objective):
    expected = forecast(survey(corpora / corpus), TrainingSettings(method, objective)).seconds
    seconds, space = timed(lambda: explorer.train(corpora / corpus, method, objective))
    score = accuracy(as_gensim(space))
    figure(
        f"defaults: {method}, {objective}, {corpus}", seconds, f"analogies {score:.1f}%; forecast {duration(expected)}"
    )
    assert score >= 20 or corpus != "wikipedia"


@pytest.mark.skipif(sys.platform != "linux", reason="reads its peak memory from /proc")
@pytest.mark.parametrize("method", ["skipgram", "glove"])
def test_ten_times_the_text(corpora, tmp_path, method):
    """As one endless line."""
    text, peaks = (corpora / "wikipedia").read_bytes().replace(b"\n", b" "), []
    for copies in (1, 10):
        (tmp_path / "text").write_bytes(text * copies)
        command = [sys.executable, "-c", MEASURED, tmp_path / "text", method, str(5 * copies)]
        seconds, kilobytes = map(float, subprocess.run(command, capture_output=True, check=True).stdout.split())
        peaks.append(kilobytes)
        figure(f"{method}, 1 epoch, Wikipedia x {copies}", seconds, f"peak {kilobytes / 1000:.0f} MB")
    assert peaks[1] < 1.5 * peaks[0]


def test_through_the_window_and_the_command(app, corpora, tmp_path):
    path = corpora / "wikipedia"
    app.drop(path)
    app.settle()
    page, seconds, window_cpu = app.window.pages["train"], [], []
    for name, value in USUAL.items():
        page.form.fields.boxes[name].choose(value)
    options = [f"--{name}={value}" for name, value in USUAL.items()]
    command = [sys.executable, "-m", "explorer", "train", path, "-o", tmp_path / "out.npy", *options]

    def in_the_window():
        started = time.process_time()
        with app.qtbot.waitSignal(app.workspace.trainer.finished, timeout=300_000):
            app.click(page.start)
        window_cpu.append(time.process_time() - started)

    for _ in range(8):
        python = timed(lambda: explorer.train(path, **USUAL))[0]
        whole_process = timed(lambda: subprocess.run(command, check=True, capture_output=True))[0]
        seconds.append((python, whole_process, timed(in_the_window)[0]))
        app.workspace.projecting.cancel()
        app.settle()
    python, whole_process, window = np.mean(seconds, axis=0)
    remark = f"{len(page.live.frames)} pictures; the window's own CPU time {duration(np.median(window_cpu))}"
    ratio("skip-gram through the window", window, "Python", python, remark)
    ratio("skip-gram as a command", whole_process, "Python", python)
    assert len(app.state.spaces) == 8
