"""A log's file as a table whose columns have roles."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from explorer.columns import column_text
from explorer.errors import InputError
from explorer.formats.encoding import decoded
from explorer.formats.events.lines import open_lines
from explorer.formats.events.roles import HEADINGS, LogOptions, headed_as, heading_for, roles_in
from explorer.formats.prose import table_reader
from explorer.formats.reading import Reading
from explorer.formats.tables import cells, csv_file
from explorer.formats.tables.csv_shape import csv_shape, records
from explorer.formats.tables.names import numbered_names
from explorer.formats.tables.table_file import Piece, flattened, ready
from explorer.streams import PathLike, Source, open_source

SAMPLE_ROWS = 2000
# A table with more columns than this, or a line with more cells, is not taken for a log unasked.
MOST_COLUMNS = 40
TIME_LIKE = r"\d:\d\d|\d[-/.]\d\d?[-/.]\d|^\s*1\d{9}"


@dataclass(frozen=True)
class LogFile:
    # The first rows. Its headings are decoded, and in the order of the pieces' columns.
    sample: pa.Table
    roles: dict[str, list[str]]
    pieces: Iterator[Piece]
    piece_names: list[str]
    is_raw: bool
    is_of_lines: bool


@contextmanager
def open_log(path: PathLike, options: LogOptions, reading: Reading) -> Iterator[LogFile]:
    with open_source(path, bounded=False) as source:
        reader = table_reader(source) or csv_file
        is_of_lines = reader is csv_file and not _is_table(source, options)
        with nullcontext(open_lines(source, reading)) if is_of_lines else reader.open_table(source, reading) as file:
            first = next(filter(len, (flattened(piece()) for piece in file.pieces)), None)
            if first is None or (len(first) == 1 and not file.has_header):
                raise InputError("it has no events.")
            names, sample = first.column_names, first[:SAMPLE_ROWS]
            has_header = file.has_header and not (file.is_raw and not is_of_lines and _is_an_event(names, sample))
            if file.has_header and not has_header:
                row = [pa.array([name.encode("latin-1")], pa.binary()).view(pa.string()) for name in names]
                first = pa.concat_tables([pa.table(row, names=names), first])
                sample = first[:SAMPLE_ROWS].rename_columns(numbered_names(len(names)))
            if file.is_raw:
                sample = pa.table([column_text(column) for column in sample.columns], names=sample.column_names)
                sample = decoded(sample, replace(reading, notes=[], choices=[]))
            roles = roles_in(sample.column_names, options if has_header else _by_position(sample, options))
            pieces = itertools.chain([ready(first)], file.pieces)
            yield LogFile(sample, roles, pieces, names, file.is_raw, is_of_lines)


def _is_table(source: Source, options: LogOptions) -> bool:
    """Or else each line is a sequence. Rows without headings are a table's if the first cells come in runs,
    if they have times, or if their two columns share nothing.
    """
    if (shape := csv_shape(source.head)) is None or len(shape.names) < 2:
        return shape is not None and source.suffix in csv_file.SUFFIXES and bool(headed_as("item", shape.names))
    if options.session == "sequence" and not heading_for("sequence", shape.names):
        return False
    if options.item not in (None, "", "item") or sum(bool(headed_as(role, shape.names)) for role in HEADINGS) > (
        len(shape.names) > 3
    ):
        return True
    rows = records(source.head[: 1 << 16].decode("latin-1"), shape.dialect)
    lines = [[cell for cell in row.cells if cell.strip()] for row in itertools.islice(rows, 200)]
    lines = lines[:-1] if len(source.head) > 1 << 16 and lines[1:] else lines
    body = lines[shape.titles :] if len(lines) > shape.titles + 10 else lines
    if len(set(map(len, body))) != 1:
        return False
    runs = sum(before[0] == after[0] for before, after in itertools.pairwise(body))
    has_times = pc.any(pc.match_substring_regex(pa.array(body[-1]), TIME_LIKE)).as_py()
    are_apart = len(body[0]) == 2 and {line[0] for line in body}.isdisjoint(line[1] for line in body)
    return has_times or are_apart or 3 * runs > len(body)


def _is_an_event(headings: list[str], sample: pa.Table) -> bool:
    """Whether a first line that was taken for headings has a value that later lines have too."""
    raw = (pa.array([heading.encode("latin-1")], pa.binary()) for heading in headings)
    return not headed_as("item", headings) and any(
        pc.is_in(heading, column.cast(pa.binary()))[0].as_py()
        for heading, column in zip(raw, sample.columns, strict=True)
    )


def _by_position(sample: pa.Table, options: LogOptions) -> LogOptions:
    """Without headings, the first two columns that are not times hold the session and the item."""
    times = [
        name for name in sample.column_names if pc.all(pc.match_substring_regex(sample[name][:20], TIME_LIKE)).as_py()
    ]
    others = [name for name in sample.column_names if name not in (*times, options.session, options.user, options.item)]
    wanted = [
        role for role in ("session", "item") if getattr(options, role) is None and (role == "item" or not options.user)
    ]
    guesses = dict(zip(wanted, others, strict=False)) | ({"time": times[0]} if times and options.time is None else {})
    return replace(options, **guesses)


def is_log(path: Path) -> bool:
    """Whether a table is plainly of events, rather than of vectors, texts or the facts about some items."""
    with suppress(InputError), open_source(path) as source:
        # These are told at a glance, which spares a file of vectors being read twice.
        if table_reader(source) in (None, csv_file):
            if not ((shape := csv_shape(source.head)) and headed_as("item", shape.names)):
                return False
        elif source.suffix == ".json":
            return False
        with open_log(path, LogOptions(), Reading()) as log:
            sample, roles = log.sample, log.roles
            if log.is_of_lines or sample.num_columns > MOST_COLUMNS or "item" not in roles:
                return False
            firsts = (column_text(column[:1]) for column in sample.columns)
            if any(pc.match_substring_regex(first, cells.VECTOR_CELL)[0].as_py() for first in firsts):
                return False
            is_headed = sample.column_names != numbered_names(sample.num_columns)
            repeats = len(column_text(sample[roles["item"][0]]).unique()) < len(sample)
            return is_headed and ("session" in roles or ("user" in roles and (repeats or "time" in roles)))
    return False
