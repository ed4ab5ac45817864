"""Reads a pickle as plain data. Nothing that it names is imported or called: each name becomes an `Inert`."""

import pickle
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa

from explorer.arrays import Array
from explorer.errors import InputError
from explorer.formats.reading import Reading, expecting
from explorer.labels import Labels
from explorer.streams import LONGEST_RUN, Source


class Inert:
    """Records how an object was to be made, and drops whatever is added to it."""

    name: ClassVar[str] = ""
    arguments: Any = ()
    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def _drop(self, *contents: Any) -> None:
        pass

    __setitem__ = append = add = __call__ = _drop


class _Tuple(list[Any]):
    """Hashing a deeply nested tuple would overflow the stack."""

    __hash__ = object.__hash__  # type: ignore[assignment]


def _then_wrap(step: Callable[[Any], None]) -> Callable[[Any], None]:
    def wrapped(unpickler: Any) -> None:
        step(unpickler)
        unpickler.stack[-1] = _Tuple(unpickler.stack[-1])

    return wrapped


# Python's own implementation, because the C one allocates whatever a damaged memo index asks for.
class _Unpickler(pickle._Unpickler):
    dispatch: ClassVar[dict[int, Any]] = dict(pickle._Unpickler.dispatch)
    for code in pickle.TUPLE + pickle.TUPLE1 + pickle.TUPLE2 + pickle.TUPLE3:
        dispatch[code] = _then_wrap(dispatch[code])
    dispatch[pickle.BYTEARRAY8[0]] = dispatch[pickle.BINBYTES8[0]]
    # These look objects up in a registry, and the last one's text escapes raise warnings.
    for code in pickle.EXT1 + pickle.EXT2 + pickle.EXT4 + pickle.STRING:
        del dispatch[code]

    stand_ins: Mapping[str, type]

    def find_class(self, module: str, name: str) -> type:
        return self.stand_ins.get(name) or type("Inert", (Inert,), {"name": name})


def load(
    source: Source,
    reading: Reading,
    stand_ins: Mapping[str, type] | None = None,
    outside: Callable[[Any], Any] | None = None,
) -> Any:
    """`stand_ins` are harmless classes to use for some names. `outside` is given each reference beyond the pickle."""

    def read(size: int) -> bytes:
        # A frame is 64 KB, so progress is reported at about that pace.
        if size > 1 << 15:
            reading.report(source)
        return source.stream.read(size) if size <= LONGEST_RUN else bytes(source.take(size, reading.report))

    file: Any = SimpleNamespace(read=read, readline=lambda: source.stream.readline(1 << 16))
    unpickler: Any = _Unpickler(file, encoding="bytes")
    unpickler.stand_ins = stand_ins or {}
    if outside:
        unpickler.persistent_load = outside
    with expecting("pickle"):
        try:
            return unpickler.load()
        except pickle.UnpicklingError, AssertionError:
            raise InputError("its pickle is damaged or cut short. Save or download it again.") from None


def attributes(value: Any) -> dict[str, Any]:
    state = value.state if isinstance(value, Inert) else None
    return {as_text(name): each for name, each in state.items()} if isinstance(state, dict) else {}


def as_array(value: Inert) -> Array:
    """A numpy array of numbers, as any protocol writes it."""
    if value.name == "_frombuffer":
        data, dtype, shape, order = value.arguments[:4]
    else:
        _, shape, dtype, by_columns, data = value.state
        order = "F" if by_columns else "C"
    return np.frombuffer(_bytes(data), _dtype(dtype, "fiub")).reshape(tuple(shape), order=order)


def as_labels(value: Any) -> pa.Array:
    """A list of labels, or a numpy array of objects."""
    items = value.state[4] if isinstance(value, Inert) else value
    if not isinstance(items, list):
        raise TypeError
    return Labels(item if type(item) in (str, bytes) else _scalar(item) for item in items).arrow


def _scalar(item: Any) -> Any:
    if isinstance(item, Inert) and item.name == "scalar":
        data = _bytes(item.arguments[1])
        return np.frombuffer(data, _dtype(item.arguments[0], "fiuSU"))[0].item() if data else ""
    return item if isinstance(item, int | float) else ""


def _dtype(value: Inert, kinds: str) -> np.dtype[Any]:
    code = as_text(value.arguments[0])
    if code[0] not in kinds or not code[1:].isdigit():
        raise TypeError
    return np.dtype(code).newbyteorder(">" if as_text(value.state[1]) == ">" else "<")


def _bytes(value: Any) -> bytes:
    # Protocol 2 writes bytes as a call that encodes text.
    return value.arguments[0].encode("latin-1") if isinstance(value, Inert) else value


def as_text(value: Any) -> Any:
    return value.decode("latin-1") if isinstance(value, bytes) else value
