"""Gives vectors the labels or the metadata in another file. Rows are matched by a key or by position, never shifted."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from explorer.columns import column_text, with_columns
from explorer.errors import InputError, counted, quoted, visible
from explorer.formats import beside, label_file
from explorer.formats.label_file import LabelTable
from explorer.formats.reading import Contents, Reading
from explorer.formats.spreadsheet import as_written
from explorer.formats.tables.label_column import ROW_NUMBERS, label_column, split_at
from explorer.space import Space
from explorer.streams import Place, folder_of

NUMBERED_NOTE = "Rows are numbered."


@dataclass(frozen=True)
class Rows:
    """All that describes some vectors."""

    count: int
    labels: pa.Array | None
    metadata: pa.Table
    # How many rows the vectors' file has, if that is known. Only its first may have been opened.
    in_file: int | None


class _Match(NamedTuple):
    column: int
    # For each vector, its row of the table, or null.
    positions: pa.Array


def rows_of(space: Space) -> Rows:
    opened = next((step for step in space.study.provenance if "first_rows" in step), {})
    in_file = opened.get("rows_in_file") if opened.get("first_rows") == len(space) else len(space)
    return Rows(len(space), None if space.is_numbered else space.labels.arrow, space.metadata, in_file)


def described(contents: Contents, place: Place, given: list[Place], reading: Reading) -> Rows:
    """Without `given` files, vectors that have no labels look for some beside themselves."""
    count = len(contents.vectors)
    metadata = pa.table({}) if contents.metadata is None else contents.metadata
    rows = Rows(count, contents.labels, metadata, contents.rows_in_file if contents.is_partial else count)
    for other in given or filter(None, [contents.label_file]):
        rows = joined(rows, other, reading)
    if (
        rows.labels is not None
        or given
        or contents.label_file
        or contents.study
        or reading.options.label_column == ROW_NUMBERS
    ):
        return rows
    own, folder = beside.own_names(place), folder_of(place)
    if found := next((folder / name for name in own if (folder / name).is_file()), None):
        return joined(rows, found, reading)
    reasons = []
    for found in (folder / name for name in beside.FOLDER_NAMES if name != place.name and (folder / name).is_file()):
        # It may belong to another file in the folder, so it is no reason to refuse this one.
        try:
            rows = joined(rows, found, reading)
        except InputError as error:
            reasons.append(f"{NUMBERED_NOTE} {error}")
        else:
            reading.notes.append(f"The labels were taken from {found.name}, in the same folder.")
            return rows
    reading.notes.append(
        reasons[0] if reasons else f"{NUMBERED_NOTE} To name them, put one label a line in {visible(own[0])}."
    )
    return rows


def joined(rows: Rows, place: Place, reading: Reading) -> Rows:
    found = label_file.read(place, rows.in_file, reading)
    table, name = found.table, visible(place.name)
    match = _by_key(rows, found, reading) if rows.labels is not None or reading.options.key else None
    if match:
        if missing := match.positions.null_count:
            reading.notes.append(f"{name} has nothing for {counted(missing, 'row')}.")
        table = table.remove_column(match.column)
    elif len(table) == rows.in_file or (rows.in_file is None and len(table) > rows.count):
        table = table.slice(0, rows.count)
        if rows.labels is not None:
            reading.notes.append(f"No column of {name} holds the labels, so its rows were joined in order.")
    else:
        advice = "It needs exactly one line for each vector" + (
            "." if rows.labels is None else ", or a column of their labels."
        )
        raise InputError(
            f"{name} has {counted(len(table), 'label')} for {counted(rows.in_file or rows.count, 'vector')}. {advice}"
        )

    position = None
    if rows.labels is None and table.num_columns:
        position = 0 if found.is_list else label_column(table, reading, is_raw=found.is_raw)
    labels, metadata = split_at(table, position, is_raw=found.is_raw)
    if labels is not None:
        labels = _without_stray_spaces(labels.take(match.positions).fill_null("") if match else labels)
    if match and metadata.num_columns:
        metadata = metadata.take(match.positions)
    return replace(
        rows, labels=rows.labels if labels is None else labels, metadata=with_columns(rows.metadata, metadata)
    )


def _by_key(rows: Rows, found: LabelTable, reading: Reading) -> _Match | None:
    """The column that names the most rows: by their labels, or by a metadata column of the same name."""
    names, wanted = found.table.column_names, reading.options.key
    if wanted is not None and wanted != ROW_NUMBERS:
        reading.choose("key", "columns", dict.fromkeys(names, ""))
    labels = column_text(pa.array(range(rows.count))) if rows.labels is None else rows.labels
    best, most, repeats = None, 0, 0
    for column, name in enumerate(names):
        if wanted not in (None, name) or pa.types.is_nested(found.table.column(column).type):
            continue
        keys = column_text(found.table.column(column))
        keys = _without_stray_spaces(as_written(keys)) if found.is_raw else keys
        if keys[: rows.count].equals(labels) or column_text(found.table.column(column))[: rows.count].equals(labels):
            return _Match(column, pa.array(range(rows.count)))
        distinct = pc.count_distinct(keys).as_py()
        # A class that both tables happen to have is no key.
        is_shared_key = name in rows.metadata.column_names and (wanted or distinct == len(keys))
        for ours in [labels, *([column_text(rows.metadata[name])] if is_shared_key else [])]:
            positions = positions_in(keys, ours)
            matched = pc.count_distinct(positions).as_py()
            if matched > most:
                best, most, repeats = _Match(column, positions), matched, len(keys) - distinct
    if wanted not in (None, ROW_NUMBERS) and not most:
        raise InputError(f"no value in the column {quoted(str(wanted))} is a label of these vectors.")
    # A few labels turn up by chance in any column of words or numbers.
    if best is None or (wanted is None and 2 * most < min(len(found.table), rows.count)):
        return None
    if repeats:
        reading.notes.append(
            f"The column {quoted(names[best.column])} repeats a key {counted(repeats, 'time')}; the first was used."
        )
    return best


def positions_in(keys: pa.Array, ours: pa.Array) -> pa.Array:
    """A key that matches nothing exactly may differ only by stray spaces, or in how its accents are stored."""
    exact = pc.index_in(ours, keys)
    if exact.null_count in (0, len(exact)):
        return exact
    unclaimed = pc.if_else(pc.is_in(keys, ours), None, keys)
    ours, unclaimed = (pc.utf8_normalize(pc.ascii_trim(texts, " "), "NFC") for texts in (ours, unclaimed))
    return pc.coalesce(exact, pc.index_in(ours, unclaimed))


def _without_stray_spaces(labels: pa.Array) -> pa.Array:
    """Trailing spaces are slips, unless they tell labels apart, as they can among tokens."""
    if not pc.any(pc.ends_with(labels, " ")).as_py():
        return labels
    trimmed = pc.ascii_rtrim(labels, " ")
    if pc.count_distinct(trimmed) != pc.count_distinct(labels):
        return labels
    return pc.if_else(pc.equal(trimmed, ""), labels, trimmed)
