"""word2vec's binary form: a text header, then for each row a label, a space and float32 values."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import InputError
from explorer.formats.reading import Contents, Reading, RowCollector
from explorer.formats.writing import write_word2vec
from explorer.progress import Progress
from explorer.space import Space
from explorer.streams import BLOCK_BYTES, Source

HEADER = re.compile(rb"(\d{1,18}) +(\d{1,18}) *\r?\n")
NOT_TEXT = "[\x00-\x08\x0e-\x1f\ufffd]"
LONGEST_LABEL = 1 << 16


def recognises(source: Source) -> bool:
    head = source.head
    header = HEADER.match(head)
    if not header:
        return False
    if re.search(NOT_TEXT, head[: 1 << 16].decode(errors="replace")):
        return True
    # The floats of a small file can all look like text. Then its rows must come out exactly even.
    rows, row_bytes = int(header[1]), 4 * int(header[2])
    if not 0 < rows * row_bytes < len(head):
        return False
    return bool(re.fullmatch(rb"(?s)(?:[^ ]++ .{%d}){%d}\n?" % (row_bytes, rows), head[header.end() :]))


def read(source: Source, reading: Reading) -> Contents:
    header = HEADER.match(source.stream.readline())
    assert header
    promised_rows, dims = map(int, header.groups())
    rows = RowCollector(dims, reading, room=source.room)

    # word2vec.c ends each vector with a newline and gensim does not. The last group takes an incomplete row.
    pattern = re.compile(rb"\n?+([^ ]{0,%d}+) (.{%d})|(.+)" % (LONGEST_LABEL, 4 * dims), re.DOTALL)
    rest = b""
    while not rows.is_full and (data := source.stream.read(BLOCK_BYTES)):
        found = pattern.findall(rest + data)
        rest = found.pop()[2] if found[-1][2] else b""
        if len(rest) > LONGEST_LABEL + 4 * dims + 2:
            raise InputError(f"row {len(rows) + len(found) + 1:,} has no end to its label. The file is damaged.")
        values = np.frombuffer(b"".join([row[1] for row in found]), "<f4")
        rows.add(values, pa.array([row[0] for row in found], pa.large_binary()))
        reading.report(source)

    if rest.strip() and not rows.is_full:
        reading.notes.append("The last row is cut off and was left out.")
    contents = rows.contents("word2vec-binary", promised_rows)
    # With the wrong width, vector bytes land in the labels and the rows no longer come out even.
    is_even = not rest.strip() and len(rows) == promised_rows
    if not is_even and pc.mean(pc.match_substring_regex(contents.labels, NOT_TEXT)).as_py() > 0.4:
        raise InputError(f"its rows are not the {dims:,} 32-bit floats that its header says. The file is damaged.")
    return contents


def write(space: Space, path: Path, progress: Progress) -> list[str]:
    def encode(rows: slice) -> pa.Array:
        values = space.working[rows].astype("<f4", copy=False)
        return pa.Array.from_buffers(pa.binary(4 * space.dims), len(values), [None, pa.py_buffer(values)])

    return write_word2vec(space, path, progress, encode)
