"""Messages between the window and its workers. Large arrays cross as mapped files in a private folder.

Both ends are this program and the pipes are its own, so nothing unpickled here comes from a user's file.
"""

import pickle
import secrets
import tempfile
import threading
from pathlib import Path
from typing import IO, Any

from explorer.mapping import MappedFile, file_behind

SMALLEST_SHARED_BYTES = 1 << 18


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
    """Arrays that are mapped already are not copied. With `lend` they stay the sender's, and must outlive their use."""
    extents: list[tuple[Path, int, int]] = []
    given: set[Path] = set()

    def stays_in_message(buffer: pickle.PickleBuffer) -> bool:
        data = buffer.raw()
        if data.nbytes < SMALLEST_SHARED_BYTES:
            return True
        file = file_behind(data)
        if file is not None and file.is_at_its_path:
            extents.append((file.path, file.offset_of(data), data.nbytes))
            if not lend and file.hand_over():
                given.add(file.path)
        else:
            path = folder / secrets.token_hex(8)
            path.write_bytes(data)
            extents.append((path, 0, data.nbytes))
            given.add(path)
        return False

    payload = pickle.dumps(message, protocol=5, buffer_callback=stays_in_message)
    stream.write(pickle.dumps((payload, extents, given)))
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """The next message. Raises EOFError once the other end has gone."""
    try:
        payload, extents, given = pickle.load(stream)
    except pickle.UnpicklingError:
        raise EOFError from None
    files = {path: MappedFile.of(path, temporary=path in given) for path in {path for path, _, _ in extents}}
    return pickle.loads(payload, buffers=[memoryview(files[path])[start:][:size] for path, start, size in extents])
