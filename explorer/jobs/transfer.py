"""Messages between the window and its workers. Large arrays cross as mapped files in a private folder.

Both ends are this program and the pipes are its own, so nothing unpickled here comes from a user's file.
"""

import mmap
import pickle
import secrets
import tempfile
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

SMALLEST_MAPPED_BYTES = 1 << 18

# Files that this process has mapped, by address and size, so that sending their content on copies nothing.
_mapped: dict[tuple[int, int], Path] = {}


class SharedFolder:
    """Where a window and its workers put their arrays. It exists only once a worker needs it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    @property
    def path(self) -> Path:
        with self._lock:
            if self._folder is None:
                self._folder = tempfile.TemporaryDirectory(prefix="embedding-explorer-", ignore_cleanup_errors=True)
            return Path(self._folder.name)

    def remove(self) -> None:
        """For when the workers have stopped."""
        if self._folder:
            self._folder.cleanup()


def send(stream: IO[bytes], message: Any, folder: Path, *, lend: bool = False) -> None:
    """With `lend`, arrays that are already mapped are not copied, and must outlive the reader's use of them."""
    files: list[tuple[Path, bool]] = []

    def stays_in_message(buffer: pickle.PickleBuffer) -> bool:
        data = buffer.raw()
        if data.nbytes < SMALLEST_MAPPED_BYTES:
            return True
        lent = _mapped.get(_extent(data)) if lend else None
        path = lent or folder / secrets.token_hex(8)
        if not lent:
            path.write_bytes(data)
        files.append((path, not lent))
        return False

    payload = pickle.dumps(message, protocol=5, buffer_callback=stays_in_message)
    stream.write(pickle.dumps((payload, files)))
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """The next message. Raises EOFError once the other end has gone."""
    try:
        payload, files = pickle.load(stream)
    except pickle.UnpicklingError:
        raise EOFError from None
    return pickle.loads(payload, buffers=[_map(path, owned) for path, owned in files])


def _map(path: Path, owned: bool) -> mmap.mmap:
    with path.open("rb") as file:
        mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if owned:
        _mapped[_extent(mapping)] = path
        weakref.finalize(mapping, _discard, _extent(mapping))
    return mapping


def _extent(data: Any) -> tuple[int, int]:
    return np.frombuffer(data, np.uint8).ctypes.data, len(data)


def _discard(extent: tuple[int, int]) -> None:
    # Windows refuses while the file is mapped anywhere. It then goes with the folder.
    with suppress(OSError):
        _mapped.pop(extent).unlink()
