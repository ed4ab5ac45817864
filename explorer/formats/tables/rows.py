"""A table of any format as vectors, labels and metadata."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from explorer.arrays import Array
from explorer.columns import column_text
from explorer.errors import InputError, quoted
from explorer.formats.encoding import decoded
from explorer.formats.reading import Contents, Reading, RowCollector
from explorer.formats.tables import cells
from explorer.formats.tables.label_column import SAMPLE_ROWS, label_column, split_at
from explorer.formats.tables.names import OWN_LABEL, is_own_layout, numbered_names
from explorer.formats.tables.table_file import Piece, TableFile, flattened, ready, stacked
from explorer.formats.tables.vector_columns import VectorColumns, vector_columns
from explorer.threads import map_ahead


def whole_table(file: TableFile, reading: Reading) -> pa.Table:
    table = stacked(map_ahead(lambda piece: flattened(piece()), file.pieces))
    return decoded(table, reading) if file.is_raw else table


def with_header_as_row(table: pa.Table) -> pa.Table:
    """For a table of text whose first line was wrongly taken for headings."""
    names = numbered_names(table.num_columns)
    first = pa.table([pa.array([name], pa.large_string()) for name in table.column_names], names=names)
    return pa.concat_tables([first, table.rename_columns(names)])


def contents_of(file: TableFile, reading: Reading) -> Contents:
    first = _first_rows(file, reading.limit(SAMPLE_ROWS))
    vectors, label_name = _roles(first, file, reading)
    names = [first.column_names[position] for position in vectors.positions]
    collector: RowCollector | None = None
    others = []
    pieces: Iterator[Piece] = itertools.chain([ready(first)], file.pieces)
    for values, rest, fault in map_ahead(partial(_split, names, vectors), pieces):
        if collector is None:
            collector = RowCollector(vectors.dims, reading, values.dtype, file.room)
        if fault:
            raise InputError(f"row {len(collector) + fault.row + 1:,}{_example(rest, label_name, fault.row)} {fault}")
        collector.add(values)
        others.append(rest)
        if collector.is_full:
            break
    assert collector
    contents = collector.contents(file.format)
    contents.rows_in_file, contents.embedder = file.rows, file.embedder
    table = stacked(others).slice(0, len(collector))
    position = None if label_name is None else table.column_names.index(label_name)
    table = decoded(table, reading) if file.is_raw and table.num_columns else table
    contents.labels, contents.metadata = split_at(table, position, is_raw=file.is_raw)
    return contents


def _first_rows(file: TableFile, wanted: int) -> pa.Table:
    """Enough to judge the columns by, however small the file's pieces are."""
    tables = []
    for table in filter(len, (flattened(piece()) for piece in file.pieces)):
        tables.append(table)
        if sum(map(len, tables)) >= wanted:
            break
    return tables[0] if len(tables) == 1 else stacked(tables)


def _roles(first: pa.Table, file: TableFile, reading: Reading) -> tuple[VectorColumns, str | None]:
    """Decided from the first rows, so that a question comes before the long read."""
    sample = first.slice(0, SAMPLE_ROWS)
    # The encoding is settled, and noted, once every row has been seen.
    sample = decoded(sample, replace(reading, notes=[], alternatives=[])) if file.is_raw else sample
    vectors = vector_columns(sample, reading, is_raw=file.is_raw, has_header=file.has_header)
    others = sorted(set(range(sample.num_columns)) - set(vectors.positions))
    default = OWN_LABEL if is_own_layout(sample.column_names) else None
    position = label_column(sample.select(others), reading, is_raw=file.is_raw, default=default)
    return vectors, None if position is None else first.column_names[others[position]]


def _split(names: list[str], vectors: VectorColumns, piece: Piece) -> tuple[Array, pa.Table, cells.RowError | None]:
    table = flattened(piece())
    present = dict(zip(table.column_names, table.columns, strict=True))
    columns = [present.pop(name) if name in present else pa.chunked_array([pa.nulls(len(table))]) for name in names]
    rest = pa.table(present)
    try:
        if not len(table):
            return np.empty((0, vectors.dims), np.float32), rest, None
        values = cells.packed_vectors(columns[0], vectors.dims) if vectors.is_packed else cells.spread_vectors(columns)
    except cells.RowError as fault:
        return np.empty(0, np.float32), rest, fault
    return values, rest, None


def _example(table: pa.Table, name: str | None, row: int) -> str:
    if name not in table.column_names:
        return ""
    cell = table[name][row : row + 1]
    return f" ({quoted(column_text(cell.cast(pa.binary()) if cells.is_text(cell.type) else cell)[0].as_py())})"
