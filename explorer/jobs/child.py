"""The worker process. It starts from this module, so it never imports the user's script."""

import os
import queue
import shutil
import signal
import sys
import threading
import time
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from explorer.errors import InputError
from explorer.jobs.outcomes import Cancelled, failure_from
from explorer.jobs.steering import Steer, Steered
from explorer.jobs.transfer import receive, send
from explorer.mapping import Store
from explorer.progress import Status
from explorer.starting import spare_pandas

# A partial result costs the window more to show, and that time comes out of the job's cores.
REPORT_SECONDS, PARTIAL_SECONDS = 0.05, 0.4
NICENESS = 5


def _private_stream(descriptor: int, mode: str, stand_in: int) -> IO[bytes]:
    """Takes a standard stream for messages, so that no library can print into it or read from it."""
    stream = os.fdopen(os.dup(descriptor), mode)
    os.dup2(stand_in, descriptor)
    return stream


def _listen(requests: IO[bytes], jobs: queue.SimpleQueue[Any], cancelled: threading.Event, folder: Path) -> None:
    """Queues jobs; None asks to cancel. The pipe closes when the window does, even if it crashed."""
    try:
        while True:
            job = receive(requests)
            if job is None:
                cancelled.set()
            elif isinstance(job, Steer):
                Steered.latest = job.value
            else:
                cancelled.clear()
                jobs.put(job)
            del job
    except EOFError:
        _leave(folder)
    finally:
        os._exit(1)


def _leave(folder: Path) -> None:
    """The window has gone without tidying up, so do that for it."""
    shutil.rmtree(folder.parent, ignore_errors=True)
    os._exit(0)


def _run(job: Any, replies: IO[bytes], cancelled: threading.Event, folder: Path) -> None:
    last_text, last_time = "", 0.0

    def progress(status: Status) -> None:
        nonlocal last_text, last_time
        if cancelled.is_set():
            raise Cancelled
        milestone = status.fraction == 1 or (status.text != last_text and status.partial is None)
        gap = REPORT_SECONDS if status.partial is None else PARTIAL_SECONDS
        if milestone or status.must_arrive or time.monotonic() - last_time > gap:
            last_text, last_time = status.text, time.monotonic()
            send(replies, ("status", status), folder)

    try:
        send(replies, ("result", job(progress=progress)), folder)
    except (InputError, Cancelled) as error:
        send(replies, ("error", error), folder)
    except Exception as error:
        send(replies, ("error", failure_from(error)), folder)


def main(folder: Path) -> None:
    Store.folder = folder
    spare_pandas()
    # A worker leaves abruptly. joblib's semaphores are then cleared up by a process that need not say so.
    os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker"
    nothing = os.open(os.devnull, os.O_RDWR)
    requests, replies = _private_stream(0, "rb", nothing), _private_stream(1, "wb", nothing)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
    cancelled = threading.Event()
    threading.Thread(target=_listen, args=(requests, jobs, cancelled, folder), daemon=True).start()
    try:
        while True:
            _run(jobs.get(), replies, cancelled, folder)
            # An idle worker has no use for the hundreds of megabytes that Arrow would keep.
            pa.default_memory_pool().release_unused()
    except BrokenPipeError:
        _leave(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
