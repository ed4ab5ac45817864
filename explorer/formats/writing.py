"""What the writers share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Floats, row_blocks
from explorer.errors import InputError, counted, quoted, visible
from explorer.formats.atomic import replacing
from explorer.progress import Progress, Status
from explorer.space import Space
from explorer.threads import map_ahead

# Gives a line of text or bytes for each of some rows.
Encoder = Callable[[slice], pa.Array]


def labels_without(space: Space, forbidden: str, reason: str) -> tuple[pa.Array, list[str]]:
    """The labels with `_` for each match of a pattern, and a note if that changed any."""
    rows = space.labels.containing(forbidden)
    if not rows:
        return space.labels.arrow, []
    labels = pc.replace_substring_regex(space.labels.arrow, forbidden, "_")
    example = f"{quoted(space.labels[rows[0]])} is now {quoted(labels[rows[0]].as_py())}"
    return labels, [f"{counted(len(rows), 'label')} changed, because {reason}: {example}."]


def without_metadata(space: Space) -> list[str]:
    columns = space.metadata.column_names
    return [f"This format holds no metadata, so it lacks {', '.join(map(quoted, columns))}."] if columns else []


def overflow(space: Space) -> list[str]:
    if space.vectors.itemsize > 4 and np.isinf(space.working).sum() > np.isinf(space.vectors).sum():
        return ["Some values are too large for 32-bit floats and became infinite. Save as .npy to keep them."]
    return []


def require_own_label_file(label_path: Path, path: Path, content: pa.Buffer) -> None:
    """Agreeing to replace the vectors covers their label file, but not some other file that has that name."""
    if label_path.is_file() and not path.exists() and label_path.read_bytes() != content.to_pybytes():
        raise InputError(f"Cannot write the labels: {visible(label_path.name)} already exists. Choose another name.")


def report(progress: Progress, path: Path, fraction: float) -> None:
    progress(Status(f"Writing {visible(path.name)}", fraction))


def digits(values: Floats, separator: str) -> pa.Array:
    """Each row as text. Arrow prints the shortest digits that read back as the same float."""
    numbers = pa.array(values.ravel()).cast(pa.string())
    return pc.binary_join(pa.ListArray.from_arrays(np.arange(0, len(numbers) + 1, values.shape[1]), numbers), separator)


def joined(pieces: pa.Array, separator: str) -> pa.Buffer:
    """Arrow text or bytes as one run, with the separator after every piece."""
    ended = pa.concat_arrays([pieces, pa.array([""], pieces.type)])
    whole = pa.LargeListArray.from_arrays([0, len(ended)], ended)
    return pc.binary_join(whole, pa.scalar(separator, pieces.type))[0].as_buffer()


def side_by_side(pieces: Sequence[pa.Array], separator: str) -> pa.Array:
    kind = pa.large_binary()
    return pc.binary_join_element_wise(*(piece.cast(kind) for piece in pieces), pa.scalar(separator, kind))


def write_lines(file: BinaryIO, space: Space, path: Path, progress: Progress, encode: Encoder) -> None:
    def lines(rows: slice) -> tuple[int, pa.Buffer]:
        return rows.stop, joined(encode(rows), "\n")

    for done, data in map_ahead(lines, row_blocks(len(space), space.dims)):
        file.write(data)
        report(progress, path, done / len(space))


def write_word2vec(space: Space, path: Path, progress: Progress, encode: Encoder) -> list[str]:
    """Writes the header, then each label with the bytes that `encode` gives for its row."""
    labels, changes = labels_without(space, r"[ \t-\r]|^$", "word2vec labels cannot be empty or hold spaces")
    with replacing(path) as (file,):
        file.write(f"{len(space)} {space.dims}\n".encode())
        write_lines(file, space, path, progress, lambda rows: side_by_side([labels[rows], encode(rows)], " "))
    return changes + overflow(space) + without_metadata(space)
