"""A layout as a file: each row's label with its coordinates."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from explorer.arrays import Array
from explorer.errors import InputError, visible
from explorer.formats.atomic import replacing, require_destination
from explorer.formats.spreadsheet import spreadsheet_safe
from explorer.labels import Labels


def _table(labels: pa.Array, points: Array) -> pa.Table:
    return pa.table({"label": labels, **dict(zip("xyz", points.T, strict=False))})


def _write_csv(file: BinaryIO, labels: Labels, points: Array) -> None:
    from pyarrow import csv

    csv.write_csv(_table(spreadsheet_safe(labels.arrow), points), file)


def _write_parquet(file: BinaryIO, labels: Labels, points: Array) -> None:
    from pyarrow import parquet

    parquet.write_table(_table(labels.arrow, points), file)


WRITERS: dict[str, Callable[[BinaryIO, Labels, Array], None]] = {
    ".csv": _write_csv,
    ".parquet": _write_parquet,
    ".npy": lambda file, labels, points: np.save(file, points),
}


def require_coordinates_path(path: Path) -> None:
    require_destination(path)
    if path.suffix.lower() not in WRITERS:
        raise InputError(
            f"Cannot write coordinates to {visible(path.name)}. "
            f"End the name with {', '.join(WRITERS)}, or with .png or .svg for a picture."
        )


def write_coordinates(labels: Labels, points: Array, path: Path) -> None:
    require_coordinates_path(path)
    with replacing(path) as (file,):
        WRITERS[path.suffix.lower()](file, labels, points)
