"""File -> Space and Space -> file. Readers are chosen by content and writers by suffix."""

import warnings
from collections.abc import Callable
from pathlib import Path

from explorer.errors import InputError, PlainTextError, quoted, visible
from explorer.formats import label_file, npy, word2vec_binary, word2vec_text
from explorer.formats.atomic import require_destination
from explorer.formats.reading import ReadOptions
from explorer.formats.text_shape import HEADER
from explorer.progress import Progress, silent
from explorer.space import Space
from explorer.streams import PathLike, Source, open_source

# Each has `recognises(head)` and `read(source, options)`. The first that recognises a file reads it.
READERS = (npy, word2vec_text, word2vec_binary)

Writer = Callable[[Space, Path, Progress], list[str]]
WRITERS: dict[str, Writer] = {
    ".bin": word2vec_binary.write,
    ".txt": word2vec_text.write,
    ".vec": word2vec_text.write,
    ".npy": npy.write,
}


def load(
    path: PathLike, metadata: PathLike | None = None, *, numbers_in_labels: bool = False, progress: Progress = silent
) -> Space:
    """Reads a vector file. `metadata` is a label file; without it, a file that has no labels looks beside itself."""
    with open_source(path) as source:
        reader = next((reader for reader in READERS if reader.recognises(source.head)), None)
        if reader is None:
            source.refuse_impostor()
            raise _unrecognised(source)
        contents = reader.read(source, ReadOptions(numbers_in_labels, progress))
        return label_file.labelled_space(contents, source.path, metadata)


def save(space: Space, path: PathLike) -> None:
    """Writes a space in the format of the suffix, and warns of anything that the format could not hold."""
    for change in write(space, path):
        warnings.warn(change, stacklevel=2)


def write(space: Space, path: PathLike, *, progress: Progress = silent) -> list[str]:
    """`save`, returning what had to change to fit the format."""
    path = Path(path).expanduser()
    changes = writer_for(path)(space, path, progress)
    if columns := space.metadata.column_names:
        changes.append(f"This format holds no metadata, so it lacks {', '.join(map(quoted, columns))}.")
    return changes


def writer_for(path: Path) -> Writer:
    """Also refuses a path that cannot be written, so call it before long work whose result goes there."""
    require_destination(path)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in WRITERS:
        raise InputError(f"Cannot tell the format from {visible(path.name)}. End the name with {', '.join(WRITERS)}.")
    return WRITERS[suffix]


def _unrecognised(source: Source) -> InputError:
    head = source.head
    if b"\0" in head:
        return InputError("it is in no known format. Open word2vec, GloVe, fastText .vec or .npy vectors.")
    if HEADER.match(head):
        return InputError("it has a word2vec header, but no rows of a label and its numbers follow.")
    mostly_digits = len(head.translate(None, b"0123456789")) < 0.7 * len(head)
    if mostly_digits or {".csv", ".json", ".jsonl"} & set(source.path.suffixes):
        return InputError(
            "it is not lines of a label and its numbers, separated by spaces or tabs. Save it that way, or as .npy."
        )
    return PlainTextError("it holds plain text, not vectors. Train on it to make vectors.")
