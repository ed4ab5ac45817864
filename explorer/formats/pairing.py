"""Sorts files that were opened together into vector files, each with its label and metadata files."""

from pathlib import Path

from explorer.formats import beside, projector
from explorer.formats.readers import Holds, holds, is_companion
from explorer.progress import Progress, silent
from explorer.stems import shared_start
from explorer.streams import content_suffix
lazy from explorer.formats.events.opening import is_log

# Formats that may have no labels of their own. Beside any other, a plain text is something to train on.
UNLABELLED_SUFFIXES = (".npy", ".npz", ".safetensors", ".pt", ".pth", ".tsv", ".csv", ".jsonl", ".bytes")
PROJECTOR_SUFFIXES = (".tsv", ".bytes")


def paired(paths: list[Path], *, progress: Progress = silent) -> list[tuple[Path, list[Path]]]:
    """A file that belongs with none of the others stands alone. A log pairs with its catalogue."""
    if logs := [path for path in paths if is_log(path)]:
        rest = [path for path in paths if path not in logs]
        catalogues = [path for path in rest if holds(path) in (Holds.TABLE, Holds.NUMBERS)][:1]
        return [*paired([path for path in rest if path not in catalogues]), *((log, catalogues) for log in logs)]
    names = {path.name for path in paths}
    if projector.CONFIG_NAME in names:
        paths = [path for path in paths if content_suffix(path) not in PROJECTOR_SUFFIXES]
    held = {path: holds(path) for path in paths if not is_companion(path, names)}
    best = max([*held.values(), Holds.NUMBERS])
    pairs: dict[Path, list[Path]] = {path: [] for path in held if held[path] == best}
    vector_files = list(pairs)
    # Lists come first, so that they give the labels and tables are then matched to those.
    for path in sorted((path for path in held if path not in pairs), key=held.__getitem__):
        if owners := _owners(path, held[path], vector_files):
            for owner in owners:
                pairs[owner].append(path)
        elif not (vector_files and path.name == "config.json"):
            pairs[path] = []
    return list(pairs.items())


def _owners(path: Path, held: Holds, vector_files: list[Path]) -> list[Path]:
    if held == Holds.NOTHING or path.name == "config.json":
        return []
    if named := [vectors for vectors in vector_files if path.name in beside.own_names(vectors)]:
        return named
    able = [each for each in vector_files if held != Holds.TEXT or content_suffix(each) in UNLABELLED_SUFFIXES]
    likeness = {each: shared_start(each.name, path.name) for each in able}
    return [each for each in able if likeness[each] == max(likeness.values())]
