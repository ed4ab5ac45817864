"""A user's file as a stream of its content, whatever it is wrapped in."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import shutil
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np
import pyarrow as pa

from explorer import mapping
from explorer.errors import InputError, shortened, visible
from explorer.mapping import MappedFile, Store

PathLike = str | os.PathLike[str]
# A file or a folder, on disk or inside a zip archive.
Place = Path | zipfile.Path

HEAD_BYTES = 1 << 20
BLOCK_BYTES = 1 << 21
LONGEST_RUN = 16 << 20
# Real vectors shrink by a few times. A file that unpacks to more than both of these is refused.
UNPACKED_BYTES, UNPACKED_RATIO = 256 << 20, 200

PACKED_SUFFIXES = (".gz", ".bz2", ".xz")
UNPACKERS: dict[tuple[bytes, ...], Callable[[Any], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\x00",): lzma.open,
}
DAMAGE = (EOFError, UnicodeError, struct.error, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)


@dataclass(frozen=True)
class Source:
    place: Place
    head: bytes
    stream: BinaryIO
    # The file that holds the content as it is, and where in it the content starts. None if it is packed.
    on_disk: tuple[Path, int] | None
    _file: BinaryIO
    _size: int

    @property
    def suffix(self) -> str:
        return content_suffix(self.place)

    @property
    def fraction_read(self) -> float:
        return self._file.tell() / self._size

    @property
    def room(self) -> int:
        """Bytes that the content is sure to have."""
        return min(self._size, self.on_disk[0].stat().st_size) if self.on_disk else 0

    @property
    def is_exhausted(self) -> bool:
        return not cast(io.BufferedReader, self.stream).peek(1)

    def blocks(self, boundary: Callable[[bytes], int]) -> Iterator[bytes]:
        """The content in large pieces, cut where `boundary` says. The last piece ends where the file does."""
        rest = b""
        while data := self.stream.read(BLOCK_BYTES):
            data = rest + data
            if cut := boundary(data):
                yield data[:cut]
            rest = data[cut:]
            if len(rest) > LONGEST_RUN:
                raise InputError(f"it runs for over {LONGEST_RUN >> 20} MB without a break. It may be damaged.")
        if rest:
            yield rest

    def take(self, size: int, report: Callable[[Source], None]) -> memoryview:
        """The next `size` bytes, or fewer if the file ends first. A large run that lies on disk is mapped."""
        if self.on_disk:
            path, start = self.on_disk
            position = self.stream.tell()
            size = max(min(size, self._size - position), 0)
            if size >= mapping.SMALLEST_MAPPED_BYTES and (start + position) % 4 == 0:
                # Seeking in a zip member reads it, and nothing in one is read after its array.
                if isinstance(self.place, Path):
                    self.skip(size)
                return memoryview(MappedFile.of(path))[start + position :][:size]
            if size < mapping.SMALLEST_MAPPED_BYTES and isinstance(self.place, Path):
                data = np.empty(size, np.uint8).data
                return data[: cast(io.BufferedReader, self.stream).readinto(data)]
        store = Store(min(size, self.room))
        while block := self.stream.read(min(BLOCK_BYTES, size - store.size)):
            store.add(block)
            report(self)
        return memoryview(store.finish())

    def skip(self, size: int) -> None:
        if self.on_disk and isinstance(self.place, Path):
            self.stream.seek(min(self.stream.tell() + size, self._size))
            return
        while size and (block := self.stream.read(min(BLOCK_BYTES, size))):
            size -= len(block)

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """For formats that are not read from front to back. Packed content goes to a temporary file."""
        if self.on_disk and isinstance(self.place, Path):
            yield self.place
            return
        with tempfile.TemporaryDirectory(dir=Store.folder, ignore_cleanup_errors=True) as folder:
            with Path(folder, "unpacked").open("wb") as file:
                shutil.copyfileobj(self.stream, file)
            yield Path(file.name)


def after_last(separators: bytes) -> Callable[[bytes], int]:
    """A boundary for `blocks`: after the last of the first kind of separator that occurs."""
    return lambda data: next((found for byte in separators if (found := data.rfind(byte) + 1)), 0)


def content_name(place: Place) -> str:
    """The name that the file would have if it were unpacked."""
    name = Path(place.name)
    return name.stem if name.suffix.lower() in PACKED_SUFFIXES else place.name


def content_suffix(place: Place) -> str:
    return Path(content_name(place)).suffix.lower()


def folder_of(place: Place) -> Place:
    """At the top of an archive, the archive itself: a member can lead to nothing outside it."""
    if isinstance(place, Path):
        return place.absolute().parent
    return cast(Place, place.parent) if place.at else place


def as_place(path: PathLike | Place) -> Place:
    return path if isinstance(path, zipfile.Path) else Path(path).expanduser()


@contextmanager
def naming(place: Place) -> Iterator[None]:
    """Makes whatever goes wrong with a file into a refusal that names it."""
    try:
        yield
    except InputError as error:
        if not str(error).startswith("Cannot read "):
            error.args = (f"Cannot read {visible(place.name)}: {error}",)
        raise
    except (*DAMAGE, OSError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {visible(str(place))}: {error.strerror}.") from None
        cause = shortened(str(error).strip(), 120)
        raise InputError(f"Cannot read {visible(place.name)}: it is damaged or cut short ({cause}).") from None


@contextmanager
def open_source(path: PathLike | Place, *, bounded: bool = True, may_be_empty: bool = False) -> Iterator[Source]:
    """Opens a file, packed or not, with text as UTF-8. Unless `bounded`, it may unpack to any size."""
    place = as_place(path)
    with naming(place):
        file, size, on_disk = _open_member(place) if isinstance(place, zipfile.Path) else _open_file(place)
        with file:
            stream = _unwrap(file, size if bounded else None)
            head = stream.peek(HEAD_BYTES)[:HEAD_BYTES]
            if not (head or may_be_empty):
                raise InputError("it is empty.")
            yield Source(place, head, stream, on_disk if stream is file else None, file, size)


def _open_file(path: Path) -> tuple[io.BufferedReader, int, tuple[Path, int]]:
    if path.exists() and not path.is_file():
        raise InputError("it is a folder or a device. Choose a file.")
    size = path.stat().st_size
    return cast(io.BufferedReader, path.open("rb", min(size + 2, HEAD_BYTES))), size, (path, 0)


def _open_member(place: zipfile.Path) -> tuple[io.BufferedReader, int, tuple[Path, int] | None]:
    if not place.is_file():
        raise InputError("it is missing from the archive.")
    member, archive = place.root.getinfo(place.at), Path(str(place.root.filename))
    require_bounded(member.file_size, min(member.compress_size, archive.stat().st_size))
    try:
        file = _buffered(place.root.open(member))
    except RuntimeError, ValueError:
        raise InputError("it has a password, or is packed in a rare way. Unpack the archive first.") from None
    if member.compress_type != zipfile.ZIP_STORED:
        return file, member.file_size, None
    with archive.open("rb") as raw:
        # A member's content follows 30 fixed bytes, its name and an extra field.
        raw.seek(member.header_offset + 26)
        return file, member.file_size, (archive, member.header_offset + 30 + sum(struct.unpack("<HH", raw.read(4))))


def require_bounded(unpacked: int, packed: int) -> None:
    if unpacked > max(UNPACKED_BYTES, UNPACKED_RATIO * packed):
        raise InputError(
            f"it unpacks to over {UNPACKED_RATIO} times its size, which is the limit. "
            "If it is sound, save it without compression."
        )


class _Bounded(io.RawIOBase):
    def __init__(self, unpacked: io.BufferedIOBase, packed_size: int) -> None:
        self._unpacked, self._packed_size = unpacked, packed_size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        require_bounded(self._unpacked.tell(), self._packed_size)
        return self._unpacked.readinto(memoryview(buffer)[:HEAD_BYTES])


def _unwrap(stream: io.BufferedReader, packed_size: int | None) -> io.BufferedReader:
    start = stream.peek(10)[:10]
    if unpack := next((unpack for starts, unpack in UNPACKERS.items() if start.startswith(starts)), None):
        stream = _buffered(unpack(stream) if packed_size is None else _Bounded(unpack(stream), packed_size))
        start = stream.peek(3)[:3]
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _buffered(pa.transcoding_input_stream(pa.PythonFile(stream, "r"), "utf-16", "utf-8"))
    if start.startswith(codecs.BOM_UTF8):
        stream.read(3)
    return stream


def _buffered(stream: object) -> io.BufferedReader:
    return io.BufferedReader(cast(io.RawIOBase, stream), HEAD_BYTES)
