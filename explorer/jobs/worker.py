"""The window's end of a worker process."""

import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from explorer.jobs.outcomes import Cancelled, JobFailedError
from explorer.jobs.steering import Steer, Steered
from explorer.jobs.transfer import SharedFolder, receive, send
from explorer.mapping import delete_unmapped
from explorer.progress import Progress

GRACE_SECONDS = 0.5
POLL_SECONDS = 0.02
# A bundle has no interpreter to give a module to, and is told this instead.
WORKER_FLAG = "--worker"
DIED = "The worker process stopped unexpectedly, perhaps for lack of memory. What was open is unharmed."


class Worker:
    """Runs jobs one at a time in a process of its own, which starts when needed and again after a crash.

    `run` blocks, so call it from a thread. Only `close` may be called from another one.
    """

    def __init__(self, folder: SharedFolder) -> None:
        self._shared = folder
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._closed = False
        self._lock = threading.Lock()

    @cached_property
    def _folder(self) -> Path:
        """Its own, inside the shared one, so that what it leaves behind can be told from the rest."""
        return Path(tempfile.mkdtemp(dir=self._shared.path))

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def run(self, job: Callable[..., Any], progress: Progress, cancelled: Callable[[], bool]) -> Any:
        """The result of `job(progress=...)`. A cancelled job is asked to stop, and killed if it does not."""
        requests = self._start()
        told = self._steer(requests, job, None)
        self._send(requests, job)
        while not cancelled():
            told = self._steer(requests, job, told)
            with suppress(queue.Empty, Cancelled):
                kind, content = self._replies.get(timeout=POLL_SECONDS)
                if kind == "status":
                    progress(content)
                elif kind == "result":
                    return content
                elif kind == "error":
                    raise content
                else:
                    self._stop()
                    raise JobFailedError(DIED)

        self._send(requests, None)
        deadline = time.monotonic() + GRACE_SECONDS
        kind = "status"
        with suppress(queue.Empty):
            while kind == "status":
                kind, _ = self._replies.get(timeout=max(deadline - time.monotonic(), 0))
        # One whose pipe has closed may not have ended yet, and the next job would wait on it for ever.
        if kind in ("status", "gone"):
            self._stop()
        raise Cancelled

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _start(self) -> IO[bytes]:
        if self._process and self._process.poll() is not None:
            self._stop()
        with self._lock:
            if self._closed:
                raise Cancelled
            if self._process is None:
                # -P keeps the current folder, which may hold anything, off the worker's import path.
                module = [WORKER_FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", "explorer.jobs.child"]
                self._process = subprocess.Popen(
                    [sys.executable, *module, self._folder],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
                self._replies = queue.SimpleQueue()
                threading.Thread(target=_relay, args=(self._process.stdout, self._replies), daemon=True).start()
            assert self._process.stdin
            return self._process.stdin

    def _steer(self, requests: IO[bytes], job: object, told: object) -> object:
        value = job.value if isinstance(job, Steered) else None
        if value is not told:
            self._send(requests, Steer(value))
        return value

    def _send(self, requests: IO[bytes], message: Any) -> None:
        # A dead process is reported by `_relay`.
        with suppress(BrokenPipeError, ValueError):
            send(requests, message, self._folder, lend=True)

    def _stop(self) -> None:
        with self._lock:
            process, self._process = self._process, None
            if process and process.stdin:
                process.kill()
                process.wait()
                with suppress(OSError):
                    process.stdin.close()
                delete_unmapped(self._folder)


def _relay(stream: IO[bytes], replies: queue.SimpleQueue[tuple[str, Any]]) -> None:
    try:
        with stream, suppress(EOFError, OSError):
            while True:
                replies.put(receive(stream))
    finally:
        replies.put(("gone", None))
