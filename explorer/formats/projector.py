"""TensorBoard's Projector: a config that names each embedding's tensor file and metadata file."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.columns import distinct_names
from explorer.errors import InputError, quoted
from explorer.formats import word2vec_text
from explorer.formats.atomic import replacing
from explorer.formats.reading import Contents, Reading, expecting, read_matrix, shape_text
from explorer.formats.spreadsheet import spreadsheet_safe
from explorer.formats.tables import json_file
from explorer.formats.tables.writing import cell_texts, described_rows
from explorer.formats.writing import (
    digits,
    joined,
    labels_without,
    overflow,
    require_own_label_file,
    side_by_side,
    write_lines,
)
from explorer.progress import Progress
from explorer.space import Space
from explorer.streams import HEAD_BYTES, Place, Source, content_name, folder_of, open_source

CONFIG_NAME = "projector_config.pbtxt"
TEXT_CONFIG = re.compile(rb'(?:\s|#.*|model_checkpoint_(?:path|dir)\s*:\s*".*")*+embeddings\s*:?\s*\{')
JSON_CONFIG = re.compile(rb'\s*\{.{0,2000}?"embeddings"\s*:\s*\[\s*\{.{0,2000}?"tensor(?:Name|Path|Shape)"', re.DOTALL)
BREAKS = "[\t\r\n]"
CHECKPOINT = (
    "its vectors are in a TensorFlow checkpoint. Read them with tf.train.load_variable, save them with numpy.save, "
    "and open that with the metadata file."
)


class Embedding(NamedTuple):
    name: str
    tensor_path: str
    metadata_path: str
    shape: list[int]


def recognises(source: Source) -> bool:
    return bool(TEXT_CONFIG.match(source.head) or JSON_CONFIG.match(source.head)) or source.suffix == ".bytes"


def read(source: Source, reading: Reading) -> Contents:
    config, embeddings = (
        _beside_bytes(source.place, reading)
        if source.suffix == ".bytes"
        else (source.place, _embeddings(source, reading))
    )
    by_name = dict(zip(distinct_names(each.name or each.tensor_path for each in embeddings), embeddings, strict=True))
    chosen = by_name[
        reading.choose("tensor", "embeddings", {name: shape_text(each.shape) for name, each in by_name.items()})
    ]
    if not chosen.tensor_path:
        raise InputError(CHECKPOINT)
    place = _find(config, chosen.tensor_path)
    if place is None:
        raise InputError(
            f"{quoted(chosen.tensor_path)} is not in its folder, and nothing is fetched. Put that file there."
        )
    with open_source(place) as tensor:
        if tensor.suffix == ".tsv" or word2vec_text.resembles(tensor):
            contents = word2vec_text.read(tensor, reading, unlabelled=True)
        elif len(chosen.shape) != 2:
            raise InputError("it is raw floats, and its config gives no shape for them. Add tensor_shape there.")
        else:
            contents = read_matrix("", tensor, reading, np.dtype("<f4"), *chosen.shape)
            if not contents.is_partial and isinstance(place, Path) and tensor.stream.read(1):
                raise InputError(f"it is longer than the {shape_text(chosen.shape)} floats that its config says.")
    contents.format = "projector"
    if chosen.metadata_path:
        contents.label_file = _find(config, chosen.metadata_path)
        if contents.label_file is None:
            reading.notes.append(f"Its metadata, {quoted(chosen.metadata_path)}, is not in its folder.")
    return contents


def _embeddings(source: Source, reading: Reading) -> list[Embedding]:
    if len(source.head) == HEAD_BYTES:
        raise InputError("it is over the limit of 1 MB for a Projector config.")
    with expecting("Projector config"):
        if JSON_CONFIG.match(source.head):
            entries = json_file.read_document(source, reading)["embeddings"]
            return list(map(_json_entry, entries))
        return list(map(_text_entry, re.split(r"\bembeddings\s*:?\s*\{", source.head.decode("latin-1"))[1:]))


def _json_entry(entry: dict[str, Any]) -> Embedding:
    name, tensor, metadata = (str(entry.get(key, "")) for key in ("tensorName", "tensorPath", "metadataPath"))
    return Embedding(name, tensor, metadata, list(map(int, entry.get("tensorShape", ()))))


def _text_entry(text: str) -> Embedding:
    def field(name: str) -> str:
        found = re.search(rf'{name}\s*:\s*"((?:[^"\\]|\\.)*+)"', text)
        raw = re.sub(r"\\([0-3][0-7]{2}|.)", unescaped, found[1]) if found else ""
        return raw.encode("latin-1").decode(errors="replace")

    def unescaped(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 8)) if len(escape[1]) == 3 else escape[1]

    sides = re.findall(r"\d+", " ".join(re.findall(r"tensor_shape\s*:\s*([\[\d,\s]+)", text)))
    return Embedding(field("tensor_name"), field("tensor_path"), field("metadata_path"), list(map(int, sides)))


def _beside_bytes(place: Place, reading: Reading) -> tuple[Place, list[Embedding]]:
    for config in sorted((each for each in folder_of(place).iterdir() if each.suffix in (".pbtxt", ".json")), key=str):
        with open_source(config) as source:
            embeddings = _embeddings(source, reading) if recognises(source) else []
        if own := [each for each in embeddings if each.tensor_path.endswith(content_name(place))]:
            return config, own
    raise InputError(f"it is raw floats with no shape. Put its {CONFIG_NAME} or JSON config beside it.")


def _find(config: Place, named: str) -> Place | None:
    """Looks for the path's longest tail in the config's folder and the one above. A config can reach nothing else."""
    parts = [part for part in re.split(r"[/\\]", named) if part.strip(".") and not re.search(r"[:\0]", part)][-12:]
    folders = folder_of(config), folder_of(folder_of(config))
    tails = ("/".join(parts[start:]) for start in range(len(parts)))
    return next((folder / tail for tail in tails for folder in folders if (folder / tail).is_file()), None)


def write(space: Space, path: Path, progress: Progress) -> list[str]:
    """The vectors alone, with NAME.metadata.tsv beside them. That has a header only if it has several columns."""
    labels, changes = labels_without(
        space,
        rf"{BREAKS}|^\s*$|^\x{{feff}}| $",
        "the Projector's labels cannot be blank, or hold tabs, line breaks or a last space",
    )
    table, renamed = described_rows(space, [])
    columns = [cell_texts(column) for column in [pa.chunked_array([labels]), *table.columns[1:]]]
    if len(columns) > 1:
        headings = spreadsheet_safe(pa.array(table.column_names, pa.large_string()))
        columns = [pa.concat_arrays([headings[index : index + 1], column]) for index, column in enumerate(columns)]
    if any(pc.any(pc.match_substring_regex(column, BREAKS)).as_py() for column in columns):
        changes.append("Tabs and line breaks in the metadata became spaces.")
    lines = joined(side_by_side([pc.replace_substring_regex(column, BREAKS, " ") for column in columns], "\t"), "\n")
    label_path = path.with_name(f"{Path(content_name(path)).stem}.metadata.tsv")
    require_own_label_file(label_path, path, lines)

    def encode(rows: slice) -> pa.Array:
        # With a point in it, the first column cannot be taken for ids.
        return pc.replace_substring_regex(digits(space.working[rows], "\t"), r"^(-?\d+)(\t|$)", r"\1.0\2")

    with replacing(path, label_path) as (vector_stream, label_stream):
        write_lines(vector_stream, space, path, progress, encode)
        label_stream.write(lines)
    return changes + renamed + overflow(space)
