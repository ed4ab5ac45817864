"""torch's format from before 1.6, which torch reads only by running it: five pickles, then each storage's bytes."""

from collections.abc import Callable
from typing import Any

lazy import torch

from explorer.formats import inert_pickle
from explorer.formats.inert_pickle import Inert, as_text
from explorer.formats.reading import Reading
from explorer.streams import Source

TYPES = {
    "FloatStorage": "float32",
    "DoubleStorage": "float64",
    "HalfStorage": "float16",
    "BFloat16Storage": "bfloat16",
    "LongStorage": "int64",
    "IntStorage": "int32",
    "ShortStorage": "int16",
    "CharStorage": "int8",
    "ByteStorage": "uint8",
    "BoolStorage": "bool",
}


class _Ordered(dict[Any, Any]):
    """Unlike a plain dict, it takes the attributes that a state_dict carries."""


def load(source: Source, reading: Reading) -> tuple[Any, Callable[[Any], Any]]:
    """What was saved, and a function that turns one of its leaves into a tensor if it stands for one."""
    types = {}

    def storage(identity: Any) -> str:
        _, kind, key, _, _, view = identity
        if view is not None:
            raise ValueError
        types[as_text(key)] = getattr(torch, TYPES[kind.name])
        return as_text(key)

    *_, saved, keys = (inert_pickle.load(source, reading, {"OrderedDict": _Ordered}, storage) for _ in range(5))
    if saved is None:
        raise TypeError
    storages = {}
    for key in map(as_text, keys):
        size = int.from_bytes(source.stream.read(8), "little") * types[key].itemsize
        storages[key] = bytearray(source.take(size, reading.report))

    def rebuilt(leaf: Any) -> Any:
        if not isinstance(leaf, Inert):
            return leaf
        if leaf.name == "_rebuild_parameter":
            return rebuilt(leaf.arguments[0])
        if leaf.name not in ("_rebuild_tensor", "_rebuild_tensor_v2"):
            raise TypeError
        key, offset, shape, strides = leaf.arguments[:4]
        values = torch.frombuffer(storages[key], dtype=types[key]) if storages[key] else torch.empty(0)
        return values.as_strided(tuple(shape), tuple(strides), offset)

    return saved, rebuilt
