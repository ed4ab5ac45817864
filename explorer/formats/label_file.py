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
    columns = _columns(_lines(path), rows)
    count, first = len(columns[0]), [column[0].as_py().strip() for column in columns]
    headings = [f"column {index + 1}" for index in range(len(columns))]
    if count == rows + 1 and (len(columns) > 1 or first[0].lower().removesuffix("s") in LABEL_HEADINGS):
        headings, columns = first, [column[1:] for column in columns]
    elif count != rows:
        raise InputError(
            f"{visible(Path(path).name)} has {counted(count, 'label')} for {counted(rows, 'vector')}. "
            "It needs exactly one line for each vector."
        )
    lowered = [heading.lower() for heading in headings]
    position = next((lowered.index(heading) for heading in LABEL_HEADINGS if heading in lowered), 0)
    del headings[position]
    return _without_stray_spaces(columns.pop(position)), pa.table(columns, names=headings)


def _lines(path: PathLike) -> pa.Array:
    with open_source(path) as source:
        data = source.stream.read()
    newline = b"\n" if b"\n" in data else b"\r"
    return pc.ascii_rtrim(as_text(pc.split_pattern(unchecked_text(data.removesuffix(newline)), newline).values), "\r")


def _columns(lines: pa.Array, rows: int) -> list[pa.Array]:
    """One column, or several if every line has the same number of tabs."""
    filled = pc.greater(pc.binary_length(pc.ascii_trim_whitespace(lines)), 0)
    # A blank line is a row with an empty label, unless the file has just enough lines without the blank ones.
    if len(lines) > rows and pc.sum(filled).as_py() in (rows, rows + 1):
        lines = lines.filter(filled)
    elif not pc.any(filled[rows:]).as_py():
        lines = lines[:rows]
    cells = pc.split_pattern(lines, "\t")
    widths = pc.unique(pc.list_value_length(cells)).to_pylist()
    if len(widths) > 1 or widths == [1]:
        return [lines]
    columns = [_unquoted(pc.list_element(cells, index)) for index in range(widths[0])]
    return columns[:1] + [column for column in columns[1:] if pc.max(pc.binary_length(column)).as_py()]


def _unquoted(cells: pa.Array) -> pa.Array:
    """Quotes belong to the text, except where a spreadsheet has put them round every cell of a column."""
    if not pc.all(pc.match_substring_regex(cells, '^".*"$')).as_py():
        return cells
    return pc.replace_substring(pc.utf8_slice_codeunits(cells, 1, -1), '""', '"')


def _without_stray_spaces(labels: pa.Array) -> pa.Array:
    """Trailing spaces are slips, unless they tell labels apart, as they can among tokens."""
    trimmed = pc.ascii_rtrim(labels, " ")
    if trimmed.equals(labels) or pc.count_distinct(trimmed) != pc.count_distinct(labels):
        return labels
    return pc.if_else(pc.equal(trimmed, ""), labels, trimmed)
