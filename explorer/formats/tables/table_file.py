"""A table that is being read, piece by piece."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa

from explorer.columns import column_text, distinct_names
from explorer.errors import InputError

# Parses a piece. It is called later and on any thread.
Piece = Callable[[], pa.Table]


@dataclass
class TableFile:
    format: str
    pieces: Iterator[Piece]
    # Whether every cell is undecoded bytes, and every name has one character for each of its bytes.
    is_raw: bool = False
    has_header: bool = True
    # With no numbers under it, a header cannot be told from a first row.
    header_is_a_guess: bool = False
    rows: int | None = None
    # About how many bytes its vectors take, going by the size of the file.
    room: int = 0
    # The model that made the vectors, as the facts of an `Embedder`.
    embedder: dict[str, str] | None = None


def ready(table: pa.Table) -> Piece:
    return lambda: table


def flattened(table: pa.Table) -> pa.Table:
    """Nested records as columns with dotted names, no two alike."""
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    names = table.column_names
    return table if len(set(names)) == len(names) else table.rename_columns(distinct_names(names))


def stacked(pieces: Iterable[pa.Table]) -> pa.Table:
    """One table from pieces that may lack each other's columns. A column whose types disagree becomes text."""
    tables = list(pieces)
    if not tables:
        raise InputError("it has no rows.")
    try:
        return pa.concat_tables(tables, promote_options="permissive")
    except pa.ArrowInvalid, pa.ArrowTypeError:
        kinds: dict[str, set[pa.DataType]] = {}
        for column in (column for table in tables for column in table.schema):
            kinds.setdefault(column.name, set()).add(column.type)
        return pa.concat_tables(
            (
                pa.table({n: column_text(table[n]) if len(kinds[n]) > 1 else table[n] for n in table.column_names})
                for table in tables
            ),
            promote_options="default",
        )
