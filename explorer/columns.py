"""Metadata columns: putting them together, and showing their values as text."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array, evenly_spaced


def distinct_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, with a number after any that is in use already."""
    used, result = set(taken), []
    next_number: dict[str, int] = {}
    for name in names:
        free = name
        while free in used:
            next_number[name] = next_number.get(name, 1) + 1
            free = f"{name} ({next_number[name]})"
        used.add(free)
        result.append(free)
    return result


def with_columns(table: pa.Table, more: pa.Table) -> pa.Table:
    names = distinct_names([*table.column_names, *more.column_names])
    return pa.table([*table.columns, *more.columns], names=names)


def value_text(value: Any) -> str:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def row_texts(table: pa.Table, row: int, most: int) -> dict[str, str]:
    """One row's values in the first few columns."""
    names = table.column_names[:most]
    return {name: column_text(table.column(at)[row : row + 1])[0].as_py() for at, name in enumerate(names)}


def column_text(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Any column as text, with nothing for a missing value."""
    try:
        texts = column.cast(pa.large_string()).fill_null("")
    except pa.ArrowException:
        texts = pa.array(map(value_text, column.to_pylist()), pa.large_string())
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts


def category_numbers(texts: pa.Array) -> Array:
    """Equal texts get one number, and a blank gets -1."""
    return pc.if_else(pc.equal(texts, ""), None, texts).dictionary_encode().indices.fill_null(-1).to_numpy()


def has_text(column: pa.Array | pa.ChunkedArray, text: str) -> Array:
    """Whether each value holds the text, in any case."""
    wanted = pc.utf8_lower(pa.scalar(text.encode(errors="replace").decode())).as_py()
    return pc.match_substring(pc.utf8_lower(column_text(column)), wanted).to_numpy(zero_copy_only=False)


def likeliest_groups(table: pa.Table) -> str | None:
    """The first column whose values repeat but differ, going by some of its rows."""
    sample = table.take(evenly_spaced(np.arange(len(table)), 200)) if table.num_columns else table
    counts = (len(column_text(column).unique()) for column in sample.columns)
    found = (name for name, count in zip(table.column_names, counts, strict=True) if 1 < count <= len(sample) / 2)
    return next(found, next(iter(table.column_names), None))
