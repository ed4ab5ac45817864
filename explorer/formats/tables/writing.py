"""What the writers of tables share."""

import pyarrow as pa

from explorer.columns import column_text, distinct_names
from explorer.errors import quoted
from explorer.formats.spreadsheet import spreadsheet_safe
from explorer.formats.tables import cells
from explorer.formats.tables.names import OWN_LABEL
from explorer.space import Space


def described_rows(space: Space, reserved: list[str]) -> tuple[pa.Table, list[str]]:
    """The labels and the metadata, and a note for each column that had to give up its name."""
    old_names = space.metadata.column_names
    names = distinct_names(old_names, [OWN_LABEL, *reserved])
    changes = [
        f"The column {quoted(old)} is now {quoted(new)}."
        for old, new in zip(old_names, names, strict=True)
        if old != new
    ]
    return pa.table([space.labels.arrow, *space.metadata.columns], names=[OWN_LABEL, *names]), changes


def cell_texts(column: pa.ChunkedArray) -> pa.Array:
    """A column as a spreadsheet may safely see it."""
    texts = column_text(column)
    return texts if cells.is_number(column.type) else spreadsheet_safe(texts)
