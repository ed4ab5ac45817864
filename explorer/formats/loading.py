"""Opens a file, an archive or a folder as a Space."""

import os
from collections.abc import Sequence
from typing import Any

from explorer.errors import counted
from explorer.formats.options import ReadOptions
from explorer.formats.readers import read_place
from explorer.formats.reading import Reading
from explorer.progress import Progress, silent
from explorer.space import Space
from explorer.streams import PathLike, as_place
from explorer.study import Study

Metadata = PathLike | Sequence[PathLike] | None


def load(path: PathLike, metadata: Metadata = None, *, progress: Progress = silent, **options: Any) -> Space:
    """`metadata` is one or more files of labels or columns. The keywords are the fields of `ReadOptions`."""
    return read_space(path, metadata, Reading(ReadOptions(**options), progress))


def read_space(path: PathLike, metadata: Metadata, reading: Reading) -> Space:
    place = as_place(path)
    given = list(map(as_place, [metadata] if isinstance(metadata, str | os.PathLike) else metadata or ()))
    contents, rows = read_place(place, given, reading)
    if contents.is_partial:
        of_all = f" of {contents.rows_in_file:,}" if contents.rows_in_file else ""
        reading.notes.append(f"Only the first {counted(rows.count, 'row')}{of_all} were opened.")
    options = {name: value for name, value in reading.options.given.items() if name != "first_rows"}
    study = contents.study or Study().after("open", file=place.name, format=contents.format, **options)
    if contents.embedder:
        study = study.after("model", **contents.embedder)
    if contents.is_partial:
        study = study.after("cut", first_rows=rows.count, rows_in_file=contents.rows_in_file)
    for other in given:
        study = study.after("join", file=other.name)
    return Space(contents.vectors, rows.labels, rows.metadata, notes=reading.notes, format=contents.format, study=study)
