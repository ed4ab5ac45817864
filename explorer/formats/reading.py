"""What every reader takes and gives."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from explorer.arrays import Array, frozen
from explorer.errors import InputError, counted, visible
from explorer.progress import Progress, Status
from explorer.streams import Source, as_text


@dataclass(frozen=True)
class ReadOptions:
    numbers_in_labels: bool
    progress: Progress

    def report(self, source: Source) -> None:
        self.progress(Status(f"Reading {visible(source.path.name)}", source.fraction_read))


@dataclass
class Contents:
    format: str
    vectors: Array
    labels: pa.Array | None = None
    notes: list[str] = field(default_factory=list)


class RowCollector:
    """Gathers rows as they are read. A header's count can be wrong, so it never decides an allocation."""

    def __init__(self, dims: int, promised_rows: int | None) -> None:
        self.dims = dims
        self.promised_rows = promised_rows
        self.notes: list[str] = []
        self._labels: list[pa.Array] = []
        self._values = bytearray()

    def __len__(self) -> int:
        return len(self._values) // (4 * self.dims)

    def add(self, labels: pa.Array, little_endian_floats: bytes | memoryview) -> None:
        self._labels.append(as_text(labels))
        self._values += little_endian_floats

    def contents(self, format: str) -> Contents:
        if not self:
            raise InputError(f"it ends before its first vector of {counted(self.dims, 'number')} is complete.")
        if self.promised_rows not in (None, len(self)):
            self.notes.append(f"The header says {self.promised_rows:,} rows, but the file has {len(self):,}.")
        vectors = frozen(np.frombuffer(self._values, "<f4").reshape(-1, self.dims))
        return Contents(format, vectors, pa.concat_arrays(self._labels), self.notes)
