"""Vectors kept on disk by their model and a hash of their input. Anything wrong with the cache only costs time."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import batched

import numpy as np

from explorer.arrays import Floats
from explorer.folders import cache_folder

MOST_BYTES = 2 << 30


def key_of(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=16).digest()


class VectorCache:
    """One file for each model, named by `identity`."""

    def __init__(self, identity: str) -> None:
        self._path = cache_folder() / "vectors" / f"{key_of(identity.encode(errors='replace')).hex()}.sqlite"
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch()
            self._drop_least_used()

    def fetch(self, keys: Sequence[bytes]) -> dict[bytes, Floats]:
        found: dict[bytes, Floats] = {}
        with self._table() as table:
            for some in batched(keys, 900, strict=False):
                rows = table.execute(f"SELECT key, value FROM vectors WHERE key IN ({','.join('?' * len(some))})", some)
                # Each value ends with a hash of the rest, because SQLite does not notice damage inside one.
                found |= {key: np.frombuffer(data[:-16], np.float32) for key, data in rows if _is_whole(data)}
        return found

    def keep(self, keys: Sequence[bytes], vectors: Floats) -> None:
        values = (data + key_of(data) for data in map(np.ndarray.tobytes, vectors))
        with self._table() as table:
            table.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", zip(keys, values, strict=True))

    @contextmanager
    def _table(self) -> Iterator[sqlite3.Connection]:
        with closing(self._connect()) as connection, suppress(sqlite3.Error), connection:
            yield connection

    def _connect(self) -> sqlite3.Connection:
        """A file that cannot be used is started afresh, or else nothing is kept."""
        for place in (self._path, self._path, ":memory:"):
            connection = None
            try:
                connection = sqlite3.connect(place)
                connection.execute("PRAGMA synchronous = OFF")
                connection.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, value BLOB)")
                break
            except sqlite3.Error as error:
                if connection:
                    connection.close()
                if not isinstance(error, sqlite3.OperationalError):
                    self._path.unlink(missing_ok=True)
        assert connection
        return connection

    def _drop_least_used(self) -> None:
        """The file in use is spared, so that a run larger than the cap can still resume."""
        used = 0
        for entry in sorted(self._path.parent.glob("*.sqlite"), key=lambda entry: -entry.stat().st_mtime_ns):
            used += entry.stat().st_size
            if used > MOST_BYTES and entry != self._path:
                entry.unlink()


def _is_whole(data: object) -> bool:
    return isinstance(data, bytes) and key_of(data[:-16]) == data[-16:]
