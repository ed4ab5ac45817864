"""What the writers share."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import row_blocks
from explorer.errors import counted, quoted, visible
from explorer.formats.atomic import replacing
from explorer.progress import Progress, Status
from explorer.space import Space
from explorer.threads import map_ahead


def labels_without(space: Space, forbidden: str, reason: str) -> tuple[pa.Array, list[str]]:
    """The labels with `_` for each match of a pattern, and a note if that changed any."""
    rows = space.labels.containing(forbidden)
    if not rows:
        return space.labels.arrow, []
    labels = pc.replace_substring_regex(space.labels.arrow, forbidden, "_")
    example = f"{quoted(space.labels[rows[0]])} is now {quoted(labels[rows[0]].as_py())}"
    return labels, [f"{counted(len(rows), 'label')} changed, because {reason}: {example}."]


def joined(pieces: pa.Array, separator: str) -> pa.Buffer:
    """Arrow text or bytes as one run, with the separator after every piece."""
    ended = pa.concat_arrays([pieces, pa.array([""], pieces.type)])
    whole = pa.LargeListArray.from_arrays([0, len(ended)], ended)
    return pc.binary_join(whole, pa.scalar(separator, pieces.type))[0].as_buffer()


def write_word2vec(space: Space, path: Path, progress: Progress, encode: Callable[[slice], pa.Array]) -> list[str]:
    """Writes the header, then each label with the bytes that `encode` gives for its row."""
    labels, changes = labels_without(space, r"[ \t-\r]|^$", "word2vec labels cannot be empty or hold spaces")
    if space.vectors.itemsize > 4 and np.isinf(space.working).sum() > np.isinf(space.vectors).sum():
        changes.append("Some values are too large for 32-bit floats and became infinite. Save as .npy to keep them.")

    def lines(rows: slice) -> tuple[int, pa.Buffer]:
        kind = pa.large_binary()
        pieces = pc.binary_join_element_wise(labels[rows].cast(kind), encode(rows).cast(kind), pa.scalar(" ", kind))
        return rows.stop, joined(pieces, "\n")

    with replacing(path) as (file,):
        file.write(f"{len(space)} {space.dims}\n".encode())
        for done, data in map_ahead(lines, row_blocks(len(space), space.dims)):
            file.write(data)
            progress(Status(f"Writing {visible(path.name)}", done / len(space)))
    return changes
