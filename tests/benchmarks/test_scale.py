"""A space the size of GoogleNews. It needs 11 GB of temporary disk."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

import explorer
from tests.benchmarks.generated import clustered
from tests.benchmarks.report import figure

ROWS, DIMS = 3_000_000, 300
SUFFIXES = ".bin", ".npy", ".explorer"
PYTHON = """
import json, sys, time
start = time.perf_counter()
import explorer
space = explorer.load(sys.argv[1])
found = space.neighbours("word1")
seconds = time.perf_counter() - start
space.neighbours("word2")
print(json.dumps([seconds, found[0].label, ""]))
"""
WINDOW = """
import json, sys, time
from pathlib import Path
from explorer.gui.launch import application, collecting_on_this_thread
from explorer.gui.window import MainWindow
from tests.benchmarks.stalls import run_until

app = application()
with collecting_on_this_thread():
    window = MainWindow()
    window.resize(1400, 900)
    window.show()
    window.workspace.open_sample()
    view = window.map_page.view
    run_until(lambda: view.points is not None)
    start = time.perf_counter()
    window.opener.open_files([Path(sys.argv[1])])
    stalls = [run_until(lambda: len(window.state.spaces) == 2)]
    answers = []
    for word in ("word1", "word2", "word3"):
        window.questions.ask(word)
        stalls.append(run_until(lambda: not window.questions.searching.busy))
        answers.append((time.perf_counter() - start, window.state.focus.results[0].label))
        stalls.append(run_until(lambda: view.is_still))
    print(json.dumps([*answers[0], f"longest stall {1000 * max(stalls):.0f} ms"]))
    window.close()
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("huge")
    space = explorer.Space(clustered(ROWS, DIMS), [f"word{row}" for row in range(ROWS)])
    for suffix in SUFFIXES:
        explorer.save(space, folder / f"huge{suffix}")
    nearest = space.neighbours("word1")[0].label
    del space
    yield folder, nearest
    shutil.rmtree(folder)


def watched(*arguments):
    """A program's output, and the peak of its own and its children's resident memory, added together."""
    peak = 0
    with psutil.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            time.sleep(0.02)
        return json.loads(process.stdout.read()), peak


@pytest.mark.parametrize("way", ["Python", "command", "window"])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_from_the_file_to_the_first_answer(files, suffix, way):
    folder, nearest = files
    path = folder / f"huge{suffix}"
    # Warms the disk cache.
    with path.open("rb") as file:
        while file.read(1 << 24):
            pass
    start = time.perf_counter()
    if way == "command":
        found, peak = watched("-m", "explorer", "neighbours", path, "word1", "--json")
        seconds, label, remark = time.perf_counter() - start, found[0]["label"], ""
    else:
        (seconds, label, remark), peak = watched("-c", PYTHON if way == "Python" else WINDOW, path)
    figure(f"{way}: 3,000,000 x 300 {suffix} to its first answer", seconds, f"peak {peak / 1e9:.2f} GB  {remark}")
    assert label == nearest
