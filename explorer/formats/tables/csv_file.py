"""CSV and TSV tables, as programs and spreadsheets save them."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import InputError, counted
from explorer.formats.atomic import replacing
from explorer.formats.reading import Reading, require_dims
from explorer.formats.spreadsheet import spreadsheet_safe
from explorer.formats.tables.csv_shape import CsvShape, Dialect, csv_shape, records
from explorer.formats.tables.names import OWN_DIMENSION
from explorer.formats.tables.table_file import Piece, TableFile
from explorer.formats.tables.writing import cell_texts, described_rows
from explorer.formats.writing import digits, overflow, side_by_side, write_lines
from explorer.progress import Progress
from explorer.space import Space
from explorer.streams import Source, after_last

SUFFIXES = (".csv", ".tsv", ".tab")


def recognises(source: Source) -> bool:
    """Prose has commas too, so a table with no numbers is known only by its name."""
    is_named = source.suffix in SUFFIXES
    shape = csv_shape(source.head) if is_named or b"\0" not in source.head else None
    return shape is not None and (is_named or (shape.has_values and len(shape.names) > 1))


@contextmanager
def open_table(source: Source, reading: Reading) -> Iterator[TableFile]:
    shape = csv_shape(source.head)
    if shape is None:
        raise InputError("it has no rows, or its first is over the limit of 1 MB.")
    require_dims(len(shape.names))
    if shape.titles:
        reading.notes.append(f"Left out {counted(shape.titles, 'line')} above the table.")
    source.stream.read(shape.first_row.start)

    def pieces() -> Iterator[Piece]:
        line = shape.first_row.line
        for data in source.blocks(partial(_after_last_record, shape.dialect)):
            # What follows the last complete record comes as a block of its own.
            if source.is_exhausted and _after_last_record(shape.dialect, data) == 0 and _is_cut_off(shape, data, line):
                reading.notes.append(f"The last row, on line {line:,}, is cut off and was left out.")
                return
            yield partial(_parse, shape, data, line)
            line += data.count(b"\n") or data.count(b"\r")
            reading.report(source)

    yield TableFile(
        "tsv" if shape.dialect.delimiter == "\t" else "csv", pieces(), True, shape.has_header, not shape.has_values
    )


@cache
def _closed_cells(dialect: Dialect) -> re.Pattern[bytes]:
    """Matches up to the first quoted cell that does not end. A quote opens a cell only at the start of one."""
    before = re.escape(dialect.delimiter.encode()) + rb"\r\n" + b" " * dialect.is_padded
    return re.compile(rb'(?:[^"]++|(?<=[^%s])"|"(?:[^"]*+"")*+[^"]*+")*+' % before)


def _closed_until(dialect: Dialect, data: bytes, end: int) -> int:
    closed = _closed_cells(dialect).match(data, 0, end) if dialect.has_quotes and b'"' in data else None
    return closed.end() if closed else end


def _after_last_record(dialect: Dialect, data: bytes) -> int:
    cut = after_last(b"\n\r")(data)
    while (closed := _closed_until(dialect, data, cut)) < cut:
        cut = after_last(b"\n\r")(data[:closed])
    return cut


def _is_cut_off(shape: CsvShape, data: bytes, line: int) -> bool:
    rows = list(records(data.decode("latin-1"), shape.dialect))
    if _closed_until(shape.dialect, data, len(data)) < len(data):
        # numpy indents the further lines of a vector. Any other lines are rows that the quote would swallow.
        if re.search(rb"\n[^\s]", data):
            raise InputError(f"line {line:,} opens a quote that is never closed. Correct or delete that line.")
        return True
    return len(rows) == 1 and len(rows[0].cells) < len(shape.names) - _unused(shape)


def _unused(shape: CsvShape) -> int:
    return sum(name.startswith("Unnamed: 0.") for name in shape.names)


def _parse(shape: CsvShape, data: bytes, line: int) -> pa.Table:
    if not shape.dialect.is_padded:
        with suppress(pa.ArrowInvalid):
            return _without_blank_rows(_parse_even_rows(shape, data))
    rows, width = [], len(shape.names)
    for cells, offset, _ in records(data.decode("latin-1"), shape.dialect):
        if len(cells) < width - _unused(shape) or any(map(str.strip, cells[width:])):
            cure = (
                "Correct or delete that line."
                if len(cells) < width
                else "Put quotes round any cell that holds a separator."
            )
            raise InputError(f"line {line + offset - 1:,} has {counted(len(cells), 'cell')}, not {width:,}. {cure}")
        rows.append([cell.encode("latin-1") for cell in cells[:width]] + [b""] * (width - len(cells)))
    columns = zip(*rows, strict=True) if rows else [()] * width
    return pa.table([pa.array(column, pa.binary()).view(pa.string()) for column in columns], names=shape.names)


def _parse_even_rows(shape: CsvShape, data: bytes) -> pa.Table:
    from pyarrow import csv

    dialect = shape.dialect
    return csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=shape.names),
        csv.ParseOptions(delimiter=dialect.delimiter, quote_char=dialect.has_quotes and '"', newlines_in_values=True),
        csv.ConvertOptions(column_types=dict.fromkeys(shape.names, pa.string()), check_utf8=False),
    )


def _without_blank_rows(table: pa.Table) -> pa.Table:
    blank = np.ones(len(table), bool)
    for position in range(table.num_columns):
        blank &= pc.binary_length(pc.ascii_trim(table.column(position), " \t")).to_numpy() == 0
        if not blank.any():
            return table
    return table.filter(~blank)


def write(space: Space, path: Path, progress: Progress) -> list[str]:
    dimensions = [f"{OWN_DIMENSION}{dim}" for dim in range(space.dims + 1)]
    table, changes = described_rows(space, dimensions)
    header = _quoted(spreadsheet_safe(pa.array(table.column_names))).to_pylist() + dimensions[:-1]

    def encode(rows: slice) -> pa.Array:
        described = [_quoted(cell_texts(column[rows])) for column in table.columns]
        return side_by_side([*described, digits(space.working[rows], ",")], ",")

    with replacing(path) as (file,):
        # Without the mark, Excel reads UTF-8 as its own code page.
        file.write(codecs.BOM_UTF8 + ",".join(header).encode() + b"\n")
        write_lines(file, space, path, progress, encode)
    return changes + overflow(space)


def _quoted(texts: pa.Array) -> pa.Array:
    mark, nothing = pa.scalar('"', texts.type), pa.scalar("", texts.type)
    return pc.binary_join_element_wise(mark, pc.replace_substring(texts, '"', '""'), mark, nothing)
