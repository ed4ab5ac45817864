"""A label and its numbers on each line: word2vec text and fastText `.vec` under a header, GloVe without one."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array
from explorer.errors import InputError, LooseNumbersError, NumberInLabelError, counted, quoted
from explorer.formats.numerals import NUMBER, NotANumberError, floats
from explorer.formats.reading import Contents, Reading, RowCollector
from explorer.formats.text_shape import TextShape, text_shape
from explorer.formats.writing import digits, write_word2vec
from explorer.progress import Progress
from explorer.space import Space
from explorer.streams import Source, after_last, content_name
from explorer.texts import unchecked_text
from explorer.threads import map_ahead

# Files with these names have no labels, even if their first column holds whole numbers.
PROJECTOR_NAMES = ("tensors.tsv", "vecs.tsv")


@dataclass(frozen=True)
class _Fault:
    line: int
    reason: str
    kind: type[InputError] = InputError


@dataclass(frozen=True)
class _Block:
    """A block's rows up to its first fault. Lines count from the block's start."""

    labels: pa.Array
    values: Array
    lines: int
    fault: _Fault | None
    # Whether the fault is only that the file stops in the middle of its last row.
    cut_off: bool


def recognises(source: Source) -> bool:
    shape = text_shape(source.head)
    return shape is not None and shape.starts_with_a_row


def resembles(source: Source) -> bool:
    """Also true of a file whose first line is at fault, so that reading it can name that line."""
    return text_shape(source.head) is not None


def read(source: Source, reading: Reading, *, unlabelled: bool = False) -> Contents:
    shape = text_shape(source.head, unlabelled=unlabelled or content_name(source.place) in PROJECTOR_NAMES)
    if shape is None:
        raise InputError("it is not lines of numbers.")
    if shape.dims == 1 and shape.promised_rows is None and reading.may_be_metadata:
        raise LooseNumbersError("it has only one number on each line.")
    rows = RowCollector(shape.dims, reading)
    line = 1 + source.stream.read(shape.start).count(shape.newline)
    parse = partial(_parse, shape, reading.options.numbers_in_labels)
    for block in map_ahead(parse, source.blocks(after_last(shape.newline))):
        rows.add(block.values, block.labels if shape.separator else None)
        if rows.is_full:
            break
        if fault := block.fault:
            if not block.cut_off:
                raise fault.kind(f"line {line + fault.line:,} {fault.reason}")
            reading.notes.append(f"The last row, on line {line + fault.line:,}, is cut off and was left out.")
        line += block.lines
        reading.report(source)

    if shape.promised_dims not in (None, shape.dims):
        reading.notes.append(f"The header says {shape.promised_dims:,} dimensions, but the rows have {shape.dims:,}.")
    return rows.contents(_format_name(shape, source), shape.promised_rows)


def write(space: Space, path: Path, progress: Progress) -> list[str]:
    return write_word2vec(space, path, progress, lambda rows: digits(space.working[rows], " "))


def _format_name(shape: TextShape, source: Source) -> str:
    if shape.promised_rows is None:
        return "glove-text" if shape.separator else "matrix-text"
    return "fasttext-vec" if source.suffix == ".vec" else "word2vec-text"


def _parse(shape: TextShape, numbers_in_labels: bool, data: bytes) -> _Block:
    every_line = pc.ascii_rtrim_whitespace(pc.split_pattern(unchecked_text(data), shape.newline).values)
    line_numbers = np.flatnonzero(pc.binary_length(every_line).to_numpy())
    lines = every_line.take(line_numbers)
    labels, rests = _split_labels(lines, shape.separator)
    fields = pc.ascii_split_whitespace(pc.ascii_ltrim_whitespace(rests))

    fault = None
    odd_rows = np.flatnonzero(
        (pc.list_value_length(fields).to_numpy() != shape.dims) | (pc.binary_length(rests).to_numpy() == 0)
    )
    if len(odd_rows):
        labels, fields, fault = _mend(lines, labels, fields, odd_rows, shape, numbers_in_labels)
    numbers = fields.flatten()
    if shape.decimal_comma:
        numbers = pc.replace_substring(numbers, ",", ".")
    try:
        values = floats(numbers)
    except NotANumberError as error:
        fault = _Fault(error.position // shape.dims, f"{error} Correct or delete that line.")
        values = floats(numbers[: fault.line * shape.dims])

    good_rows = len(values) // shape.dims
    if fault:
        fault = _Fault(int(line_numbers[good_rows]), fault.reason, fault.kind)
    # Only the file's last block can end without a newline, and then holds just that line.
    cut_off = len(every_line) == 1 and len(data.split()) <= shape.dims + 1 and bool(fault and fault.kind is InputError)
    return _Block(labels[:good_rows], values, len(every_line) - 1, fault, cut_off)


def _split_labels(lines: pa.Array, separator: bytes | None) -> tuple[pa.Array, pa.Array]:
    if separator is None:
        return pa.repeat(pa.scalar("", lines.type), len(lines)), lines
    halves = pc.split_pattern(lines, separator, max_splits=1)
    starts = halves.offsets.to_numpy()
    rests = halves.values.take(pa.array(starts[1:] - 1, mask=np.diff(starts) == 1))
    return halves.values.take(starts[:-1]), rests.fill_null("")


def _mend(
    lines: pa.Array, labels: pa.Array, fields: pa.Array, odd_rows: Array, shape: TextShape, numbers_in_labels: bool
) -> tuple[pa.Array, pa.Array, _Fault | None]:
    """Gives each row's surplus fields to its label, stopping at the first row that this cannot explain."""
    mended: list[bytes] = []
    fault = None
    for row, line in zip(odd_rows, lines.cast(pa.large_binary()).take(odd_rows).to_pylist(), strict=True):
        found = len(line.partition(shape.separator)[2].split() if shape.separator else line.split())
        label = line.rsplit(None, shape.dims)[0].strip()
        described = f"({quoted(label.decode(errors='replace'))}) has {counted(found, 'value')}, not {shape.dims:,}."
        if found < shape.dims or shape.separator != b" ":
            fault = _Fault(row, f"{described} Correct or delete that line.")
        elif not numbers_in_labels and len(label.split()) > 1 and NUMBER.fullmatch(label.split()[-1]):
            cure = "If the label really ends in a number, open the file with the option “numbers in labels”."
            fault = _Fault(row, f"{described} {cure}", NumberInLabelError)
        if fault:
            break
        mended.append(label)

    good_rows = fault.line if fault else len(lines)
    is_mended = np.isin(np.arange(good_rows), odd_rows)
    labels = pc.replace_with_mask(
        labels[:good_rows].cast(pa.large_binary()), is_mended, pa.array(mended, "large_binary")
    )
    last_fields = fields.offsets.to_numpy()[1 : good_rows + 1, np.newaxis] + np.arange(-shape.dims, 0)
    return labels, pa.FixedSizeListArray.from_arrays(fields.values.take(last_fields.ravel()), shape.dims), fault
