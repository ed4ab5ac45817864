"""Works out, from the first lines of a text file of vectors, how its rows are written."""

import re
from collections import Counter
from dataclasses import dataclass

from explorer.streams import HEAD_BYTES

HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t]*(?:\r\n?|\n|$)")
NUMBER = re.compile(rb"[-+]?(?:(?:\d++[.,]?\d*+|[.,]\d++)(?:e[-+]?\d++)?|nan|inf(?:inity)?)", re.IGNORECASE)
INTEGER = re.compile(rb"[-+]?\d+")
SAMPLE_ROWS = 24


@dataclass(frozen=True)
class TextShape:
    dims: int
    newline: bytes
    # What ends a label, or None when the rows are numbers alone.
    separator: bytes | None
    decimal_comma: bool
    # Bytes before the first row: a word2vec header or a row of column numbers.
    start: int
    promised_rows: int | None
    promised_dims: int | None


def text_shape(head: bytes) -> TextShape | None:
    """None unless most of the first rows end in the same number of numbers."""
    newline = b"\n" if b"\n" in head.rstrip() or b"\r" not in head.rstrip() else b"\r"
    header = HEADER.match(head)
    start = header.end() if header else 0
    lines = head[start:].split(newline, 4 * SAMPLE_ROWS)
    if len(lines) > 4 * SAMPLE_ROWS or len(head) == HEAD_BYTES:
        lines.pop()
    rows = [line.rstrip() for line in lines if line.strip()][:SAMPLE_ROWS]
    if not rows:
        return None

    separator = b"\t" if 2 * sum(b"\t" in row for row in rows) > len(rows) else b" "
    values = [_trailing_numbers(row.partition(separator)[2]) for row in rows]
    widths = Counter(map(len, values))
    dims, votes = widths.most_common(1)[0]
    if header and 2 * widths[int(header[2])] >= len(rows):
        dims = int(header[2])
    elif not header and dims == 1 and any(len(row.split()) > 2 for row in rows):
        return None
    elif header and dims == 1:
        # Two whole numbers above rows of two fields are a row too, unless the rows are binary.
        return None if b"\0" in head or votes < len(rows) else TextShape(1, newline, separator, False, 0, None, None)
    if dims == 0 or 2 * widths[dims] < len(rows):
        return None

    if not header and separator == b"\t" and len(rows) > 1 and _numbers_columns(values[0]):
        start = head.index(newline, head.index(rows.pop(0))) + 1
    firsts = [row.strip().partition(separator)[0] for row in rows]
    bare = not header and all(map(NUMBER.fullmatch, firsts)) and not all(map(INTEGER.fullmatch, firsts))
    if bare:
        dims = Counter(len(row.split()) for row in rows).most_common(1)[0][0]
    numbers = b"".join(b"".join(row) for row in values)
    return TextShape(
        dims=dims,
        newline=newline,
        separator=None if bare else separator,
        decimal_comma=b"," in numbers and b"." not in numbers,
        start=start,
        promised_rows=int(header[1]) if header else None,
        promised_dims=int(header[2]) if header else None,
    )


def _trailing_numbers(text: bytes) -> list[bytes]:
    fields = text.split()
    start = len(fields)
    while start and NUMBER.fullmatch(fields[start - 1]):
        start -= 1
    return fields[start:]


def _numbers_columns(fields: list[bytes]) -> bool:
    """Whether these are the headings 0, 1, 2, ... that pandas gives to unnamed columns."""
    return len(fields) > 1 and fields == [b"%d" % column for column in range(len(fields))]
