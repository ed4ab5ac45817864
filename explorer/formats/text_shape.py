"""Works out, from the first lines of a text file of vectors, how its rows are written."""

import re
from collections import Counter
from dataclasses import dataclass

from explorer.formats.numerals import INTEGER, NUMBER, numbers_the_columns
from explorer.streams import HEAD_BYTES

HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t]*(?:\r\n?|\n|$)")
SAMPLE_ROWS = 24


@dataclass(frozen=True)
class TextShape:
    dims: int
    newline: bytes
    # What ends a label, or None when the rows are numbers alone.
    separator: bytes | None
    decimal_comma: bool
    # Bytes before the first row: a word2vec header.
    start: int
    promised_rows: int | None
    promised_dims: int | None
    # False if the first row is unlike the rest, as the headings of a table are.
    starts_with_a_row: bool = True


def text_shape(head: bytes, *, unlabelled: bool = False, headless: bool = False) -> TextShape | None:
    """None unless most of the first rows end in the same number of numbers."""
    newline = b"\n" if b"\n" in head.rstrip() or b"\r" not in head.rstrip() else b"\r"
    header = None if unlabelled or headless else HEADER.match(head)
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
    elif not header and dims == 0 and all(NUMBER.fullmatch(row.strip()) for row in rows) and b"." in head:
        return TextShape(1, newline, None, False, 0, None, None)
    elif not header and dims == 1 and any(len(row.split()) > 2 for row in rows):
        return None
    elif header and dims == 1:
        # Two whole numbers above rows of two fields are a row too, unless the rows are binary.
        if b"\0" in head or votes < len(rows):
            return None
        return (
            text_shape(head, headless=True)
            if separator == b"\t"
            else TextShape(1, newline, separator, False, 0, None, None)
        )
    if dims == 0 or 2 * widths[dims] < len(rows):
        return None

    firsts = [row.strip().partition(separator)[0] for row in rows]
    # Whole numbers in the first column are ids, except in a Projector file whose values happen to be whole.
    are_ids = all(map(INTEGER.fullmatch, firsts)) and (separator == b" " or len(set(firsts)) == len(firsts))
    bare = not header and all(map(NUMBER.fullmatch, firsts)) and (unlabelled or not are_ids)
    starts_with_a_row = bool(header) or (len(values[0]) >= dims and (separator == b" " or _is_plain_row(rows, dims)))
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
        starts_with_a_row=starts_with_a_row,
    )


def _trailing_numbers(text: bytes) -> list[bytes]:
    fields = text.split()
    start = len(fields)
    while start and NUMBER.fullmatch(fields[start - 1]):
        start -= 1
    return fields[start:]


def _is_plain_row(rows: list[bytes], dims: int) -> bool:
    """Whether the first of some tab-separated rows has only a label before its numbers."""
    first, second = rows[0].split(b"\t"), rows[min(1, len(rows) - 1)].split(b"\t")
    is_quoted = all(row.startswith(b'"') and row.partition(b"\t")[0].endswith(b'"') for row in rows)
    return len(first) <= dims + 1 and not is_quoted and not (len(rows) > 1 and numbers_the_columns(first, second))
