"""Finds what could be opened in a folder or a zip archive."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator

from explorer.errors import InputError
from explorer.formats.projector import CONFIG_NAME
from explorer.streams import Place, content_suffix

DEEPEST, MOST_FILES = 5, 20_000
SHARD_SUFFIXES = (".parquet", ".arrow", ".feather", ".csv", ".json", ".jsonl")
# What Spark, Dask, pyarrow and Hugging Face call the pieces of one table.
SHARD_NAME = re.compile(r"(?i)^(?:\d|[0-9a-f]{32})|(?<![a-z])(?:part|shard|chunk|batch|data)[-_.]?\d|\d+-of-\d+")
SERIAL = re.compile(r"[0-9a-f-]{32,}|\d+")
PARTITION = re.compile(r"([^/=]+)=([^/]*)/")


def files_in(folder: Place, most: int = MOST_FILES) -> dict[str, Place]:
    """By their paths within it, in natural order."""
    found = dict(itertools.islice(_walk(folder, ""), most + 1))
    if len(found) > most:
        raise InputError(f"it has over {most:,} files, which is the limit. Open the file or the folder that you need.")
    return dict(sorted(found.items(), key=lambda item: natural_order(item[0])))


def natural_order(name: str) -> str:
    """A key that puts 2 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


def _walk(folder: Place, prefix: str) -> Iterator[tuple[str, Place]]:
    for entry in folder.iterdir():
        # Hidden files, Spark's _SUCCESS and the __MACOSX of a zip are never data.
        if not entry.name or entry.name.startswith((".", "_")):
            continue
        if entry.is_file():
            yield prefix + entry.name, entry
        elif entry.is_dir() and prefix.count("/") < DEEPEST:
            yield from _walk(entry, f"{prefix}{entry.name}/")


def grouped(files: dict[str, Place]) -> dict[str, dict[str, Place]]:
    """Each thing that could be opened, with its files: a Projector log, the shards of a table, or a single file."""
    if logs := {name: {name: place} for name, place in files.items() if place.name == CONFIG_NAME}:
        return logs
    groups: dict[str, dict[str, Place]] = defaultdict(dict)
    for name, place in files.items():
        is_shard = content_suffix(place) in SHARD_SUFFIXES and (SHARD_NAME.search(place.name) or PARTITION.search(name))
        folder = PARTITION.sub(r"\1=*/", name.removesuffix(place.name))
        groups[folder + SERIAL.sub("*", place.name) if is_shard else name][name] = place
    return {(title if len(group) > 1 else next(iter(group))): group for title, group in groups.items()}
