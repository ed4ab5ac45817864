"""JSON and JSON Lines, in the shapes that scripts, pandas, vector databases and embedding services write."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyarrow as pa

from explorer.errors import InputError
from explorer.formats.reading import Reading
from explorer.formats.tables.json_shapes import Pairs, table_of_document, table_of_items
from explorer.formats.tables.table_file import Piece, TableFile, ready
from explorer.streams import Source, after_last

# JSON under a comment or a code fence is claimed too, and refused, lest its commas make it a table.
START = re.compile(rb'\s*(?:(?://|```).*\s+)*+(?:\{\s*["}]|\[\s*(?:[\[\]{"]|(?:-?\d[-+.\deE]*|NaN)\s*[,\]]))')
# Passes over whole strings to the next list that starts with a number.
TO_NUMBERS = re.compile(r'(?:[^"\[]++|"(?:[^"\\]++|\\.)*+"|\[(?!\s*+(?:[-\d]|NaN|Infinity)))*+\[', re.DOTALL)
SECOND_LINE = re.compile(rb"\s*[^\r\n]*+(?<=[\]} \t])[\r\n]\s*[\[{]")


def recognises(source: Source) -> bool:
    return bool(START.match(source.head)) and (
        source.suffix.startswith((".json", ".ndjson")) or b":" in source.head or b"," in source.head
    )


@contextmanager
def open_table(source: Source, reading: Reading) -> Iterator[TableFile]:
    if not (SECOND_LINE.match(source.head) or (source.suffix in (".jsonl", ".ndjson") and b"\n " not in source.head)):
        kind, table = table_of_document(read_document(source, reading, numbers_as_text=True))
        yield TableFile(
            f"json-{kind}",
            map(ready, (table.slice(start, 4096) for start in range(0, len(table), 4096))),
            rows=len(table),
        )
        return

    def pieces() -> Iterator[Piece]:
        line = 1
        for data in source.blocks(after_last(b"\n\r")):
            if line > 1 and not data.endswith((b"\n", b"\r")) and not _is_complete(data):
                reading.notes.append(f"The last row, on line {line:,}, is cut off and was left out.")
                return
            yield partial(_parse_lines, data, line)
            line += data.count(b"\n") or data.count(b"\r")
            reading.report(source)

    yield TableFile("jsonl-bare-arrays" if re.match(rb"\s*\[\s*[-\dN]", source.head) else "jsonl-records", pieces())


def read_document(source: Source, reading: Reading, *, numbers_as_text: bool = False) -> Any:
    data = bytearray()
    for block in source.blocks(len):
        data += block
        reading.report(source)
    text = data.decode(errors="replace")
    del data
    return _parse(text, 1, numbers_as_text)


def _parse(text: str, line: int, numbers_as_text: bool = True) -> Any:
    try:
        return _DECODER.decode(_with_numbers_quoted(text) if numbers_as_text else text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {line + error.lineno - 1:,} is not valid JSON ({error.msg}). Correct it, or save it again."
        ) from None
    except RecursionError, ValueError:
        raise InputError(f"its JSON from line {line:,} is nested too deeply, or has an endless number.") from None


def _parse_lines(data: bytes, first_line: int) -> pa.Table:
    lines = enumerate(data.splitlines(), first_line)
    return table_of_items([_parse(text.decode(errors="replace"), line) for line, text in lines if text.strip()])


def _is_complete(data: bytes) -> bool:
    try:
        _parse_lines(data, 1)
    except InputError:
        return False
    return True


def _with_numbers_quoted(text: str) -> str:
    """Makes each list of numbers a string, which Arrow then reads without a Python object for every number."""
    pieces: list[str] = []
    copied, position, end = 0, 0, -1
    while found := TO_NUMBERS.match(text, position):
        position = found.end()
        end = end if end >= position else text.find("]", position)
        if end < 0:
            break
        if all(text.find(mark, position, end) < 0 for mark in '["{\\'):
            pieces += text[copied : position - 1], text[position - 1 : end + 1]
            copied = position = end + 1
    return '"'.join([*pieces, text[copied:]])


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    distinct = dict(pairs)
    return distinct if len(distinct) == len(pairs) else Pairs(pairs)


# Not strict, because a list that was spread over lines is now a string with line breaks in it.
_DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)
