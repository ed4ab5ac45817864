"""A file of labels or metadata that is kept apart from its vectors, as a table."""

from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from explorer.columns import column_text, distinct_names
from explorer.errors import InputError, visible
from explorer.formats import npy
from explorer.formats.encoding import decoded
from explorer.formats.numerals import heading_rank
from explorer.formats.reading import Reading, expecting
from explorer.formats.spreadsheet import as_written
from explorer.formats.tables import arrow_files, csv_file, json_file
from explorer.formats.tables.names import OWN_LABEL, numbered_names
from explorer.formats.tables.rows import whole_table, with_header_as_row
from explorer.impostors import refuse_impostor
from explorer.labels import Labels
from explorer.streams import Place, Source, open_source
from explorer.texts import as_text, unchecked_text


class LabelTable(NamedTuple):
    table: pa.Table
    # Whether its cells are text whose type is still to be worked out.
    is_raw: bool = False
    # Whether it is a bare list, whose one column can only be the labels.
    is_list: bool = False


def read(place: Place, rows: int | None, reading: Reading) -> LabelTable:
    """`rows` is the number of vectors, if that is known. It settles whether a first line is a header."""
    with open_source(place) as source:
        if npy.recognises(source):
            return _list_of(column_text(npy.read_column(source, reading)))
        if source.suffix == ".json" and (tokens := _tokens(source, reading)):
            return tokens
    with open_source(place) as source:
        if arrow_files.recognises(source) or source.suffix in (".json", ".jsonl", ".ndjson"):
            reader = arrow_files if arrow_files.recognises(source) else json_file
            with reader.open_table(source, reading) as file:
                return LabelTable(whole_table(file, reading))
        if b"\0" in source.head and source.suffix != ".txt" and source.suffix not in csv_file.SUFFIXES:
            refuse_impostor(source.head)
            raise InputError("it is not a list of labels or a table.")
        if source.suffix == ".csv":
            return _from_csv(source, rows, reading)
        columns = _columns(_lines(source), rows)
        is_table = source.suffix in csv_file.SUFFIXES
    # Tabs that do not line up may be a spreadsheet's, with a title or with line breaks in quoted cells.
    if len(columns) == 1 and 2 * pc.sum(pc.match_substring(columns[0], "\t"), min_count=0).as_py() > len(columns[0]):
        with open_source(place) as source:
            return _from_csv(source, rows, reading)
    table = pa.table(columns, names=numbered_names(len(columns)))
    if not is_table and len(columns) == 1:
        return _under_header(pa.table({OWN_LABEL: as_text(columns[0])}), rows, reading, place, is_table=False)
    return _under_header(decoded(table, reading), rows, reading, place, is_table=True)


def _list_of(labels: pa.Array) -> LabelTable:
    return LabelTable(pa.table({OWN_LABEL: labels}), is_list=True)


def _tokens(source: Source, reading: Reading) -> LabelTable | None:
    """A tokenizer.json or a vocab.json, in the order of its ids."""
    document: Any = json_file.read_document(source, reading)
    if not isinstance(document, dict):
        return None
    with expecting("vocabulary"):
        vocabulary = document["model"].get("vocab") if isinstance(document.get("model"), dict) else document
        if isinstance(vocabulary, list):
            by_id = {number: entry[0] for number, entry in enumerate(vocabulary)}
        elif vocabulary and all(isinstance(number, int) for number in vocabulary.values()):
            by_id = {number: token for token, number in vocabulary.items()}
        else:
            return None
        if vocabulary is not document:
            by_id |= {token["id"]: token["content"] for token in document.get("added_tokens", ())}
        if sorted(by_id) != list(range(len(by_id))):
            raise InputError("its ids do not run from 0 without a gap, so they cannot be row numbers.")
    return _list_of(Labels(by_id[number] for number in range(len(by_id))).arrow)


def _from_csv(source: Source, rows: int | None, reading: Reading) -> LabelTable:
    with csv_file.open_table(source, reading) as file:
        table = whole_table(file, reading)
    is_list = table.num_columns == 1
    if file.header_is_a_guess and len(table) + 1 == rows and not _has_label_heading(table.column_names):
        table = with_header_as_row(table)
    return (
        _list_of(as_written(column_text(table.column(0))))
        if is_list and not file.header_is_a_guess
        else LabelTable(table, True, is_list)
    )


def _has_label_heading(headings: list[str]) -> bool:
    return any(heading_rank(heading) is not None for heading in headings)


def _under_header(table: pa.Table, rows: int | None, reading: Reading, place: Place, *, is_table: bool) -> LabelTable:
    """The Projector's rule: one line more than there are vectors is a header, and exactly as many is none."""
    first = [column[0].as_py().strip() for column in table.columns] if len(table) else []
    is_list, is_headed = table.num_columns == 1, _has_label_heading(first)
    if len(table) == rows and (is_list or not is_headed):
        has_header = False
    elif is_list and is_table and not is_headed and len(table) - 1 == rows:
        has_header = True
        reading.notes.append(f"{visible(place.name)} has one line more than there are vectors, taken as its header.")
    else:
        has_header = is_headed or not is_list
    if has_header:
        table = table[1:].rename_columns(distinct_names(as_written(pa.array(first, pa.string())).to_pylist()))
    return LabelTable(table, is_table, is_list)


def _lines(source: Source) -> pa.Array:
    data = source.stream.read()
    newline = b"\n" if b"\n" in data else b"\r"
    return pc.ascii_rtrim(pc.split_pattern(unchecked_text(data.removesuffix(newline)), newline).values, "\r")


def _columns(lines: pa.Array, rows: int | None) -> list[pa.Array]:
    """One column, or several if every line has the same number of tabs."""
    if len(lines) != rows:
        filled = pc.greater(pc.binary_length(pc.ascii_trim_whitespace(lines)), 0)
        # A blank line is a row with an empty label, unless the file has just enough lines without the blank ones.
        if rows is not None and len(lines) > rows and pc.sum(filled).as_py() in (rows, rows + 1):
            lines = lines.filter(filled)
        elif rows is not None and not pc.any(filled[rows:]).as_py():
            lines = lines[:rows]
    if "\t" not in as_text(lines[:1])[0].as_py():
        return [lines]
    cells = pc.split_pattern(lines, "\t")
    widths = pc.unique(pc.list_value_length(cells)).to_pylist()
    if len(widths) > 1:
        return [lines]
    columns = [_unquoted(pc.list_element(cells, index)) for index in range(widths[0])]
    return columns[:1] + [column for column in columns[1:] if pc.max(pc.binary_length(column)).as_py()]


def _unquoted(cells: pa.Array) -> pa.Array:
    """Quotes belong to the text, except where a spreadsheet has put them round every cell of a column."""
    raw = cells.view(pa.large_binary())
    if not pc.all(pc.match_substring_regex(raw, '^".*"$')).as_py():
        return cells
    return pc.replace_substring(pc.binary_slice(raw, 1, -1), '""', '"').view(pa.large_string())
