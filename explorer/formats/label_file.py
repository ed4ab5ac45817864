"""Labels kept apart from their vectors: one a line, or a tab-separated table whose other columns are metadata."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import InputError, counted, visible
from explorer.formats.reading import Contents
from explorer.space import Space
from explorer.streams import PathLike, as_text, open_source, unchecked_text

OWN_ENDINGS = (".vocab.txt", ".vocab", ".labels.txt", ".labels", "_labels.txt", "_vocab.txt")
FOLDER_NAMES = ("labels.txt", "vocab.txt", "metadata.tsv")
LABEL_HEADINGS = ("label", "word", "token", "text", "name", "id")


def own_names(vector_path: Path) -> list[Path]:
    """Label files named after a vector file, in the order that they are tried."""
    stem = vector_path.with_suffix("").stem if vector_path.suffix.lower() == ".gz" else vector_path.stem
    return [vector_path.with_name(stem + ending) for ending in OWN_ENDINGS]


def paired(paths: list[Path]) -> list[tuple[Path, Path | None]]:
    """Files that were opened together, as (vectors, label file or None)."""
    arrays = [path for path in paths if ".npy" in path.suffixes]
    others = [path for path in paths if path not in arrays]
    if len(arrays) == len(others) == 1 and others[0].suffix.lower() in (".txt", ".tsv", ".vocab", ".labels"):
        return [(arrays[0], others[0])]
    label_files = {name for array in arrays for name in own_names(array)}
    return [(path, None) for path in paths if path not in label_files]


def labelled_space(contents: Contents, vector_path: Path, given: PathLike | None) -> Space:
    rows, labels, notes = len(contents.vectors), contents.labels, contents.notes
    metadata = None
    if labels is not None:
        if given is not None:
            metadata = _matched_by_label(labels, given, notes)
    elif chosen := given or next(filter(Path.is_file, own_names(vector_path)), None):
        labels, metadata = _read(chosen, rows)
    elif shared := next(filter(Path.is_file, map(vector_path.with_name, FOLDER_NAMES)), None):
        # It may belong to another file in the folder, so it is no reason to refuse this one.
        try:
            labels, metadata = _read(shared, rows)
            notes.append(f"The labels were taken from {shared.name}, in the same folder.")
        except InputError as error:
            notes.append(f"Rows are numbered, because {error}")
    else:
        notes.append(f"Rows are numbered. To name them, put one label a line in {own_names(vector_path)[0].name}.")
    return Space(contents.vectors, labels, metadata, notes=notes, format=contents.format)


def _matched_by_label(labels: pa.Array, path: PathLike, notes: list[str]) -> pa.Table:
    keys, table = _read(path, len(labels))
    if keys.equals(labels):
        return table
    positions = pc.index_in(labels, keys)
    if positions.null_count == len(labels):
        raise InputError(f"it has labels of its own, and {visible(Path(path).name)} names none of them. Open it alone.")
    if positions.null_count:
        notes.append(f"The metadata has no line for {counted(positions.null_count, 'row')}.")
    return table.take(positions) if table.num_columns else table


def _read(path: PathLike, rows: int) -> tuple[pa.Array, pa.Table]:
    with open_source(path) as source:
        data = source.stream.read()
    newline = b"\n" if b"\n" in data else b"\r"
    lines = pc.ascii_rtrim(as_text(pc.split_pattern(unchecked_text(data.removesuffix(newline)), newline).values), "\r")
    count = len(lines)
    while count > rows and not lines[count - 1].as_py().strip(" \t"):
        count -= 1
    cells = pc.split_pattern(lines[:count], "\t")
    widths = pc.unique(pc.list_value_length(cells)).to_pylist()
    # A tab in only some lines is part of those labels.
    columns = [pc.list_element(cells, index) for index in range(widths[0])] if len(widths) == 1 else [lines[:count]]

    headings = [f"column {index + 1}" for index in range(len(columns))]
    if count == rows + 1 and (len(columns) > 1 or lines[0].as_py().lower().removesuffix("s") in LABEL_HEADINGS):
        headings = [column[0].as_py() for column in columns]
        columns = [column[1:] for column in columns]
    elif count != rows:
        raise InputError(
            f"{visible(source.path.name)} has {counted(count, 'label')} for {counted(rows, 'vector')}. "
            "It needs exactly one line for each vector."
        )
    lowered = [heading.lower() for heading in headings]
    position = next((lowered.index(heading) for heading in LABEL_HEADINGS if heading in lowered), 0)
    del headings[position]
    return columns.pop(position), pa.table(columns, names=headings)
