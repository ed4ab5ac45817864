"""A log with one sequence on each line, as a table of sessions and items."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import InputError
from explorer.formats.reading import Reading
from explorer.formats.tables.csv_shape import Dialect, records
from explorer.formats.tables.table_file import Piece, TableFile
from explorer.impostors import refuse_impostor
from explorer.streams import Source, after_last
from explorer.texts import unchecked_text

HEADINGS = ["sequence", "item"]
SEPARATORS = "\t;|,"


def open_lines(source: Source, reading: Reading) -> TableFile:
    refuse_impostor(source.head)
    if b"\0" in source.head:
        raise InputError("it is not a log. Choose a table of events, or a text with one sequence on each line.")
    lines = source.head.splitlines()[:200]
    counts = {mark: sum(mark.encode() in line for line in lines) for mark in SEPARATORS}
    commonest = max(counts, key=counts.__getitem__)
    # In a text, a rare comma is more likely part of an id than spaces are.
    is_marked = source.suffix == ".csv" or 2 * counts[commonest] > sum(b" " in line.strip() for line in lines)
    separator = commonest if is_marked and counts[commonest] else "," if is_marked else None

    def pieces() -> Iterator[Piece]:
        line = 1
        for data in source.blocks(after_last(b"\n\r")):
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            yield partial(_parse, data, separator, line)
            line += data.count(b"\n")
            reading.report(source)

    return TableFile("lines", pieces(), is_raw=True)


def _parse(data: bytes, separator: str | None, first_line: int) -> pa.Table:
    if separator and b'"' in data:
        rows = list(records(data.decode("latin-1"), Dialect(separator, is_padded=True)))
        lines = np.repeat([row.line - 1 for row in rows], [len(row.cells) for row in rows])
        cells = pa.array([cell.encode("latin-1") for row in rows for cell in row.cells], pa.large_binary())
        items = cells.view(pa.large_string())
    else:
        texts = pc.split_pattern(unchecked_text(data), "\n").values
        lists = pc.split_pattern(texts, separator) if separator else pc.ascii_split_whitespace(texts)
        lines, items = pc.list_parent_indices(lists).to_numpy(), lists.values
    table = pa.table([pa.array(lines + first_line, pa.int64()), items], names=HEADINGS)
    return table.filter(pc.not_equal(pc.ascii_trim_whitespace(items), ""))
