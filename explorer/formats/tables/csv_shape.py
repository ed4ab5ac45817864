"""Works out, from the start of a CSV or TSV file, how its cells are separated and where its header is.

Text here has one character for each byte. It is decoded later, when all of it has been seen.
"""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from explorer.columns import distinct_names
from explorer.formats.numerals import NUMBER_PATTERN, numbers_the_columns
from explorer.formats.tables.names import numbered_names
from explorer.streams import HEAD_BYTES, LONGEST_RUN

SAMPLE_ROWS = 40
# The start of a number, or of a list of them.
VALUE = re.compile(
    rf"\s*(?:{NUMBER_PATTERN}\s*$|(?:array\(|tensor\()?[\[({{]+\s*(?:np\.|{NUMBER_PATTERN}))", re.IGNORECASE
)

# A vector in one cell can pass the module's own limit of 128 KB.
csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RUN))


class Dialect(NamedTuple):
    delimiter: str
    has_quotes: bool = True
    # Whether a space follows every delimiter.
    is_padded: bool = False


class Record(NamedTuple):
    cells: list[str]
    line: int
    start: int


# When two fit equally well, the earlier wins: the commas of 0,5;1,5 are decimal.
DIALECTS = (Dialect("\t"), Dialect("\t", has_quotes=False), Dialect(";"), Dialect("|"), Dialect(","))


@dataclass(frozen=True)
class CsvShape:
    dialect: Dialect
    names: list[str]
    has_header: bool
    # The lines above the table.
    titles: int
    first_row: Record
    has_values: bool


def records(text: str, dialect: Dialect, *, strict: bool = False) -> Iterator[Record]:
    """Leaves out blank rows, which a spreadsheet saves as delimiters alone."""
    stream = io.StringIO(text, newline="")
    quoting: Any = csv.QUOTE_MINIMAL if dialect.has_quotes else csv.QUOTE_NONE
    reader = csv.reader(
        stream, delimiter=dialect.delimiter, quoting=quoting, skipinitialspace=dialect.is_padded, strict=strict
    )
    line, start = 1, 0
    for cells in reader:
        if any(cell.strip(" \t") for cell in cells):
            yield Record(cells, line, start)
        line, start = reader.line_num + 1, stream.tell()


def csv_shape(head: bytes) -> CsvShape | None:
    text = head.decode("latin-1")
    fits = [_fit(text, dialect) for dialect in DIALECTS if dialect.delimiter in text]
    share, dialect, rows = max(fits, key=lambda fit: fit[0], default=(0, DIALECTS[-1], []))
    if share < 0.4:
        _, dialect, rows = _fit(text, DIALECTS[-1])
    if not rows:
        return None
    width = _usual([len(row.cells) for row in rows])
    is_padded = width > 1 and all(cell.startswith(" ") for row in rows[-3:] for cell in row.cells[1:] if cell)
    if is_padded and (padded := _fit(text, dialect._replace(is_padded=True)))[2]:
        _, dialect, rows = padded
        width = _usual([len(row.cells) for row in rows])

    used = max(_filled_width(row.cells) for row in rows if len(row.cells) == width)
    titles = sum(1 for _ in itertools.takewhile(lambda row: _is_title(row.cells, used), rows[:-1]))
    first, *body = rows[titles:]
    value_columns = _value_columns(body or [first], width)
    # R leaves the column of row names out of its header.
    headings = ["", *first.cells] if body and len(first.cells) == used - 1 and 0 not in value_columns else first.cells
    headings = (headings + [""] * width)[:width]
    has_header = (
        bool(body)
        and (
            not value_columns
            # pandas leaves its column of row numbers unnamed.
            or (not headings[0] and body[0].cells[0].isdigit())
            or any(headings[column].strip() and not VALUE.match(headings[column]) for column in value_columns)
            or numbers_the_columns(
                *([cell.strip().encode("latin-1") for cell in cells] for cells in (headings[:used], body[0].cells))
            )
        )
    )
    names = distinct_names(heading.strip(" \t") for heading in headings) if has_header else numbered_names(width)
    names[used:] = distinct_names([f"Unnamed: 0.{column}" for column in range(used, width)], names[:used])
    return CsvShape(dialect, names, has_header, titles, body[0] if has_header else first, bool(value_columns))


def _fit(text: str, dialect: Dialect) -> tuple[float, Dialect, list[Record]]:
    """The share of the first rows that have the usual number of cells, if that is more than one."""
    rows: list[Record] = []
    # In a tab-separated file a quote is often just a character, and then it soon breaks the rules of quoting.
    try:
        rows += itertools.islice(records(text, dialect, strict=dialect.delimiter == "\t"), SAMPLE_ROWS + 1)
    except csv.Error as error:
        if len(text) < HEAD_BYTES or "end of data" not in str(error):
            return 0, dialect, []
    if len(text) == HEAD_BYTES:
        with suppress(IndexError):
            rows.pop()
    widths = [len(row.cells) for row in rows]
    return (widths.count(_usual(widths)) / len(rows) if rows and _usual(widths) > 1 else 0), dialect, rows


def _usual(widths: list[int]) -> int:
    return max(Counter(widths).items(), key=lambda pair: pair[::-1])[0]


def _filled_width(cells: list[str]) -> int:
    return next(column for column in range(len(cells), 0, -1) if cells[column - 1].strip(" \t"))


def _is_title(cells: list[str], width: int) -> bool:
    filled = _filled_width(cells)
    return (
        filled < width
        and (2 * filled <= width or filled < width - 1)
        and not VALUE.match(cells[filled - 1] if filled > 2 else "")
    )


def _value_columns(rows: list[Record], width: int) -> set[int]:
    votes = Counter(column for row in rows[:5] for column, cell in enumerate(row.cells[:width]) if VALUE.match(cell))
    return {column for column, count in votes.items() if 2 * count > len(rows[:5])}
