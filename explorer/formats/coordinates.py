"""A layout as a file: each row's label with its coordinates."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from explorer.arrays import Array
from explorer.errors import InputError, visible
from explorer.formats import listing
from explorer.formats.atomic import replacing, require_destination
from explorer.labels import Labels

SUFFIXES = (*listing.SUFFIXES, ".npy")


def require_coordinates_path(path: Path) -> None:
    require_destination(path)
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"Cannot write coordinates to {visible(path.name)}. "
            f"End the name with {', '.join(SUFFIXES)}, or with .png or .svg for a picture."
        )


def write_coordinates(labels: Labels, points: Array, path: Path) -> None:
    require_coordinates_path(path)
    if path.suffix.lower() in listing.SUFFIXES:
        listing.write_listing(pa.table({"label": labels.arrow, **dict(zip("xyz", points.T, strict=False))}), path)
        return
    with replacing(path) as (file,):
        np.save(file, points)
