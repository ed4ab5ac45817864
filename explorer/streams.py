"""A user's file as a stream of its content, whatever it is wrapped in."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

import pyarrow as pa

from explorer.errors import InputError, visible

PathLike = str | os.PathLike[str]

HEAD_BYTES = 1 << 20
BLOCK_BYTES = 1 << 21
LONGEST_RUN = 16 << 20

# Files that people drop by mistake, by their first bytes.
IMPOSTORS = {
    (b"version https://git-lfs",): "is a Git LFS pointer, not the data. Fetch the data with `git lfs pull`.",
    (b"<!DOCTYPE html", b"<!doctype html", b"<html", b"<HTML"): "is a web page, not the data. Download it again.",
    (b"PK\x03\x04",): "is a zip archive (as .npz, .pt and .docx files are). Unpack it and open the file inside.",
    (b"BZh91AY", b"\xfd7zXZ\x00", b"\x28\xb5\x2f\xfd"): "is packed with bzip2, xz or zstd. Unpack it first.",
    (b"\xba\x16\x4f\x2f",): "is a fastText model. Open the .vec file that fastText writes beside it.",
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): (
        "is a Python pickle, which is never run. From gensim, export it with save_word2vec_format."
    ),
    (b"PAR1\x15", b"ARROW1\x00"): "is a Parquet or Arrow table. Save its vectors as .npy, with a label file.",
    (b"%PDF-",): "is a PDF document. Save its text as a .txt file.",
}


@dataclass(frozen=True)
class Source:
    path: Path
    head: bytes
    stream: BinaryIO
    _file: BinaryIO
    _size: int

    @property
    def fraction_read(self) -> float:
        return self._file.tell() / self._size

    def refuse_impostor(self) -> None:
        for starts, verdict in IMPOSTORS.items():
            if self.head.startswith(starts):
                raise InputError(f"it {verdict}")

    def blocks(self, separators: bytes) -> Iterator[bytes]:
        """The content in large pieces, each cut after a separator. The last piece ends where the file does."""
        rest = b""
        while data := self.stream.read(BLOCK_BYTES):
            cut = next((found for byte in separators if (found := data.rfind(byte) + 1)), 0)
            if cut:
                yield b"".join((rest, memoryview(data)[:cut]))
            rest = data[cut:] if cut else rest + data
            if len(rest) > LONGEST_RUN:
                raise InputError(f"it runs for over {LONGEST_RUN >> 20} MB without a break. It may be damaged.")
        if rest:
            yield rest


@contextmanager
def open_source(path: PathLike) -> Iterator[Source]:
    """Opens a file, gzipped or not, with text as UTF-8. Any refusal raised inside gains the file's name."""
    path = Path(path).expanduser()
    try:
        if path.exists() and not path.is_file():
            raise InputError("it is a folder or a device. Choose a file.")
        with path.open("rb") as file:
            stream = _unwrap(file)
            head = stream.peek(HEAD_BYTES)[:HEAD_BYTES]
            if not head:
                raise InputError("it is empty.")
            yield Source(path, head, stream, file, path.stat().st_size)
    except InputError as error:
        raise type(error)(f"Cannot read {visible(path.name)}: {error}") from None
    except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError) as error:
        raise InputError(f"Cannot read {visible(path.name)}: it is damaged or cut short ({error}).") from None
    except OSError as error:
        raise InputError(f"Cannot read {visible(str(path))}: {error.strerror or error}.") from None


def _unwrap(file: io.BufferedReader) -> io.BufferedReader:
    stream = _buffered(gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file)
    if stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _buffered(pa.transcoding_input_stream(pa.PythonFile(stream, "r"), "utf-16", "utf-8"))
    if stream.peek(3).startswith(codecs.BOM_UTF8):
        stream.read(3)
    return stream


def _buffered(stream: object) -> io.BufferedReader:
    return io.BufferedReader(cast(io.RawIOBase, stream), HEAD_BYTES)


def unchecked_text(data: bytes) -> pa.Array:
    """Bytes as one Arrow string, without a copy. Only operations on ASCII characters are safe on it."""
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    return pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(data)])


def as_text(raw: pa.Array) -> pa.Array:
    """Arrow bytes or unchecked text as valid text, with U+FFFD for whatever is not UTF-8."""
    raw = raw.cast(pa.large_binary())
    try:
        return raw.cast(pa.large_string())
    except pa.ArrowInvalid:
        return pa.array([item.decode(errors="replace") for item in raw.to_pylist()], pa.large_string())
