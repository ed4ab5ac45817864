"""The texts to embed: a table's column with the others as metadata, or the lines of a text."""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import InputError, counted, quoted
from explorer.formats.prose import SAMPLE_ROWS, cell_texts, passages, table_reader, text_column
from explorer.formats.reading import Reading
from explorer.formats.tables.label_column import split_at
from explorer.formats.tables.rows import whole_table, with_header_as_row
from explorer.labels import Labels
from explorer.streams import open_source

# A heading has a few words at most, and no sentence's punctuation at its end.
SENTENCE = re.compile(r"(\S+\s+){4}\S|.*\s.*[.!。]$")


class Documents(NamedTuple):
    texts: pa.Array
    metadata: pa.Table
    notes: list[str]


def given_documents(texts: Iterable[str]) -> Documents:
    """Every text keeps its row, so that the caller's other lists still line up."""
    items = list(texts) if isinstance(texts, Iterable) else []
    if wrong := [at for at, text in enumerate(items) if not isinstance(text, str)]:
        raise InputError(f"Item {wrong[0]:,} is {type(items[wrong[0]]).__name__}, not text. Remove or replace it.")
    if not items:
        raise InputError("There is nothing to embed. Give a list of texts, a file of them, or a folder of photos.")
    return Documents(Labels(items).arrow, pa.table({}), [])


def read_documents(path: Path, reading: Reading, column: str | None = None) -> Documents:
    if (found := read_table(path, reading)) is None:
        texts, metadata = _lines(path, reading, column), pa.table({})
    else:
        table, is_raw = found
        position = text_column(table.slice(0, SAMPLE_ROWS), reading, column)
        table = table.set_column(position, table.column_names[position], cell_texts(table.column(position)))
        texts, metadata = split_at(table, position, is_raw=is_raw)
    # The spaces round a text and the style of its line ends vary with the program that saved it.
    texts = pc.utf8_trim_whitespace(pc.replace_substring(texts, "\r\n", "\n"))
    filled = pc.not_equal(texts, "")
    blank = len(texts) - pc.sum(filled, min_count=0).as_py()
    if blank == len(texts):
        raise InputError(f"There is no text in {quoted(path.name)} to embed.")
    if blank and found:
        reading.notes.append(f"Left out {counted(blank, 'row')} with no text.")
    return Documents(
        texts.filter(filled), metadata.filter(filled) if metadata.num_columns else metadata, reading.distinct_notes
    )


def read_table(path: Path, reading: Reading) -> tuple[pa.Table, bool] | None:
    """The table, and whether its cells are text whose type is still to be worked out. None if it is not one."""
    if path.is_dir():
        return None
    with open_source(path, bounded=False) as source:
        if (reader := table_reader(source)) is None:
            return None
        with reader.open_table(source, reading) as file:
            table = whole_table(file, reading)
        if file.header_is_a_guess and any(map(SENTENCE.match, table.column_names)):
            table = with_header_as_row(table)
            reading.notes.append("The first line reads as a text, so it is taken as a row rather than as headings.")
        return table, file.is_raw


def _lines(path: Path, reading: Reading, column: str | None) -> pa.Array:
    """Where lines were broken to fit a page, paragraphs."""
    parts = list(passages(path, reading, column))
    pieces = []
    for is_wrapped, run in itertools.groupby(parts, lambda part: part.is_wrapped):
        text = re.sub(r"\r\n?", "\n", b"".join(part.data for part in run).decode(errors="replace"))
        pieces += [" ".join(each.split()) for each in re.split(r"\n\s*\n", text)] if is_wrapped else text.split("\n")
    return pa.array(pieces, pa.large_string())
