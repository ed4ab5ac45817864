"""The running text in a file, a folder, an archive or a table's column, as blocks of UTF-8."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.columns import column_text
from explorer.errors import InputError, counted, quoted, shortened
from explorer.formats import archive, folder
from explorer.formats.encoding import decoded, encoding_of
from explorer.formats.reading import Reading
from explorer.formats.tables import arrow_files, cells, csv_file, json_file
from explorer.formats.tables.table_file import flattened
from explorer.impostors import refuse_impostor
from explorer.streams import PathLike, Place, Source, as_place, content_suffix, naming, open_source
from explorer.texts import is_utf8, unchecked_text

MOST_FILES = 2_000_000
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
MARKUP_SUFFIXES = (".html", ".htm", ".xhtml", ".xml", ".css", ".js", ".svg", ".rtf")
# What a block may end with, the best first. The last three are the full stops of Chinese, Khmer and Burmese.
BLOCK_ENDS = (b"\n", b" ", b"\t", b"\r", *(mark.encode() for mark in "。។။"))
# In characters, and in lines on average.
WIDEST_WRAPPING, LONGEST_PARAGRAPH = 130, 40
SAMPLE_ROWS = 500


class Passage(NamedTuple):
    data: bytes
    # Whether the lines were broken to fit a page, so that only a blank one ends a paragraph.
    is_wrapped: bool = False
    fraction_read: float = 1.0


class _NotTextError(InputError):
    """In a folder, such a file is passed over."""


def passages(path: PathLike, reading: Reading, column: str | None = None) -> Iterator[Passage]:
    place = as_place(path)
    with naming(place):
        if place.is_dir():
            yield from _in_folder(place, reading, column)
            return
    with open_source(place, bounded=False) as source:
        if archive.recognises(source):
            with archive.open_archive(source) as root:
                yield from _in_folder(root, reading, column)
        elif column is not None and not table_reader(source):
            raise InputError(f"it is not a table, so it has no column {quoted(column)}. Name no column.")
        else:
            yield from _in_file(source, reading, column)


def _in_folder(root: Place, reading: Reading, column: str | None) -> Iterator[Passage]:
    files, left_out = folder.files_in(root, MOST_FILES), []

    for index, (name, place) in enumerate(files.items()):
        try:
            with open_source(place, bounded=False, may_be_empty=True) as source:
                if source.suffix in MARKUP_SUFFIXES or (column is not None and not table_reader(source)):
                    raise _NotTextError
                for passage in _in_file(source, reading, column) if source.head else ():
                    yield passage._replace(fraction_read=(index + passage.fraction_read) / len(files))
            yield Passage(b"\n\n", fraction_read=(index + 1) / len(files))
        except _NotTextError:
            left_out.append(name)
    if len(left_out) == len(files):
        raise InputError("it holds no text file." if column is None else "it holds no table. Name no column.")
    if left_out:
        reading.notes.append(f"Left out {counted(len(left_out), 'file')} without such text: {quoted(left_out[0])}.")


def is_table_name(path: Path) -> bool:
    return content_suffix(path) in (*csv_file.SUFFIXES, *JSON_SUFFIXES, ".parquet", ".arrow", ".feather")


def table_reader(source: Source) -> Any:
    """Prose can have commas and brackets, so CSV and JSON must be named as such."""
    if source.suffix in csv_file.SUFFIXES:
        return csv_file
    if source.suffix in JSON_SUFFIXES:
        return json_file
    return arrow_files if arrow_files.recognises(source) else None


def _in_file(source: Source, reading: Reading, column: str | None) -> Iterator[Passage]:
    if reader := table_reader(source):
        blocks, is_wrapped = _column_blocks(source, reader, reading, column), False
    else:
        try:
            refuse_impostor(source.head)
        except InputError as error:
            raise _NotTextError(str(error)) from None
        if b"\0" in source.head:
            raise _NotTextError("it is not text. Choose a text file, a folder of them, or a table with a text column.")
        blocks, is_wrapped = source.blocks(_after_last_word), _is_wrapped(source.head)
    encoding = reading.options.encoding if reader in (None, csv_file) else "utf-8"
    for data in blocks:
        if encoding is None and not is_utf8(unchecked_text(data)):
            encoding = encoding_of([pa.array(data.split(), pa.large_binary())], reading)
        if encoding not in (None, "utf-8"):
            data = data.decode(str(encoding), "replace").encode()
        yield Passage(data, is_wrapped, source.fraction_read)


def _after_last_word(data: bytes) -> int:
    return next((found + len(end) for end in BLOCK_ENDS if (found := data.rfind(end)) >= 0), 0)


def _is_wrapped(head: bytes) -> bool:
    """In wrapped text, a line with more of its paragraph after it is nearly full."""
    lines = [len(line.rstrip()) for line in head[: 1 << 16].decode(errors="replace").strip().splitlines()]
    continued = np.array([length for length, following in itertools.pairwise(lines) if length and following])
    if len(continued) < 4 or lines.count(0) < max(len(lines) / LONGEST_PARAGRAPH, 2):
        return False
    width = np.percentile(continued, 90)
    return bool(40 <= width <= WIDEST_WRAPPING and np.mean(np.abs(continued - width) <= 0.2 * width) > 0.75)


def _column_blocks(source: Source, reader: Any, reading: Reading, column: str | None) -> Iterator[bytes]:
    name = None
    with reader.open_table(source, replace(reading, progress=lambda status: None)) as file:
        for table in filter(len, (flattened(piece()) for piece in file.pieces)):
            if name is None:
                sample = table.slice(0, SAMPLE_ROWS)
                sample = decoded(sample, replace(reading, notes=[], choices=[])) if file.is_raw else sample
                name = table.column_names[text_column(sample, reading, column)]
            if name in table.column_names:
                texts = cell_texts(table[name])
                lines = pa.LargeListArray.from_arrays([0, len(texts)], texts.cast(pa.large_binary()))
                yield pc.binary_join(lines, pa.scalar(b"\n", pa.large_binary()))[0].as_py() + b"\n"


def cell_texts(column: pa.ChunkedArray) -> pa.Array:
    """A cell may also be a list of tokens."""
    if cells.is_list(column.type):
        column = pc.binary_join(column.cast(pa.list_(pa.string())), " ")
    return column_text(column)


def text_column(sample: pa.Table, reading: Reading, wanted: str | None) -> int:
    """The position of the column that was asked for, or else of the one with the most words in its distinct values."""
    texts = {
        name: cell_texts(column)
        for name, column in zip(sample.column_names, sample.columns, strict=True)
        if cells.is_text(column.type.value_type if cells.is_list(column.type) else column.type)
    }
    words = {name: pc.sum(pc.count_substring_regex(text.unique(), r"\pL{2,}")).as_py() for name, text in texts.items()}
    examples = {name: shortened(text[0].as_py(), 24) for name, text in texts.items() if words[name] or name == wanted}
    if not examples:
        raise _NotTextError("none of its columns holds text.")
    chosen = reading.pick("text", "text columns", examples, wanted, max(examples, key=words.__getitem__))
    if wanted is None and len(examples) > 1:
        reading.mention_alternative("text", f"The text is the column {quoted(chosen)}.")
    return sample.column_names.index(chosen)
