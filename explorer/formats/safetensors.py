"""safetensors: a JSON header that gives each tensor's type, shape and place, then their bytes."""

import json
from collections.abc import Mapping, Sequence

import numpy as np

from explorer.arrays import Array, frozen
from explorer.errors import InputError, quoted, shortened
from explorer.formats.reading import Contents, Reading, expecting, read_matrix, shape_text
from explorer.streams import Source

LONGEST_HEADER = 100_000_000
# numpy has no bfloat16, which is the upper half of a float32.
TYPES = {
    **{f"F{bits}": f"<f{bits // 8}" for bits in (16, 32, 64)},
    **{f"{sign}{bits}": f"<{sign.lower()}{bits // 8}" for sign in "IU" for bits in (8, 16, 32, 64)},
    "BF16": "<u2",
}


def recognises(source: Source) -> bool:
    return source.head[8:9] == b"{" and 2 <= int.from_bytes(source.head[:8], "little") <= LONGEST_HEADER


def choose_tensor(shapes: Mapping[str, Sequence[int]], reading: Reading) -> str:
    """The tallest are listed first, since a model's token table is nearly always among them."""
    matrices = [name for name, shape in shapes.items() if len(shape) == 2 and min(shape) > 0]
    if not matrices:
        raise InputError("none of its tensors has two dimensions. Save the vectors as one, rows x dimensions.")
    matrices.sort(key=lambda name: -shapes[name][0])
    return reading.choose("tensor", "two-dimensional tensors", {name: shape_text(shapes[name]) for name in matrices})


def read(source: Source, reading: Reading) -> Contents:
    text = source.take(int.from_bytes(source.stream.read(8), "little"), reading.report)
    with expecting("safetensors header"):
        tensors = {name: entry for name, entry in json.loads(bytes(text)).items() if name != "__metadata__"}
        name = choose_tensor({name: list(map(int, entry["shape"])) for name, entry in tensors.items()}, reading)
        kind = str(tensors[name]["dtype"])
        rows, dims, start, end = map(int, tensors[name]["shape"] + tensors[name]["data_offsets"])
        if kind not in TYPES:
            raise InputError(f"{quoted(name)} is quantised as {shortened(kind)}. Convert it with torch's .float().")
        if start < 0 or end - start != rows * dims * np.dtype(TYPES[kind]).itemsize:
            raise ValueError
    source.skip(start)
    contents = read_matrix("safetensors", source, reading, np.dtype(TYPES[kind]), rows, dims)
    if kind == "BF16":
        contents.vectors = _from_bfloat16(contents.vectors)
    return contents


def _from_bfloat16(halves: Array) -> Array:
    return frozen(np.left_shift(halves, 16, dtype=np.uint32).view(np.float32))
