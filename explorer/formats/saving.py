"""Writes a Space in the format of a suffix."""

import warnings
from collections.abc import Callable
from pathlib import Path

from explorer.errors import InputError, visible
from explorer.formats import npy, project, projector, word2vec_binary, word2vec_text
from explorer.formats.atomic import require_destination
from explorer.formats.tables import arrow_files, csv_file
from explorer.progress import Progress, silent
from explorer.space import Space
from explorer.streams import PathLike, content_name, content_suffix

# Each returns what had to change to fit its format.
Writer = Callable[[Space, Path, Progress], list[str]]
WRITERS: dict[str, Writer] = {
    project.SUFFIX: project.write,
    ".bin": word2vec_binary.write,
    ".txt": word2vec_text.write,
    ".vec": word2vec_text.write,
    ".npy": npy.write,
    ".parquet": arrow_files.write_parquet,
    ".csv": csv_file.write,
    ".tsv": projector.write,
}


def save(space: Space, path: PathLike) -> None:
    """Writes a space in the format of the suffix, and warns of anything that the format could not hold."""
    for change in write(space, path):
        warnings.warn(change, stacklevel=2)


def write(space: Space, path: PathLike, *, progress: Progress = silent) -> list[str]:
    """`save`, returning what had to change to fit the format."""
    path = Path(path).expanduser()
    changes = writer_for(path)(space, path, progress)
    if space.study.selections and not is_project(path):
        changes.append(f"This format holds no named selections. Save as {project.SUFFIX} to keep them.")
    if space.study.log and not is_project(path):
        changes.append(f"This format holds no log. Save as {project.SUFFIX} to keep its users and what follows what.")
    if space.study.embedder and content_suffix(path) not in (project.SUFFIX, ".parquet"):
        changes.append(f"This format does not record the model. Save as {project.SUFFIX} or .parquet to keep it.")
    return changes


def is_project(path: Path) -> bool:
    return content_suffix(path) == project.SUFFIX


def writer_for(path: Path) -> Writer:
    """Also refuses a path that cannot be written, so call it before long work whose result goes there."""
    require_destination(path)
    suffix = content_suffix(path)
    if suffix not in WRITERS:
        raise InputError(f"Cannot tell the format from {visible(path.name)}. End the name with {', '.join(WRITERS)}.")
    if suffix in (project.SUFFIX, ".parquet") and content_name(path) != path.name:
        raise InputError(f"Cannot write {visible(path.name)}: {suffix} files are not packed. End the name there.")
    return WRITERS[suffix]
