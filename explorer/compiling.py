"""Explains the wait while numba compiles, which it does once for each installation."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from explorer.progress import Progress, Status

# Libraries compile a few small functions in every process. That is not worth a message.
QUIET_SECONDS = 1.5


class _Announcer(event.Listener):
    def __init__(self, progress: Progress, text: str) -> None:
        self._progress, self._text = progress, text
        self._thread = threading.get_ident()
        self._depth = 0
        self._spent = 0.0
        self._since = 0.0

    def on_start(self, compile_event: Any) -> None:
        self._count(+1)
        if self._spent > QUIET_SECONDS and threading.get_ident() == self._thread:
            self._progress(Status(self._text))

    def on_end(self, compile_event: Any) -> None:
        self._count(-1)

    def _count(self, change: int) -> None:
        now = time.monotonic()
        self._spent += now - self._since if self._depth else 0
        self._since = now
        self._depth += change


@contextmanager
def explaining_compilation(progress: Progress, text: str) -> Iterator[None]:
    """numba raises its compile event only when its cache misses, so a warm installation says nothing."""
    with event.install_listener("numba:compile", _Announcer(progress, text)):
        yield
