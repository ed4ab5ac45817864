"""Picks the reader for a file, an archive or a folder, by its content."""

import itertools
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import IntEnum
from pathlib import Path
from typing import Any, cast

from explorer.errors import InputError, LooseNumbersError, NoVectorsError, PhotosError, PlainTextError
from explorer.formats import (
    archive,
    fasttext,
    folder,
    gensim_save,
    npy,
    npz,
    photos,
    project,
    projector,
    safetensors,
    torch_file,
    word2vec_binary,
    word2vec_text,
)
from explorer.formats.join import Rows, described
from explorer.formats.options import ReadOptions
from explorer.formats.reading import Contents, Reading
from explorer.formats.tables import arrow_files, csv_file, json_file
from explorer.formats.tables.rows import contents_of
from explorer.formats.tables.shards import one_table
from explorer.formats.tables.table_file import TableFile
from explorer.formats.text_shape import HEADER
from explorer.impostors import refuse_impostor
from explorer.streams import HEAD_BYTES, Place, Source, naming, open_source

# The first whose `recognises(source)` is true reads the file: by `read`, or for a table by `open_table`.
READERS: tuple[Any, ...] = (
    *(npy, fasttext, safetensors, torch_file, gensim_save, archive, arrow_files, projector),
    *(word2vec_text, word2vec_binary, json_file, csv_file),
)
# These are formats of their own that happen to be zips. Any other zip is a folder.
ZIP_READERS = (project, npz)
MOST_EXAMINED, FEW_FILES = 300, 20


class Holds(IntEnum):
    NOTHING, TEXT, TABLE, NUMBERS, VECTORS = range(5)


def read_place(place: Place, given: list[Place], reading: Reading, *, nested: bool = False) -> tuple[Contents, Rows]:
    """`given` are label or metadata files."""
    with naming(place):
        if place.is_dir():
            return _read_folder(place, given, reading, nested)
    with open_source(place) as source:
        reader = _reader_of(source)
        if reader is archive:
            with archive.open_archive(source) as root:
                own = next((each for each in ZIP_READERS if each.recognises(root.root)), None)
                if own is None:
                    if nested:
                        raise InputError("it is an archive inside an archive. Unpack the outer one first.")
                    return _read_folder(root, given, reading, True)
                contents = own.read(root.root, reading)
        elif hasattr(reader, "open_table"):
            with reader.open_table(source, reading) as table:
                contents = contents_of(table, reading)
        else:
            contents = reader.read(source, reading)
        return contents, described(contents, place, given, reading)


def holds(place: Place) -> Holds:
    """A quick look at what a file is for. Damage is left for the real reading to explain."""
    try:
        if place.is_dir():
            return Holds.VECTORS
        with open_source(place) as source:
            reader = _reader_of(source)
            if reader is npy:
                return Holds.TABLE if npy.read_header(source).is_column else Holds.VECTORS
            if reader is word2vec_text and source.suffix == ".vocab":
                return Holds.TABLE
            if reader is word2vec_text or hasattr(reader, "open_table"):
                return _holds_in_text(source, reader)
    except PlainTextError:
        return Holds.TEXT
    except InputError:
        return Holds.NOTHING
    return Holds.VECTORS


def _holds_in_text(source: Source, reader: Any) -> Holds:
    reading = Reading(ReadOptions(first_rows=1), may_be_metadata=True)
    try:
        if reader is word2vec_text:
            reader.read(source, reading)
        else:
            with reader.open_table(source, reading) as table:
                contents_of(table, reading)
    except LooseNumbersError:
        return Holds.NUMBERS
    except NoVectorsError:
        return Holds.TABLE
    except InputError:
        pass
    return Holds.VECTORS


def is_companion(place: Place, names: set[str]) -> bool:
    """Whether a file is one of the arrays that gensim saves beside a model of one of those names."""
    parts = place.name.split(".")
    return parts[-1] in ("npy", "npz") and any(".".join(parts[:end]) in names for end in range(1, len(parts) - 1))


