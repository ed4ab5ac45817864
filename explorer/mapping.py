"""Arrays that stay in files, so that a huge space opens at once and all processes share one copy of it."""

import mmap
import os
import secrets
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

import numpy as np

from explorer.errors import InputError, visible

# A user's file is copied below this size, so that rewriting it cannot reach an open space.
SMALLEST_MAPPED_BYTES = 256 << 20

_mapped: weakref.WeakValueDictionary[int, MappedFile] = weakref.WeakValueDictionary()


class MappedFile(mmap.mmap):
    """A whole file, read-only. One that is `temporary` is deleted when nothing uses it any more."""

    path: Path
    _descriptor: int
    _opened: os.stat_result
    _deletion: weakref.finalize[Any, Any]

    @classmethod
    def of(cls, path: Path, *, temporary: bool = False) -> Self:
        with path.open("rb") as file:
            mapping = cls(file.fileno(), 0, access=mmap.ACCESS_READ)
            mapping._descriptor = os.dup(file.fileno())
        mapping.path, mapping._opened = path.absolute(), os.fstat(mapping._descriptor)
        mapping._deletion = weakref.finalize(mapping, _delete, path)
        weakref.finalize(mapping, os.close, mapping._descriptor)
        if not temporary:
            mapping.hand_over()
        _mapped[_address(mapping)] = mapping
        return mapping

    def hand_over(self) -> bool:
        """Gives up the duty to delete the file, and says whether there was one."""
        return self._deletion.detach() is not None

    @property
    def is_at_its_path(self) -> bool:
        """False once the file has been replaced or moved. The mapping then still shows the earlier content."""
        with suppress(OSError):
            return os.path.samestat(self.path.stat(), self._opened)
        return False

    def require_unchanged(self) -> None:
        """Reading a mapped file that was rewritten in place gives wrong values, or kills the process."""
        now = os.fstat(self._descriptor)
        if (now.st_size, now.st_mtime_ns) != (self._opened.st_size, self._opened.st_mtime_ns):
            raise InputError(f"{visible(self.path.name)} has been rewritten since it was opened. Open it again.")

    def offset_of(self, data: Any) -> int:
        return _address(data) - _address(self)


def file_behind(data: Any) -> MappedFile | None:
    """The mapped file that an array or a buffer lies in."""
    address = _address(data)
    return next((mapping for mapping in _mappings() if 0 <= address - _address(mapping) < len(mapping)), None)


def delete_unmapped(folder: Path) -> None:
    """For the files that a process which was killed had been given, or was still writing."""
    with suppress(OSError):
        for path in set(folder.absolute().iterdir()) - {mapping.path for mapping in _mappings()}:
            _delete(path)


def _mappings() -> list[MappedFile]:
    return [mapping for reference in _mapped.valuerefs() if (mapping := reference()) is not None]


class Store:
    """Bytes that arrive piece by piece.

    Memory that is set aside at once fills several times faster. `room` is for that, and must come from the real size
    of a file: never from a header, which can lie.
    """

    # A worker sets this. The bytes then go straight to a file there, which the window maps without a second copy.
    folder: Path | None = None

    def __init__(self, room: int = 0) -> None:
        self.size = 0
        self._memory = np.empty(0 if self.folder else room, np.uint8)
        self._file: IO[bytes] | None = None
        if self.folder:
            self._file = (self.folder / secrets.token_hex(8)).open("xb")
            self._abandon = weakref.finalize(self, _close_and_delete, self._file)

    def add(self, data: Any) -> None:
        added = np.frombuffer(data, np.uint8)
        start, self.size = self.size, self.size + len(added)
        if self._file:
            self._file.write(added.data)
            return
        if self.size > len(self._memory):
            self._memory.resize(self.size + self.size // 32, refcheck=False)
        self._memory[start : self.size] = added

    def finish(self) -> Any:
        """A buffer of all that was added."""
        if not (self._file and self.size):
            return self._memory[: self.size].data
        self._file.close()
        self._abandon.detach()
        return MappedFile.of(Path(self._file.name), temporary=True)


def _address(data: Any) -> int:
    return (data if isinstance(data, np.ndarray) else np.frombuffer(data, np.uint8)).ctypes.data


def _close_and_delete(file: IO[bytes]) -> None:
    with suppress(OSError):
        file.close()
    _delete(Path(file.name))


def _delete(path: Path) -> None:
    # Windows refuses while the file is mapped anywhere. It then goes with its folder.
    with suppress(OSError):
        path.unlink()
