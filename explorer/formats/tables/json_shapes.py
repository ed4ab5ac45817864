"""The rows in a JSON value. Here each list of numbers is still the text that it was in the file."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from explorer.columns import value_text
from explorer.errors import InputError, NoVectorsError
from explorer.formats.reading import expecting
from explorer.formats.tables.names import OWN_LABEL, OWN_VECTOR, numbered_names
from explorer.labels import Labels

DEEPEST = 6
MOST_COLUMNS = 1 << 14


class Pairs(dict[str, Any]):
    """An object that has some key twice. Both rows stay."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self._pairs = pairs

    def items(self) -> Any:
        return self._pairs


def table_of_document(value: Any, depth: int = 0) -> tuple[str, pa.Table]:
    """The name of the value's shape, and its rows."""
    if isinstance(value, list):
        return "bare-arrays" if _are_vectors(value) else "records", table_of_items(value)
    if not isinstance(value, dict) or not value or depth > DEEPEST:
        raise NoVectorsError("it has no list of rows. Save it as {label: [numbers]}, or as a list of records.")
    with expecting("JSON"):
        keys, members = map(list, zip(*value.items(), strict=True))
        if _are_vectors(members):
            return "label-to-list", _table({OWN_LABEL: keys, OWN_VECTOR: members})
        if {"columns", "data"} <= set(value):
            return "columns", _from_split(value)
        if vectors := next((member for member in members if isinstance(member, list) and _are_vectors(member)), None):
            columns = {key: _items(member) for key, member in value.items()}
            return "columns", _from_columns(
                {key: items for key, items in columns.items() if len(items) == len(vectors)}
            )
        if all(isinstance(member, dict) for member in members) and len(members) > 1:
            if _are_columns(value):
                columns = {key: [member.get(row) for row in members[0]] for key, member in value.items()}
                return "columns", _from_columns({"": list(members[0]), **columns})
            if any(key in members[1] for key in members[0]):
                return "records", table_of_items([{"": key, **member} for key, member in value.items()])
    # The rows are the largest thing in a response or an export.
    inner = max(members, key=lambda member: len(member) if isinstance(member, list | dict) else 0)
    if any(map(_is_vector, members)) and not (isinstance(inner, list) and inner and isinstance(inner[0], dict)):
        return "records", table_of_items([value])
    return table_of_document(inner, depth + 1)


def table_of_items(items: list[Any]) -> pa.Table:
    """A row for each vector, record, list of cells or label."""
    if all(isinstance(item, dict) and len(item) == 1 for item in items):
        pairs = [next(iter(item.items())) for item in items]
        if len({key for key, _ in pairs}) > 1 and _are_vectors([vector for _, vector in pairs]):
            return _table({OWN_LABEL: [key for key, _ in pairs], OWN_VECTOR: [vector for _, vector in pairs]})
    columns: dict[str, list[Any]] = defaultdict(lambda: [None] * len(items))
    for row, item in enumerate(items):
        if isinstance(item, list) and item:
            item = dict(zip(numbered_names(len(item)), item, strict=True))
        for name, cell in (
            _cells(item, "") if isinstance(item, dict) else [(OWN_VECTOR if _is_vector(item) else OWN_LABEL, item)]
        ):
            columns[name][row] = cell
        if len(columns) > MOST_COLUMNS or (
            len(columns) > 256 and len(columns) > 8 * len(item or ()) + 256 and row > 256
        ):
            raise InputError("its records have too many different keys to be a table. Give every record the same keys.")
    return _table(columns)


def _cells(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        # A service's answer to one input is a list of one record.
        inner = (
            value[0]
            if isinstance(value, list) and len(value) == 1 and (isinstance(value[0], dict) or _is_vector(value[0]))
            else value
        )
        if isinstance(inner, dict) and prefix.count(".") < DEEPEST:
            yield from _cells(inner, f"{prefix}{key}.")
        else:
            yield prefix + key, inner


def _from_columns(columns: dict[str, list[Any]]) -> pa.Table:
    return table_of_items([dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)])


def _from_split(value: dict[str, Any]) -> pa.Table:
    """pandas's `orient="split"`."""
    names = list(map(str, _items(value["columns"])))
    rows = [dict(zip(names, _items(row), strict=True)) for row in value["data"]]
    index = _items(value.get("index")) or range(len(rows))
    return table_of_items([{"": key, **row} for key, row in zip(index, rows, strict=True)])


def _are_columns(value: dict[str, dict[str, Any]]) -> bool:
    """pandas writes {column: {row: value}}, where other programs write {label: {column: value}}."""
    members = list(value.values())
    if any(member.keys() != members[0].keys() for member in members):
        return False
    kinds = [{_kind(cell) for cell in member.values() if cell is not None} for member in members]
    # A column holds values of one kind.
    if len(set().union(*kinds)) > 1:
        return all(len(each) <= 1 for each in kinds)
    if _is_numbered(list(value)) or _is_numbered(list(members[0])):
        return _is_numbered(list(value)) or len(value) < min(len(members[0]), 8)
    return len(value) < len(members[0])


def _kind(cell: Any) -> object:
    return "vector" if _is_vector(cell) else float if isinstance(cell, int) else type(cell)


def _is_numbered(keys: list[str]) -> bool:
    return bool(keys) and keys == [f"{keys[0][:-1]}{number}" for number in range(len(keys))]


def _is_vector(value: Any) -> bool:
    return (
        isinstance(value, str)
        and value.startswith("[")
        and value.endswith("]")
        and value[1:].lstrip()[0] in "-0123456789NI"
    )


def _are_vectors(values: list[Any]) -> bool:
    return any(map(_is_vector, values)) and all(
        not value or _is_vector(value) or _starts_with_a_gap(value) for value in values
    )


def _starts_with_a_gap(value: Any) -> bool:
    return isinstance(value, list) and (value[0] is None or {type(item) for item in value[1:]} - {int} == {float})


def _items(value: Any) -> list[Any]:
    return json.loads(value) if _is_vector(value) else value if isinstance(value, list) else []


def _table(columns: dict[str, list[Any]]) -> pa.Table:
    return pa.table(list(map(_column, columns.values())), names=list(Labels(columns)))


def _column(values: list[Any]) -> pa.Array:
    try:
        return pa.array(values)
    except pa.ArrowException, ValueError, OverflowError:
        return Labels(map(value_text, values)).arrow
