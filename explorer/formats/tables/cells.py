"""A table's cells as numbers, however they were written."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array, Floats
from explorer.errors import counted
from explorer.formats.numerals import NUMBER_PATTERN, NotANumberError, floats
from explorer.formats.spreadsheet import as_written

MISSING = ("", "NA", "N/A", "#N/A", "null", "NULL", "None")
NUMBER_CELL = rf"(?i)^\s*−?{NUMBER_PATTERN}\s*$"
# A list in brackets, as Python, numpy, torch, JSON or Postgres print one, or three or more bare fractions.
VECTOR_CELL = (
    rf"(?i)^\s*(?:array\(|tensor\()?[\[({{]+\s*(?:np\.\w+\()?(?:{NUMBER_PATTERN}|null)(?:[\s,;\])}}][^/]*)?[\])}}]\s*$"
    r"|^\s*(?:-?\d+\.\d+(?:e[-+]?\d+)?(?:[,;|]\s*|\s+)){2}[-+\d][-+\d\s.,;|e]*$"
)
WRAPPERS = r"(?s),\s*(?:dtype|device|grad_fn|requires_grad)=.*|[A-Za-z_][\w.]*\(|\)"
DECIMAL_COMMAS = re.compile(rb"[^.]*?\d,\d+(?:[eE][-+]?\d+)?(?:;|\s+[-\d])")
WHOLE = r"^-?(?:0|[1-9]\d{0,17})$"
FRACTION = r"(?i)^(?:-?(?:0|[1-9]\d{0,14})?[.,]\d+(?:e[-+]?\d+)?|-?(?:0|[1-9]\d{0,14})(?:e[-+]\d+)?|nan|-?inf)$"
ELIDED = "has “...” in its vector, so most values were lost when it was saved. Save each as .tolist(), or use Parquet."


class RowError(ValueError):
    def __init__(self, row: int, reason: str) -> None:
        super().__init__(reason)
        self.row = row


def is_text(kind: pa.DataType) -> bool:
    tests = (pa.types.is_string, pa.types.is_large_string, pa.types.is_string_view)
    return any(test(kind.value_type if pa.types.is_dictionary(kind) else kind) for test in tests)


def is_number(kind: pa.DataType) -> bool:
    return pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind)


def is_list(kind: pa.DataType) -> bool:
    return pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)


def as_lists(column: pa.ChunkedArray) -> pa.Array:
    """A column with a vector in each cell as lists of numbers, or of their digits."""
    cells = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    cells = cells.storage if isinstance(cells, pa.ExtensionArray) else cells
    if is_list(cells.type):
        return cells
    cells = cells.cast(pa.large_string())
    if _contains(cells, "("):
        cells = pc.replace_substring_regex(cells, WRAPPERS, "")
    cells = pc.ascii_trim(cells, "[](){} \t\r\n,;")
    cells = pc.if_else(pc.is_in(cells, pa.array(MISSING)), None, cells)
    first = (pc.first(cells.view(pa.large_binary())).as_py() or b"")[:500]
    separators = ";|" if DECIMAL_COMMAS.match(first) else ",;|"
    separator = next((mark for mark in separators if _contains(cells, mark)), None)
    if separator is None:
        return pc.ascii_split_whitespace(cells)
    return pc.split_pattern(cells, separator)


def list_lengths(lists: pa.Array) -> Array:
    return pc.list_value_length(lists).fill_null(0).to_numpy()


def packed_vectors(column: pa.ChunkedArray, dims: int) -> Array:
    """Rows x dims. A row whose cell is empty is NaN."""
    lists = as_lists(column)
    lengths, numbers = list_lengths(lists), lists.flatten()
    try:
        values = _values(numbers)
    except NotANumberError as error:
        row = int(np.searchsorted(np.cumsum(lengths), error.position, "right"))
        if re.search(r"\.\.\.|…", str(error)):
            raise RowError(row, ELIDED) from None
        raise RowError(row, f"{error} Correct or delete that row.") from None
    for row in np.flatnonzero((lengths != dims) & (lengths != 0))[:1]:
        raise RowError(row, f"has {counted(lengths[row], 'value')}, not {dims:,}. Correct or delete that row.")
    if len(values) == len(lists) * dims:
        return values.reshape(-1, dims)
    vectors = np.full((len(lists), dims), np.nan, np.promote_types(values.dtype, np.float16))
    vectors[lengths != 0] = values.reshape(-1, dims)
    return vectors


def spread_vectors(columns: list[pa.ChunkedArray]) -> Array:
    """Rows x dims from a column for each dimension."""
    kinds = {column.type for column in columns}
    if len(kinds) > 1:
        columns = [
            column.cast(pa.float64() if all(map(is_number, kinds)) else pa.string(), safe=False) for column in columns
        ]
    try:
        values = _values(pa.concat_arrays([chunk for column in columns for chunk in column.chunks]))
    except NotANumberError as error:
        raise RowError(error.position % len(columns[0]), f"{error} Correct or delete that row.") from None
    return np.ascontiguousarray(values.reshape(len(columns), -1).T)


def typed(texts: pa.Array) -> pa.Array:
    """A metadata column as numbers, unless that would lose something, as it would from `007`."""
    cells = pc.ascii_trim_whitespace(texts)
    cells = pc.if_else(pc.is_in(cells, pa.array(MISSING)), None, cells)
    # The first cells settle most columns.
    if _all_match(cells[:100], FRACTION + "|" + WHOLE, empty=True):
        if _all_match(cells, WHOLE):
            return cells.cast(pa.int64())
        # 1,234 could be a thousand.
        is_clear = not _contains(cells, ",") or not _all_match(cells, r"^-?\d+(?:,\d{3})*$")
        if is_clear and _all_match(cells, FRACTION):
            return pc.replace_substring(cells, ",", ".").cast(pa.float64())
    return as_written(texts)


def _values(numbers: pa.Array) -> Array:
    if pa.types.is_decimal(numbers.type) or pa.types.is_null(numbers.type):
        numbers = numbers.cast(pa.float64())
    return numbers.to_numpy(zero_copy_only=False) if is_number(numbers.type) else _parsed(numbers)


def _parsed(numbers: pa.Array) -> Floats:
    numbers = pc.ascii_trim_whitespace(
        numbers.cast(pa.large_string() if pa.types.is_large_string(numbers.type) else pa.string())
    )
    if not _contains(numbers, "."):
        numbers = pc.replace_substring(numbers, ",", ".")
    try:
        return floats(numbers)
    except NotANumberError:
        numbers = pc.replace_substring(numbers, "−", "-")
        return floats(pc.if_else(pc.is_in(numbers, pa.array(MISSING)), None, numbers))


def _contains(texts: pa.Array, mark: str) -> bool:
    """Looks at the bytes as one run, which is many times quicker than asking each cell."""
    _, offsets, data = texts.buffers()
    width: Any = np.int64 if pa.types.is_large_string(texts.type) else np.int32
    start, end = np.frombuffer(offsets, width)[[texts.offset, texts.offset + len(texts)]]
    return end > start and bool((np.frombuffer(data, np.uint8)[start:end] == ord(mark)).any())


def _all_match(texts: pa.Array, pattern: str, *, empty: bool = False) -> bool:
    verdict = pc.all(pc.match_substring_regex(texts, pattern)).as_py()
    return empty if verdict is None else verdict
