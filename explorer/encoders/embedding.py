"""Makes a space from texts or photos, and a vector from a query for such a space."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.arrays import Array, Floats, frozen
from explorer.encoders import hub
from explorer.encoders.cache import VectorCache, key_of
from explorer.encoders.remembering import embedded
from explorer.errors import InputError, counted, quoted, visible
from explorer.formats.documents import Documents, given_documents, read_documents
from explorer.formats.options import ReadOptions
from explorer.formats.photos import is_photo_folder, photo_metadata, photos_in
from explorer.formats.reading import Reading
from explorer.progress import Progress, Status, silent
from explorer.space import Space
from explorer.study import DEFAULT_MODELS, PHOTOS, TEXTS, Embedder, Study
lazy from explorer.encoders.sentences import sentence_encoder
lazy from explorer.encoders.vision import photo_encoder

# Query and document prefixes that these families need, but give only in their model cards.
KNOWN_PREFIXES = {
    r"(multilingual-)?e5-(small|base|large)(-v2)?": ("query: ", "passage: "),
    r"bge-(small|base|large)-en(-v1\.5)?": ("Represent this sentence for searching relevant passages: ", ""),
}
MOST_LISTED = 20


def embed(
    source: str | os.PathLike[str] | Iterable[str],
    model: str | os.PathLike[str] | None = None,
    *,
    text: str | None = None,
    encoding: str | None = None,
    download: bool = True,
    progress: Progress = silent,
) -> Space:
    """A space from a list of texts, a file of them, or a folder of photos. `text` names a table's column."""
    name = None if model is None else os.fspath(model)
    if not isinstance(source, str | os.PathLike):
        return _text_space(given_documents(source), name, {}, download, progress)
    path = Path(source).expanduser()
    if text is None and is_photo_folder(path):
        return _photo_space(path.resolve(), name, download, progress)
    documents = read_documents(path, Reading(ReadOptions(encoding=encoding), progress), text)
    return _text_space(documents, name, {"file": path.name}, download, progress)


def embedder_for(model: str, dims: int, *, download: bool, progress: Progress = silent) -> Embedder:
    """For vectors that were made elsewhere, by a model that the user names."""
    folder = hub.folder_of(model, download, progress)
    kind = PHOTOS if (folder / "preprocessor_config.json").exists() else TEXTS
    encoder = _encoder(folder, kind, progress)
    embedder = Embedder(hub.recorded_name(model), kind, _prefixes(model, encoder)[0] if kind == TEXTS else "")
    if kind == TEXTS:
        require_dims(model, encoder.vectors(["a trial"]).shape[1], dims)
    return embedder


def require_dims(model: str, given: int, dims: int) -> None:
    if given != dims:
        raise InputError(f"{quoted(model)} gives {given:,} dimensions and this space has {dims:,}. Name its own model.")


def query_vectors(
    embedder: Embedder, queries: Sequence[str] | Path, *, download: bool = False, progress: Progress = silent
) -> Floats:
    """For some texts, or for one photo."""
    encoder = _encoder(hub.folder_of(embedder.model, download, progress), embedder.kind, progress)
    if not isinstance(queries, Path):
        return encoder.vectors([text.encode(errors="replace").decode() for text in queries], embedder.query_prefix)
    if embedder.kind != PHOTOS:
        raise InputError("This space was made from texts, so a photo has no place in it.")
    problems: dict[Path, str] = {}
    found = list(encoder.batches([queries], problems))
    if problems:
        raise InputError(f"Cannot read {visible(queries.name)}: {problems[queries]}.")
    return found[0][1]


def _encoder(folder: Path, kind: str, progress: Progress) -> Any:
    progress(Status("Loading the model"))
    return (photo_encoder if kind == PHOTOS else sentence_encoder)(folder, hub.fingerprint(folder))


def _prefixes(model: str, encoder: Any) -> tuple[str, str]:
    own = encoder.prefix("query"), encoder.prefix("document", "passage", "corpus")
    known = (prefixes for family, prefixes in KNOWN_PREFIXES.items() if re.fullmatch(family, Path(model).name))
    return own if any(own) else next(known, own)


def _text_space(
    documents: Documents, model: str | None, facts: dict[str, str], download: bool, progress: Progress
) -> Space:
    model = model or DEFAULT_MODELS[TEXTS]
    folder = hub.folder_of(model, download, progress)
    encoder, texts = _encoder(folder, TEXTS, progress), documents.texts.to_pylist()
    query_prefix, prefix = _prefixes(model, encoder)

    def encode(rows: Array) -> Iterator[tuple[Array, Floats]]:
        return ((rows[some], values) for some, values in encoder.batches([texts[row] for row in rows], prefix))

    cache = VectorCache(hub.fingerprint(folder) + prefix)
    vectors = embedded([key_of(text.encode()) for text in texts], encode, cache, "text", progress)
    notes = list(documents.notes)
    if too_long := encoder.count_too_long(texts, prefix):
        notes.append(
            f"{counted(too_long, 'text')} of {len(texts):,} ran past the {encoder.longest:,} tokens that the model "
            "reads, and only the start of each counts."
        )
    study = Study().after("embed", **facts, **Embedder(hub.recorded_name(model), TEXTS, query_prefix).facts)
    return Space(frozen(vectors), documents.texts, documents.metadata, notes=notes, study=study)


def _photo_space(root: Path, model: str | None, download: bool, progress: Progress) -> Space:
    model = model or DEFAULT_MODELS[PHOTOS]
    found, folder = photos_in(root), hub.folder_of(model, download, progress)
    problems: dict[Path, str] = {}
    keys = {}
    for at, path in enumerate(found):
        progress(Status("Reading the photos", at / len(found)))
        try:
            with path.open("rb") as file:
                keys[path] = hashlib.file_digest(file, "sha256").digest()
        except OSError as error:
            problems[path] = str(error.strerror).lower()
    encoder, paths = _encoder(folder, PHOTOS, progress), list(keys)

    def encode(rows: Array) -> Iterator[tuple[Array, Floats]]:
        return ((rows[some], values) for some, values in encoder.batches([paths[row] for row in rows], problems))

    vectors = embedded(list(keys.values()), encode, VectorCache(hub.fingerprint(folder)), "photo", progress)
    is_read = np.isfinite(vectors[:, :1]).any(axis=1)
    read = {path: path.relative_to(root).as_posix() for path, fine in zip(paths, is_read, strict=True) if fine}
    skipped = [
        f"{visible(path.relative_to(root).as_posix())} ({problems.get(path, 'a copy of another of these')})"
        for path in found
        if path not in read
    ]
    listed = ", ".join(skipped[:MOST_LISTED]) + f" and {len(skipped) - MOST_LISTED:,} more" * (
        len(skipped) > MOST_LISTED
    )
    if not read:
        raise InputError(f"None of the photos in {visible(root.name)} can be read: {listed}.")
    notes = [f"Skipped {counted(len(skipped), 'file')} that cannot be read: {listed}."] if skipped else []
    study = Study().after("embed", **Embedder(hub.recorded_name(model), PHOTOS, folder=str(root)).facts)
    labels = pa.array([name.encode(errors="replace").decode() for name in read.values()])
    return Space(frozen(vectors[is_read]), labels, photo_metadata(labels.to_pylist()), notes=notes, study=study)
