"""Which of a table's other columns names its rows."""

import numpy as np
import pyarrow as pa

from explorer.columns import column_text
from explorer.errors import quoted, shortened
from explorer.formats.numerals import heading_rank
from explorer.formats.reading import Reading
from explorer.formats.spreadsheet import as_written
from explorer.formats.tables import cells
from explorer.formats.tables.names import ID_NAME, INDEX_NAME

ROW_NUMBERS = "#"
SAMPLE_ROWS = 200


def label_column(table: pa.Table, reading: Reading, *, is_raw: bool = False, default: str | None = None) -> int | None:
    """The column's position, or None to number the rows."""
    names, sample = table.column_names, table.slice(0, SAMPLE_ROWS)
    columns = {
        name: cells.typed(column_text(column)) if is_raw else column
        for name, column in zip(names, sample.columns, strict=True)
        if not pa.types.is_nested(column.type)
    }
    texts = {name: column_text(column) for name, column in columns.items()}
    doubtful = False
    if default is None and reading.options.label_column is None:
        ranks = {name: rank for name in columns if (rank := _rank(name, columns[name], texts[name])) is not None}
        best = [name for name, rank in ranks.items() if rank == min(ranks.values())]
        default, doubtful = (best[0] if best else ROW_NUMBERS), len(best) > 1
    examples = {name: shortened(text[0].as_py(), 24) for name, text in texts.items()}
    values = examples | {ROW_NUMBERS: examples.get(ROW_NUMBERS, "number the rows")}
    chosen = reading.choose(
        "label_column", "possible label columns", values, None if doubtful and reading.can_ask else default
    )
    if doubtful:
        reading.mention_alternative("label_column", f"The labels are the column {quoted(chosen)}.")
    return names.index(chosen) if chosen in columns else None


def _rank(name: str, column: pa.Array, texts: pa.Array) -> tuple[int, int] | None:
    """Lower is likelier. A column that repeats itself, as a class does, comes after those that tell rows apart."""
    if _is_row_index(name, texts):
        return None
    distinct, heading = len(texts.unique()), heading_rank(name)
    repeats = len(texts) > 3 and 2 * distinct <= len(texts)
    if cells.is_text(column.type) or pa.types.is_binary(column.type):
        if heading is not None:
            return (5 if repeats else 0), heading
        if distinct == 1 and (len(texts) > 1 or not texts[0].as_py()):
            return None
        return (6 if repeats else 1 if INDEX_NAME.fullmatch(name) else 2), 0
    if heading is not None:
        return (7 if repeats else 3), heading
    is_id = bool(ID_NAME.fullmatch(name) or INDEX_NAME.fullmatch(name)) or name == "column 1"
    if pa.types.is_integer(column.type) and is_id:
        return 4, 0
    return None


def _is_row_index(name: str, texts: pa.Array) -> bool:
    """The 0, 1, 2, ... that pandas adds says nothing."""
    return bool(INDEX_NAME.fullmatch(name)) and texts.equals(column_text(pa.array(np.arange(len(texts)))))


def split_at(table: pa.Table, position: int | None, *, is_raw: bool = False) -> tuple[pa.Array | None, pa.Table]:
    """The labels, and the other columns as metadata."""
    labels = None
    if position is not None:
        labels = column_text(table.column(position))
        labels, table = (as_written(labels) if is_raw else labels), table.remove_column(position)
    metadata = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        if INDEX_NAME.fullmatch(name):
            texts = column_text(column)
            if _is_row_index(name, texts) or texts.unique().to_pylist() == [""]:
                continue
        metadata[name or "index"] = cells.typed(column_text(column)) if is_raw else column
    return labels, pa.table(metadata)


def split_labels(table: pa.Table, reading: Reading, *, is_raw: bool = False) -> tuple[pa.Array | None, pa.Table]:
    return split_at(table, label_column(table, reading, is_raw=is_raw), is_raw=is_raw)
