"""Parquet, and Arrow's own file and stream formats (Feather, and Hugging Face data sets)."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from explorer.arrays import row_blocks
from explorer.errors import visible
from explorer.formats.atomic import replacing
from explorer.formats.reading import Reading
from explorer.formats.tables.names import OWN_VECTOR
from explorer.formats.tables.table_file import Piece, TableFile, ready
from explorer.formats.tables.writing import described_rows
from explorer.formats.writing import report
from explorer.progress import Progress, Status
from explorer.space import Space
from explorer.streams import Source, require_bounded

PARQUET, ARROW_FILE, ARROW_STREAM = b"PAR1\x15", b"ARROW1\0\0", b"\xff\xff\xff\xff"
BATCH_BYTES = 1 << 22
PROBED_ROWS = 16
GROUP_VALUES = 1 << 23


def recognises(source: Source) -> bool:
    return source.head.startswith((PARQUET, ARROW_FILE)) or (
        source.head.startswith(ARROW_STREAM) and source.head[7:12] == b"\0\x10\0\0\0"
    )


@contextmanager
def open_table(source: Source, reading: Reading) -> Iterator[TableFile]:
    def pieces(batches: Iterator[tuple[pa.RecordBatch, float | None]]) -> Iterator[Piece]:
        unpacked = 0
        for batch, fraction in batches:
            batch.validate(full=True)
            unpacked += batch.get_total_buffer_size()
            require_bounded(unpacked, file.size())
            yield ready(pa.Table.from_batches([batch]))
            reading.progress(Status(f"Reading {visible(source.place.name)}", fraction))

    with source.as_file() as path, pa.OSFile(str(path)) as file:
        if source.head.startswith(PARQUET):
            from pyarrow import parquet

            table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            yield TableFile("parquet", pieces(_parquet_batches(table)), rows=table.metadata.num_rows)
        else:
            yield TableFile("arrow", pieces(arrow_batches(file)))


def _parquet_batches(table: Any) -> Iterator[tuple[pa.RecordBatch, float]]:
    # The footer has each column's size, but pyarrow aborts the process if asked for one that is damaged.
    probe = next(table.iter_batches(PROBED_ROWS, use_threads=False), None)
    row_bytes = probe.get_total_buffer_size() // PROBED_ROWS + 1 if probe else 1
    done, rows = 0, max(table.metadata.num_rows, 1)
    for batch in table.iter_batches(max(BATCH_BYTES // row_bytes, PROBED_ROWS)):
        done += len(batch)
        yield batch, done / rows


def arrow_batches(file: pa.NativeFile) -> Iterator[tuple[pa.RecordBatch, float]]:
    if file.read_at(len(ARROW_FILE), 0) == ARROW_FILE:
        reader = pa.ipc.open_file(file)
        for index in range(reader.num_record_batches):
            yield reader.get_batch(index), (index + 1) / reader.num_record_batches
    else:
        file.seek(0)
        for batch in pa.ipc.open_stream(file):
            yield batch, file.tell() / file.size()


def write_parquet(space: Space, path: Path, progress: Progress) -> list[str]:
    table, changes = described_rows(space, [OWN_VECTOR])
    with replacing(path) as (file,):
        _write_groups(file, table, space, path, progress)
    return changes


def _write_groups(file: BinaryIO, table: pa.Table, space: Space, path: Path, progress: Progress) -> None:
    from pyarrow import parquet

    stored = space.vectors.dtype
    dtype = (
        np.dtype(np.uint8)
        if stored.kind == "b"
        else stored.newbyteorder("=")
        if stored.itemsize <= 8
        else np.dtype(float)
    )
    schema = table.schema.append(pa.field(OWN_VECTOR, pa.list_(pa.from_numpy_dtype(dtype), space.dims)))
    # Floats gain nothing from a dictionary or from statistics, and both are slow to build.
    with parquet.ParquetWriter(file, schema, use_dictionary=table.column_names[1:], write_statistics=False) as writer:
        for rows in row_blocks(len(space), space.dims, GROUP_VALUES):
            vectors = pa.FixedSizeListArray.from_arrays(space.vectors[rows].astype(dtype).ravel(), space.dims)
            writer.write_table(table[rows].append_column(OWN_VECTOR, vectors))
            report(progress, path, rows.stop / len(space))
