"""Bytes from a file as Arrow text."""

import pyarrow as pa


def unchecked_text(data: bytes) -> pa.Array:
    """Bytes as one Arrow string, without a copy. Only operations on ASCII characters are safe on it."""
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    return pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(data)])


def as_text(raw: pa.Array, encoding: str = "utf-8") -> pa.Array:
    """Arrow bytes or unchecked text as valid text, with U+FFFD for whatever does not decode."""
    raw = raw.cast(pa.large_binary())
    if encoding == "utf-8" and is_utf8(raw):
        return raw.view(pa.large_string())
    return pa.array([item and item.decode(encoding, "replace") for item in raw.to_pylist()], pa.large_string())


def is_utf8(raw: pa.Array) -> bool:
    try:
        raw.cast(pa.large_binary()).cast(pa.large_string())
    except pa.ArrowInvalid:
        return False
    return True
