import gc
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest

import explorer
from explorer.jobs.outcomes import Cancelled, JobFailedError
from explorer.jobs.transfer import SharedFolder
from explorer.jobs.worker import Worker
from explorer.progress import silent
from tests.jobs import example_jobs


@pytest.fixture
def folder():
    folder = SharedFolder()
    yield folder
    folder.remove()


@pytest.fixture
def worker(folder):
    worker = Worker(folder)
    yield worker
    worker.close()


def run(worker, job):
    return worker.run(job, silent, lambda: False)


def test_a_large_space_crosses_as_mapped_files_that_go_with_it(worker, folder):
    space = explorer.Space(np.random.default_rng(0).standard_normal((5000, 50), np.float32))
    back = run(worker, partial(example_jobs.echo, space))
    np.testing.assert_array_equal(back.vectors, space.vectors)
    assert (back.labels, back.vectors.flags.owndata) == (space.labels, False)
    assert list(folder.path.glob("*/*"))
    assert run(worker, partial(example_jobs.echo, 1)) == 1
    del back
    gc.collect()
    assert not list(folder.path.glob("*/*"))


def test_a_worker_that_dies_leaves_only_the_files_still_in_use(worker, folder):
    kept = run(worker, partial(example_jobs.echo, np.arange(100_000)))
    run(worker, partial(example_jobs.echo, 1))
    before = set(folder.path.glob("*/*"))
    with pytest.raises(JobFailedError):
        run(worker, partial(example_jobs.die_holding, np.ones(100_000)))
    assert set(folder.path.glob("*/*")) == before
    assert run(worker, partial(example_jobs.echo, kept))[-1] == 99_999


@pytest.mark.parametrize(
    ("job", "kind", "message"),
    [
        (example_jobs.refuse, explorer.InputError, "No."),
        (example_jobs.crash, JobFailedError, "ZeroDivisionError"),
        (example_jobs.die, JobFailedError, "stopped unexpectedly"),
    ],
)
def test_a_failure_is_reported_and_the_next_job_runs(worker, job, kind, message):
    with pytest.raises(kind, match=message):
        run(worker, job)
    assert run(worker, partial(example_jobs.echo, "again")) == "again"


@pytest.mark.parametrize(
    ("job", "survives"),
    [(example_jobs.polite, True), (example_jobs.stubborn, False), (example_jobs.slow_to_die, False)],
)
def test_cancel_asks_first_and_then_kills(worker, job, survives):
    seen = []
    with pytest.raises(Cancelled):
        worker.run(job, lambda status: seen.append(worker.pid), lambda: bool(seen))
    assert psutil.pid_exists(seen[0]) == survives
    assert run(worker, partial(example_jobs.echo, "again")) == "again"


@pytest.mark.parametrize("job", ["polite", "stubborn"])
def test_a_worker_ends_and_tidies_up_when_its_window_is_killed(job):
    code = f"""
import sys
sys.path = {sys.path!r}
from explorer.jobs.transfer import SharedFolder
from explorer.jobs.worker import Worker
from tests.jobs.example_jobs import {job}
folder = SharedFolder()
Worker(folder).run({job}, lambda status: print(folder.path, flush=True), lambda: False)
"""
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as parent:
        folder = Path(parent.stdout.readline().strip())
        assert folder.is_dir()
        parent.kill()
        # The worker shares this pipe, so it closes only when the worker has gone too.
        assert parent.communicate(timeout=30)[1] == ""
    assert not folder.exists()
