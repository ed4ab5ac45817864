"""What `torch.save` writes, read with `weights_only`, which builds tensors and plain containers and nothing else."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
lazy import torch

from explorer.errors import InputError, quoted
from explorer.formats import torch_legacy
from explorer.formats.inert_pickle import as_text
from explorer.formats.reading import Contents, Reading, first_of, require_dims
from explorer.formats.safetensors import choose_tensor
from explorer.formats.tables.label_column import split_labels
from explorer.labels import Labels
from explorer.progress import Status
from explorer.streams import Source

# A zip whose first member is its pickle, or, before torch 1.6, a pickle of a fixed number.
START = re.compile(rb"PK\x03\x04.{26}[^/\0]{1,255}/data\.pkl|\x80[\x02-\x05].{0,9}\x8a\x0al\xfc\x9cF\xf9", re.DOTALL)
DEEPEST = 6
UNREADABLE = (
    "it is damaged, or holds more than tensors (such as a whole model), and those are never run. "
    "Save the tensor or the model's state_dict() alone."
)


def recognises(source: Source) -> bool:
    return bool(START.match(source.head))


def read(source: Source, reading: Reading) -> Contents:
    reading.progress(Status("Starting torch"))
    with warnings.catch_warnings(action="ignore"):
        saved = _read_zip(source) if source.head.startswith(b"PK") else _read_legacy(source, reading)
    tensors = {name or "tensor": value for name, value in saved.items() if isinstance(value, torch.Tensor)}
    name = choose_tensor({name: tuple(tensor.shape) for name, tensor in tensors.items()}, reading)
    tensor = tensors[name].detach()
    if tensor.is_quantized or tensor.is_complex() or tensor.is_meta or tensor.layout != torch.strided:
        raise InputError(f"{quoted(name)} is quantised, sparse or empty. Save its dequantize() or to_dense().")
    require_dims(tensor.shape[1])
    # Strides of zero let a few bytes claim any shape.
    if tensor.numel() * tensor.element_size() > tensor.untyped_storage().nbytes():
        raise InputError(f"{quoted(name)} is a view that repeats its values. Save its contiguous().")
    if tensor.is_floating_point() and tensor.dtype not in (torch.float16, torch.float64):
        tensor = tensor.float()
    contents = first_of("torch", tensor.numpy(), reading)

    lists = {
        key: value for key, value in saved.items() if isinstance(value, list | tuple) and len(value) == len(tensor)
    }
    if lists:
        columns = {key: Labels(texts[: len(contents.vectors)]).arrow for key, texts in lists.items()}
        contents.labels, contents.metadata = split_labels(pa.table(columns), reading)
    return contents


def _read_zip(source: Source) -> dict[str, Any]:
    with source.as_file() as path, path.open("rb") as file:
        try:
            return dict(_leaves(torch.load(file, map_location="cpu", weights_only=True), "", set()))
        except Exception:
            # torch raises errors of many kinds for a file that it cannot read.
            raise InputError(UNREADABLE) from None


def _read_legacy(source: Source, reading: Reading) -> dict[str, Any]:
    try:
        saved, rebuilt = torch_legacy.load(source, reading)
        return {name: rebuilt(leaf) for name, leaf in _leaves(saved, "", set())}
    except AttributeError, LookupError, OverflowError, RuntimeError, TypeError, ValueError:
        raise InputError(UNREADABLE) from None


def _leaves(value: Any, name: str, seen: set[int]) -> Iterator[tuple[str, Any]]:
    """What lies in nested dicts and lists, under dotted names. A list of texts is one leaf."""
    is_nested_list = isinstance(value, list | tuple) and not all(isinstance(item, str | bytes) for item in value)
    if not (isinstance(value, dict) or is_nested_list):
        yield name, value
    elif id(value) not in seen and name.count(".") < DEEPEST:
        seen.add(id(value))
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, f"{name}.{as_text(key)}" if name else str(as_text(key)), seen)
