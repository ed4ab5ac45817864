"""NumPy's `.npy`: the vectors alone, with the labels in a file beside them."""

import math
import warnings
from pathlib import Path
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from explorer.arrays import frozen
from explorer.errors import InputError, visible
from explorer.formats import label_file
from explorer.formats.atomic import replacing
from explorer.formats.reading import Contents, ReadOptions
from explorer.formats.writing import joined, labels_without
from explorer.progress import Progress
from explorer.space import Space
from explorer.streams import BLOCK_BYTES, Source


def recognises(head: bytes) -> bool:
    return head.startswith(npy.MAGIC_PREFIX)


def read(source: Source, options: ReadOptions) -> Contents:
    try:
        read_header = npy.read_array_header_1_0 if npy.read_magic(source.stream)[0] == 1 else npy.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):
            shape, by_columns, dtype = read_header(source.stream)
    except (ValueError, TypeError, SyntaxError, TokenError):
        raise InputError("its .npy header is damaged. Save it again.") from None
    if dtype.hasobject:
        raise InputError("it holds pickled Python objects, which are never run. Save a plain array of floats instead.")
    if len(shape) != 2 or min(shape) < 1 or dtype.kind not in "fiub":
        raise InputError(f"it holds {dtype} values of shape {shape}. Save a table of numbers, rows x dimensions.")

    # The data is copied, never mapped, so rewriting the file cannot harm an open space. It grows as it arrives,
    # so a lying header allocates nothing.
    size = math.prod(shape) * dtype.itemsize
    data = bytearray()
    while block := source.stream.read(min(BLOCK_BYTES, size - len(data))):
        data += block
        options.report(source)
    if len(data) < size:
        raise InputError(f"it is cut short: {shape[0]:,} x {shape[1]:,} values need {size:,} bytes, not {len(data):,}.")
    notes = ["More data follows the first array and was left out."] if source.stream.read(1) else []
    vectors = np.frombuffer(data, dtype).reshape(shape, order="F" if by_columns else "C")
    return Contents("npy", frozen(vectors), notes=notes)


def write(space: Space, path: Path, progress: Progress) -> list[str]:
    labels, changes = labels_without(
        space, "[\t\r\n]|^\ufeff| $", "a label file cannot hold tabs, line breaks or a last space"
    )
    label_path, lines = label_file.own_names(path)[0], joined(labels, "\n")
    # Agreeing to replace the array covers its label file, but not some other file that has that name.
    if label_path.is_file() and not path.exists() and label_path.read_bytes() != lines.to_pybytes():
        raise InputError(f"Cannot write the labels: {visible(label_path.name)} already exists. Choose another name.")
    with replacing(path, label_path) as (vector_stream, label_stream):
        npy.write_array(vector_stream, space.vectors, allow_pickle=False)
        label_stream.write(lines)
    return changes
