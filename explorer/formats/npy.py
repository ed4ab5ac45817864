"""NumPy's `.npy`: the vectors alone, with the labels in a file beside them."""

import math
import warnings
from pathlib import Path
from tokenize import TokenError
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.lib import format as npy

from explorer.arrays import Array, row_blocks
from explorer.errors import InputError, NoVectorsError
from explorer.formats import beside, inert_pickle
from explorer.formats.atomic import replacing
from explorer.formats.reading import Contents, Reading, expecting, first_of, read_matrix
from explorer.formats.writing import joined, labels_without, report, require_own_label_file, without_metadata
from explorer.labels import Labels
from explorer.progress import Progress
from explorer.space import Space
from explorer.streams import Source


class Header(NamedTuple):
    shape: tuple[int, ...]
    by_columns: bool
    dtype: np.dtype[Any]

    @property
    def is_matrix(self) -> bool:
        return len(self.shape) == 2 and min(self.shape) > 0 and self.dtype.kind in "fiub"

    @property
    def is_column(self) -> bool:
        return len(self.shape) == 1 and self.dtype.kind in "fiubSUO" and self.dtype.itemsize > 0


def recognises(source: Source) -> bool:
    return source.head.startswith(npy.MAGIC_PREFIX)


def read_header(source: Source) -> Header:
    try:
        is_first_version = npy.read_magic(source.stream)[0] == 1
        if not is_first_version and source.head[10:12] != b"\0\0":
            raise ValueError
        with warnings.catch_warnings(action="ignore"):
            return Header(
                *(npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(source.stream)
            )
    except ValueError, TypeError, SyntaxError, TokenError, RecursionError:
        raise InputError("its .npy header is damaged. Save it again.") from None


def read(source: Source, reading: Reading) -> Contents:
    header = shape, by_columns, dtype = read_header(source)
    if not header.is_matrix:
        refusal = NoVectorsError if header.is_column else InputError
        held = "pickled Python objects, which are never run" if dtype.hasobject else f"{dtype} values of shape {shape}"
        raise refusal(f"it holds {held}. Save a plain array of numbers, rows x dimensions.")
    if by_columns:
        return first_of("npy", _values(source, reading, header), reading)
    contents = read_matrix("npy", source, reading, dtype, *shape)
    if not contents.is_partial and isinstance(source.place, Path) and source.stream.read(1):
        reading.notes.append("More data follows the first array and was left out.")
    return contents


def read_column(source: Source, reading: Reading) -> pa.Array:
    """An array with one label or other value for each row."""
    header = read_header(source)
    if not header.is_column:
        raise InputError(f"it holds an array of shape {header.shape}, not one value for each row.")
    with expecting("array"):
        if header.dtype.hasobject:
            return inert_pickle.as_labels(inert_pickle.load(source, reading))
        values = _values(source, reading, header)
        return Labels(values.tolist()).arrow if values.dtype.kind in "SU" else pa.array(values.tolist())


def read_numbers(source: Source, reading: Reading) -> Array:
    """An array of any shape."""
    header = read_header(source)
    if header.dtype.kind not in "fiub":
        raise InputError(f"it holds {header.dtype} values, not numbers.")
    return _values(source, reading, header)


def _values(source: Source, reading: Reading, header: Header) -> Array:
    size = math.prod(header.shape) * header.dtype.itemsize
    data = source.take(max(size, 0), reading.report)
    if len(data) != size:
        raise InputError(f"it is cut short: its values need {size:,} bytes, not {len(data):,}.")
    return np.frombuffer(data, header.dtype).reshape(header.shape, order="F" if header.by_columns else "C")


def write_vectors(stream: Any, space: Space, path: Path, progress: Progress) -> None:
    dtype, shape = space.vectors.dtype, space.vectors.shape
    npy.write_array_header_1_0(stream, {"descr": npy.dtype_to_descr(dtype), "fortran_order": False, "shape": shape})
    for rows in row_blocks(*shape):
        stream.write(np.ascontiguousarray(space.vectors[rows]).ravel().view(np.uint8).data)
        report(progress, path, rows.stop / len(space))


def write(space: Space, path: Path, progress: Progress) -> list[str]:
    labels, changes = labels_without(
        space, "[\t\r\n]|^\ufeff| $", "a label file cannot hold tabs, line breaks or a last space"
    )
    label_path, lines = path.with_name(beside.own_names(path)[0]), joined(labels, "\n")
    require_own_label_file(label_path, path, lines)
    with replacing(path, label_path) as (vector_stream, label_stream):
        write_vectors(vector_stream, space, path, progress)
        label_stream.write(lines)
    return changes + without_metadata(space)
