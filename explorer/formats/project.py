"""The project file: a zip of JSON, .npy and Arrow members that holds a space and its study. It has no pickle."""

import json
import struct
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from explorer.arrays import Array, frozen
from explorer.columns import column_text
from explorer.errors import InputError
from explorer.formats import npy, stored_model
from explorer.formats.atomic import replacing
from explorer.formats.reading import Contents, Reading, expecting
from explorer.formats.tables import arrow_files, json_file
from explorer.progress import Progress
from explorer.sequences import Sequences
from explorer.space import Space
from explorer.streams import open_source
from explorer.study import Layout, Study

FORMAT, VERSION = "embedding-explorer-project", 1
SUFFIX = ".explorer"
MANIFEST, VECTORS, LABELS, METADATA = "project.json", "vectors.npy", "labels.arrow", "metadata.arrow"
LOG = "log.arrow"
# The vectors start on such a boundary, so that they can be mapped. The padding is the field that zipalign uses.
ALIGNMENT, PADDING_FIELD = 64, 0xD935
LOCAL_HEADER_BYTES, ZIP64_FIELD_BYTES = 30, 20


def recognises(archive: zipfile.ZipFile) -> bool:
    """Later versions may change anything but the start of the manifest."""
    if MANIFEST not in archive.namelist():
        return False
    with open_source(zipfile.Path(archive, MANIFEST)) as source:
        return FORMAT.encode() in source.head


def read(archive: zipfile.ZipFile, reading: Reading) -> Contents:
    root = zipfile.Path(archive)
    with open_source(root / MANIFEST) as source:
        manifest = json_file.read_document(source, reading)
    with expecting("manifest"):
        if manifest["version"] > VERSION:
            raise InputError(
                f"it is a project of format version {manifest['version']}, and this release reads up to {VERSION}. "
                "Update Embedding Explorer."
            )
    with open_source(root / VECTORS) as source:
        contents = npy.read(source, reading)
    count, total = len(contents.vectors), contents.rows_in_file or 0
    with expecting("content"):
        if manifest["labels"]:
            contents.labels = _table(root / LABELS, total).column(0).combine_chunks()[:count]
        if manifest["metadata"]:
            contents.metadata = _table(root / METADATA, total).slice(0, count)
        layouts = {
            str(entry["name"]): Layout(_points(_array(root / entry["file"]), total), dict(entry["settings"]))
            for entry in manifest["layouts"]
        }
        selections = {
            str(entry["name"]): _rows(_array(root / entry["file"]), total) for entry in manifest["selections"]
        }
        model = None
        if (entry := manifest.get("model")) and not contents.is_partial:
            model = stored_model.read(entry, contents.vectors, lambda name: _array(root / name))
        log = _log(root / LOG, manifest["log"], total) if manifest.get("log") else None
        study = Study(tuple(map(dict, manifest["provenance"])), layouts, selections, dict(manifest["view"]), model, log)
        reading.notes += map(str, manifest["notes"])
    contents.format, contents.study = (
        "explorer-project",
        study.of_rows(np.arange(count)) if contents.is_partial else study,
    )
    return contents


def _table(place: zipfile.Path, rows: int) -> pa.Table:
    with open_source(place) as source:
        batches = [batch for batch, _ in arrow_files.arrow_batches(pa.BufferReader(source.stream.read()))]
        table = pa.Table.from_batches(batches)
        table.validate(full=True)
    if len(table) != rows:
        raise ValueError
    return table


def _log(place: zipfile.Path, entry: Any, rows: int) -> Sequences:
    table = _table(place, entry["sequences"])
    lists = table["rows"].cast(pa.large_list(pa.int32())).combine_chunks()
    items, starts = _rows(lists.values.to_numpy(), rows), lists.offsets.to_numpy()
    if (starts[0], starts[-1]) != (0, len(items)):
        raise ValueError
    return Sequences(items, starts, column_text(table["owner"]), bool(entry["ordered"]))


def _array(place: zipfile.Path) -> Array:
    with open_source(place) as source:
        return npy.read_numbers(source, Reading())


def _points(points: Array, rows: int) -> Array:
    if points.shape != (rows, 2) or not np.isfinite(points).all():
        raise ValueError
    return frozen(points.astype(np.float32, order="C"))


def _rows(chosen: Array, rows: int) -> Array:
    if chosen.ndim != 1 or chosen.dtype.kind != "i" or not ((chosen >= 0) & (chosen < rows)).all():
        raise ValueError
    return frozen(chosen)


def write(space: Space, path: Path, progress: Progress) -> list[str]:
    study = space.study
    layouts: list[dict[str, Any]] = [
        {"name": name, "file": f"layouts/{index}.npy", "settings": dict(layout.settings)}
        for index, (name, layout) in enumerate(study.layouts.items())
    ]
    selections = [{"name": name, "file": f"selections/{index}.npy"} for index, name in enumerate(study.selections)]
    model, model_arrays = stored_model.described(study.model) if study.model else (None, {})
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "labels": not space.is_numbered,
        "metadata": bool(space.metadata.num_columns),
        "layouts": layouts,
        "selections": selections,
        "view": dict(study.view),
        "provenance": list(map(dict, study.provenance)),
        "notes": space.source_notes,
        "model": model,
        "log": {"sequences": len(study.log), "ordered": study.log.is_ordered} if study.log else None,
    }
    arrays = [np.asarray(layout.points, np.float32) for layout in study.layouts.values()]
    arrays += [np.asarray(rows, np.int64) for rows in study.selections.values()]
    with replacing(path) as (file,), zipfile.ZipFile(file, "w") as archive:
        with _member(archive, MANIFEST) as stream:
            stream.write(json.dumps(manifest, indent=1, default=_plain).encode())
        with _member(archive, VECTORS) as stream:
            npy.write_vectors(stream, space, path, progress)
        if manifest["labels"]:
            _write_table(archive, LABELS, pa.table({"label": space.labels.arrow}))
        if manifest["metadata"]:
            _write_table(archive, METADATA, space.metadata.unify_dictionaries())
        if study.log:
            _write_table(archive, LOG, pa.table({"owner": study.log.owners, "rows": study.log.lists}))
        named = dict(zip((entry["file"] for entry in [*layouts, *selections]), arrays, strict=True))
        for name, array in (named | model_arrays).items():
            with _member(archive, name) as stream:
                np.lib.format.write_array(stream, array, allow_pickle=False)
    return []


def _plain(value: Any) -> Any:
    """A setting that was given as a numpy number or a path."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def _write_table(archive: zipfile.ZipFile, name: str, table: pa.Table) -> None:
    with _member(archive, name) as stream, pa.ipc.new_file(stream, table.schema) as writer:
        writer.write_table(table)


@contextmanager
def _member(archive: zipfile.ZipFile, name: str) -> Iterator[IO[bytes]]:
    member = zipfile.ZipInfo(name)
    member.external_attr = 0o644 << 16
    padding = -(archive.start_dir + LOCAL_HEADER_BYTES + len(name) + ZIP64_FIELD_BYTES + 6) % ALIGNMENT
    member.extra = struct.pack("<HHH", PADDING_FIELD, 2 + padding, ALIGNMENT) + bytes(padding)
    with archive.open(member, "w", force_zip64=True) as stream:
        yield stream
