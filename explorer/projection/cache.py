"""Layouts kept on disk by content. Anything wrong with the cache only costs a new layout."""

import hashlib
import os
import secrets
from contextlib import suppress
from pathlib import Path
lazy from importlib.metadata import version

import numpy as np

from explorer.arrays import Floats
from explorer.folders import cache_folder
from explorer.projection.settings import UmapSettings
from explorer.space import Space

MOST_BYTES = 256 << 20
# Raise this when the same settings start to give another layout.
RECIPE = 3


def key(space: Space, settings: UmapSettings, dims: int) -> str:
    digest = hashlib.sha256(repr((RECIPE, version("umap-learn"), settings, dims, space.working.shape)).encode())
    digest.update(space.working.data)
    return digest.hexdigest()


def fetch(key: str, rows: int) -> Floats | None:
    with suppress(OSError):
        data = _path(key).read_bytes()
        if len(data) > 32 and hashlib.sha256(data[32:]).digest() == data[:32]:
            os.utime(_path(key))
            return np.frombuffer(data, np.float32, offset=32).reshape(rows, -1).copy()
    return None


def keep(key: str, points: Floats) -> None:
    """Stores a layout behind its checksum, then drops the least recently used ones until the cache fits its cap."""
    path, data = _path(key), points.tobytes()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{secrets.token_hex(4)}")
        draft.write_bytes(hashlib.sha256(data).digest() + data)
        draft.replace(path)
        used = 0
        for entry in sorted(path.parent.iterdir(), key=lambda entry: -entry.stat().st_mtime_ns):
            used += entry.stat().st_size
            if used > MOST_BYTES:
                entry.unlink()


def _path(key: str) -> Path:
    return cache_folder() / "layouts" / f"{key}.xy"
