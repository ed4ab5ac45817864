"""What gensim's `save` writes: a pickle, with any large arrays in files beside it."""

import re
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from explorer.arrays import Array
from explorer.errors import InputError, counted, visible
from explorer.formats import inert_pickle, npy
from explorer.formats.archive import open_archive
from explorer.formats.inert_pickle import attributes
from explorer.formats.reading import Contents, Reading, expecting, first_of
from explorer.labels import Labels
from explorer.streams import Place, Source, content_name, folder_of, open_source

VECTOR_NAMES = ("vectors", "syn0", "vectors_docs", "doctag_syn0")
NO_VECTORS = (
    "it is a Python pickle, which is never run, and holds no gensim vectors. "
    "Load it in Python, and save its vectors with numpy.save."
)


@dataclass(frozen=True)
class _Holder:
    """A pickled object that may hold vectors."""

    fields: dict[str, Any]
    model: Place
    # Its way down from the saved object, as it stands in the names of the array files.
    route: str

    def has(self, name: str) -> bool:
        return self.fields.get(name) is not None or any(
            listed in (name, name.encode()) for listed in self.fields.get("__numpys", ())
        )

    def array(self, name: str, reading: Reading) -> Array:
        if self.fields.get(name) is not None:
            with expecting("array"):
                array = inert_pickle.as_array(self.fields[name])
            if array.ndim != 2:
                raise InputError(NO_VECTORS)
            return array
        stems = [f"{model}{self.route}.{name}" for model in (self.model.name, content_name(self.model))]
        places = [folder_of(self.model) / (stem + ending) for stem in stems for ending in (".npy", ".npz")]
        place = next((place for place in places if place.is_file()), None)
        if place is None:
            raise InputError(
                f"its vectors are in {visible(stems[0])}.npy or .npz, which is missing. Put that beside it."
            )
        whole = reading.with_options(first_rows=None)
        with open_source(place) as source:
            if npy.recognises(source):
                return npy.read(source, whole).vectors
            with open_archive(source) as root, open_source(root / "val.npy") as inner:
                return npy.read(inner, whole).vectors

    def labels(self, rows: int) -> pa.Array:
        if "offset2doctag" in self.fields:
            # Documents tagged with whole numbers come first.
            numbers = Labels(range(min(self.fields.get("max_rawint", -1) + 1, rows))).arrow
            return pa.concat_arrays([numbers, inert_pickle.as_labels(self.fields["offset2doctag"])])
        return inert_pickle.as_labels(self.fields.get("index_to_key", self.fields.get("index2word")))

    @property
    def has_rows(self) -> bool:
        named = any(self.fields.get(name) for name in ("index_to_key", "index2word", "offset2doctag"))
        has_labels = named or self.fields.get("max_rawint", -1) >= 0
        return has_labels and any(map(self.has, (*VECTOR_NAMES, "vectors_vocab")))


def recognises(source: Source) -> bool:
    return bool(re.match(rb"\x80[\x02-\x05]", source.head))


def read(source: Source, reading: Reading) -> Contents:
    saved = attributes(inert_pickle.load(source, reading))
    holders: dict[str, _Holder] = {}
    with expecting("model"):
        for kind, name in (("words", "wv"), ("words", ""), ("documents", "dv"), ("documents", "docvecs")):
            holder = _Holder(attributes(saved.get(name)) if name else saved, source.place, name and f".{name}")
            if holder.has_rows:
                holders.setdefault(kind, holder)
    if not holders:
        raise InputError(NO_VECTORS)
    holder = holders[reading.choose("tensor", "kinds of vector", dict.fromkeys(holders, ""), next(iter(holders)))]
    if len(holders) > 1 and reading.options.tensor is None:
        reading.mention_alternative("tensor", "These are its words; it has vectors for “documents” too.")

    stored = next(filter(holder.has, VECTOR_NAMES), None)
    vectors = holder.array(stored or "vectors_vocab", reading)
    with expecting("vocabulary"):
        labels = holder.labels(len(vectors))
    # KeyedVectors can be made with spare rows.
    if len(labels) > len(vectors) or vectors[len(labels) :].any():
        raise InputError(
            f"it has {counted(len(labels), 'label')} for {counted(len(vectors), 'vector')}. Save it again."
        )
    contents = first_of("gensim-pickle", vectors[: len(labels)], reading)
    contents.labels = labels[: len(contents.vectors)]
    if not stored:
        contents.vectors = _with_subwords(holder, contents.vectors, contents.labels, reading)
    return contents


def _with_subwords(holder: _Holder, own: Array, labels: pa.Array, reading: Reading) -> Array:
    from explorer.formats.subwords import word_vectors

    lengths = holder.fields.get("min_n"), holder.fields.get("max_n")
    if not holder.fields.get("compatible_hash") or not holder.has("vectors_ngrams"):
        raise InputError("it is a FastText model from before gensim 3.7. Load it there and call save_word2vec_format.")
    buckets = holder.array("vectors_ngrams", reading)
    return word_vectors(labels, own, buckets, *lengths, whole_words=(), progress=reading.progress)
