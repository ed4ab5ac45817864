"""Parquet, and Arrow's own file and stream formats (Feather, and Hugging Face data sets)."""

import itertools
import json
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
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
from explorer.threads import map_ahead

PARQUET, ARROW_FILE, ARROW_STREAM = b"PAR1\x15", b"ARROW1\0\0", b"\xff\xff\xff\xff"
BATCH_BYTES = 1 << 22
PROBED_ROWS, FEW_ROWS = 16, 4096
# Row groups up to this size are decoded side by side, and larger ones a batch at a time.
GROUP_BYTES = 160 << 20
GROUP_VALUES = 1 << 23

# Each with the share of the file that has been read.
Batches = Generator[tuple[pa.RecordBatch, float]]
EMBEDDER_KEY = b"embedding-explorer.model"


def recognises(source: Source) -> bool:
    return source.head.startswith((PARQUET, ARROW_FILE)) or (
        source.head.startswith(ARROW_STREAM) and source.head[7:12] == b"\0\x10\0\0\0"
    )


@contextmanager
def open_table(source: Source, reading: Reading) -> Iterator[TableFile]:
    def pieces(batches: Batches) -> Iterator[Piece]:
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

            footer = parquet.read_metadata(file)
            format, batches, rows = "parquet", _parquet_batches(file, footer), footer.num_rows
            embedder = _recorded_embedder(footer)
        else:
            format, batches, rows, embedder = "arrow", arrow_batches(file), None, None
        with closing(batches):
            yield TableFile(format, pieces(batches), rows=rows, room=file.size() * 5 // 4, embedder=embedder)


def _recorded_embedder(footer: Any) -> dict[str, str] | None:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        return {str(name): str(value) for name, value in dict(json.loads(footer.metadata[EMBEDDER_KEY])).items()}
    return None


def _parquet_batches(file: pa.NativeFile, footer: Any) -> Batches:
    from pyarrow import parquet

    def read(batch_rows: int, groups: list[int] | None = None) -> Iterator[pa.RecordBatch]:
        reader = parquet.ParquetFile(file, metadata=footer, buffer_size=1 << 20, pre_buffer=False)
        return reader.iter_batches(batch_rows, groups, use_threads=False)

    # The footer counts each column's values, but pyarrow aborts the process if asked about one that is damaged.
    row_bytes = 1
    if footer.num_rows > FEW_ROWS and (probe := next(read(PROBED_ROWS), None)):
        row_bytes += probe.get_total_buffer_size() // PROBED_ROWS
    batch_rows, groups = max(BATCH_BYTES // row_bytes, PROBED_ROWS), range(footer.num_row_groups)
    batches = read(batch_rows)
    if len(groups) > 1 and max(footer.row_group(group).num_rows for group in groups) * row_bytes <= GROUP_BYTES:
        batches = itertools.chain.from_iterable(map_ahead(lambda group: list(read(batch_rows, [group])), groups))
    done = 0
    for batch in batches:
        done += len(batch)
        yield batch, done / max(footer.num_rows, done, 1)


def arrow_batches(file: pa.NativeFile) -> Batches:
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
    if space.study.embedder:
        schema = schema.with_metadata({EMBEDDER_KEY: json.dumps(space.study.embedder.facts)})
    # Floats gain nothing from a dictionary or from statistics, and both are slow to build.
    with parquet.ParquetWriter(file, schema, use_dictionary=table.column_names[1:], write_statistics=False) as writer:
        for rows in row_blocks(len(space), space.dims, GROUP_VALUES):
            vectors = pa.FixedSizeListArray.from_arrays(space.vectors[rows].astype(dtype).ravel(), space.dims)
            writer.write_table(table[rows].append_column(OWN_VECTOR, vectors))
            report(progress, path, rows.stop / len(space))
