"""A table of results, such as coordinates or every item's nearest, as a file."""

from pathlib import Path

import pyarrow as pa
lazy from pyarrow import csv, parquet

from explorer.errors import InputError, visible
from explorer.formats.atomic import replacing, require_destination
from explorer.formats.spreadsheet import spreadsheet_safe
from explorer.formats.tables.cells import is_text

SUFFIXES = (".csv", ".parquet")


def require_listing_path(path: Path) -> None:
    require_destination(path)
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot write a table to {visible(path.name)}. End the name with {' or '.join(SUFFIXES)}.")


def write_listing(table: pa.Table, path: Path) -> None:
    require_listing_path(path)
    with replacing(path) as (file,):
        if path.suffix.lower() == ".parquet":
            parquet.write_table(table, file)
        else:
            safe = [spreadsheet_safe(column) if is_text(column.type) else column for column in table.columns]
            csv.write_csv(pa.table(safe, names=table.column_names), file)