def _read_folder(root: Place, given: list[Place], reading: Reading, nested: bool) -> tuple[Contents, Rows]:
    has_photos = isinstance(root, Path) and photos.is_photo_folder(root)
    try:
        files = folder.files_in(root)
    except InputError:
        if not has_photos:
            raise
        files = {}
    groups = _likeliest(folder.grouped(files), {place.name for place in files.values()})
    if (wanted := reading.options.member) in files and wanted not in groups:
        groups[wanted] = {wanted: files[wanted]}
    if has_photos and all(photos.is_photo(Path(title)) for title in groups):
        raise PhotosError("it holds photos, and no vector file. Embed them to make vectors.")
    if not groups:
        if any(holds(place) == Holds.TEXT for place in itertools.islice(files.values(), FEW_FILES)):
            raise PlainTextError("it holds texts, and no vector file. Train on it to make vectors.")
        raise InputError("it holds no vector file.")
    about = {title: f"{len(group):,} shards" if len(group) > 1 else "" for title, group in groups.items()}
    group = groups[reading.choose("member", "vector files", about)]
    (name, first), *others = group.items()
    if not others and not folder.PARTITION.search(name):
        return read_place(first, given, reading, nested=nested)
    shards = {place: dict(folder.PARTITION.findall(name)) for name, place in group.items()}
    table = one_table(shards, _open_table, reading)
    with closing(cast(Any, table.pieces)):
        contents = contents_of(table, reading)
    return contents, described(contents, first, given, reading)


def _likeliest(groups: dict[str, dict[str, Place]], names: set[str]) -> dict[str, dict[str, Place]]:
    """Leaves out labels, notes and whatever else lies beside vectors."""
    firsts = {title: next(iter(group.values())) for title, group in groups.items()}
    if len(groups) == 1:
        return groups
    examined = [
        title
        for title, first in firsts.items()
        if not is_companion(first, names) and first.suffix.lower() not in photos.SUFFIXES
    ]
    if len(examined) > MOST_EXAMINED:
        is_corpus = all(holds(firsts[title]) == Holds.TEXT for title in examined[:: len(examined) // FEW_FILES])
        return {} if is_corpus else {title: groups[title] for title in examined}
    held = {title: holds(firsts[title]) for title in examined}
    best = max([*held.values(), Holds.NUMBERS])
    return {title: groups[title] for title in examined if held[title] == best}


@contextmanager
def _open_table(source: Source, reading: Reading) -> Iterator[TableFile]:
    reader = next((each for each in (arrow_files, json_file, csv_file) if each.recognises(source)), None)
    if reader is None:
        raise InputError("it is not a table, as the other shards are.")
    with reader.open_table(source, reading) as table:
        yield table


def _reader_of(source: Source) -> Any:
    reader = next((reader for reader in READERS if reader.recognises(source)), None)
    # Almost anything called .csv passes for a table.
    if reader in (None, csv_file):
        refuse_impostor(source.head)
    if reader:
        return reader
    if word2vec_text.resembles(source):
        return word2vec_text
    raise _unrecognised(source.head)


def _unrecognised(head: bytes) -> InputError:
    if b"\0" in head:
        return InputError("it is in no known format. Save its vectors as word2vec, .npy, Parquet or CSV.")
    if HEADER.match(head):
        return InputError("it has a word2vec header, but no rows of a label and its numbers follow.")
    if len(head.translate(None, b"0123456789")) >= 0.7 * len(head):
        return PlainTextError("it holds plain text, not vectors. Train on it to make vectors.")
    if len(head) == HEAD_BYTES and b"\n" not in head:
        return InputError("its first line is over the limit of 1 MB. It may be damaged.")
    return NoVectorsError("it is not rows of equally many numbers. Save it with one vector on each line, or as .npy.")
