"""What the window has a worker do for its Embed page."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from explorer.encoders.contexts import context_layers, usual_layer
from explorer.errors import counted, shortened
from explorer.formats.documents import read_documents
from explorer.formats.options import Choice, ReadOptions
from explorer.formats.photos import is_photo_folder, photos_in
from explorer.formats.reading import Reading
from explorer.progress import Progress
from explorer.scene import Scene, layer_scenes

PREVIEWED = 40


class Preview(NamedTuple):
    are_photos: bool
    summary: str
    lines: list[str]
    choices: dict[str, Choice]


def preview(path: Path, text: str | None, encoding: str | None, *, progress: Progress) -> Preview:
    if is_photo_folder(path):
        photos = photos_in(path)
        names = [photo.relative_to(path).as_posix() for photo in photos[:: len(photos) // PREVIEWED + 1]]
        return Preview(
            True,
            f"{counted(len(photos), 'photo')} in {counted(len({each.parent for each in photos}), 'folder')}",
            names,
            {},
        )
    reading = Reading(ReadOptions(encoding=encoding), progress)
    texts, metadata, _ = read_documents(path, reading, text)
    others = f", with {shortened(', '.join(metadata.column_names), 80)} as metadata" if metadata.num_columns else ""
    lines = [shortened(each, 300) for each in texts[:PREVIEWED].to_pylist()]
    return Preview(False, counted(len(texts), "text") + others, lines, {each.option: each for each in reading.choices})


def context_scene(*arguments: Any, progress: Progress, **options: Any) -> Scene:
    """The usual layer's scene, which holds those of every layer."""
    scenes = layer_scenes(context_layers(*arguments, progress=progress, **options))
    return replace(scenes[usual_layer(len(scenes))], layers=tuple(scenes))
