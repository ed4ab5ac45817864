"""One vector for each occurrence of a word, from every layer of a BERT-style model."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
lazy from transformers import AutoModel, AutoTokenizer

from explorer.analysis.senses import senses
from explorer.arrays import Array, Floats, frozen
from explorer.encoders import hub
from explorer.errors import InputError, counted, quoted, require_number
from explorer.formats.occurrences import Occurrence, find_occurrences
from explorer.formats.options import ReadOptions
from explorer.formats.reading import Reading
from explorer.progress import Progress, Status, silent
from explorer.space import Space
from explorer.study import CONTEXTS, DEFAULT_MODELS, Study
lazy from explorer.encoders import engine

USUAL_COUNT, MOST_COUNT = 400, 5000
STATIC = "static vector"


def in_context(
    word: str,
    source: str | os.PathLike[str] | Iterable[str],
    model: str | os.PathLike[str] | None = None,
    *,
    layer: int | None = None,
    **options: Any,
) -> Space:
    """The occurrences in a list of sentences, or in a text. The keywords are those of `context_layers`."""
    layers = context_layers(word, source, model, **options)
    require_number("layer", layer or 0, 0, len(layers) - 1, whole=True)
    return layers[usual_layer(len(layers)) if layer is None else layer]


def usual_layer(count: int) -> int:
    """The last layers serve the model's training task, so senses are clearest a little before them."""
    return round(0.8 * (count - 1))


def context_layers(
    word: str,
    source: str | os.PathLike[str] | Iterable[str],
    model: str | os.PathLike[str] | None = None,
    *,
    most: int = USUAL_COUNT,
    text: str | None = None,
    encoding: str | None = None,
    download: bool = True,
    progress: Progress = silent,
) -> list[Space]:
    """A space for each layer, from the input's. The first row is the mean of the rest: one vector for all senses."""
    require_number("most", most, 2, MOST_COUNT, whole=True)
    name = os.fspath(model or DEFAULT_MODELS[CONTEXTS])
    folder = hub.folder_of(name, download, progress)
    found, total = find_occurrences(word, source, most, Reading(ReadOptions(encoding=encoding), progress), text)
    layers = _vectors(found, folder, progress)
    progress(Status("Grouping the senses"))
    contexts = pa.array([re.sub(rf"(?i)\b{re.escape(each.word)}\b", "", each.sentence) for each in found])
    metadata = {
        "sense": [STATIC, *senses(layers[usual_layer(len(layers))], contexts)],
        "sentence": ["", *(each.sentence for each in found)],
    }
    labels = [f"{word.strip()}: {STATIC}", *(each.excerpt for each in found)]
    notes = [f"{quoted(word)} occurs {total:,} times. These are {counted(most, 'occurrence')} at random."] * (
        total > most
    )
    study = Study().after("contexts", word=word, model=hub.recorded_name(name))
    return [
        Space(
            frozen(np.vstack([vectors.mean(axis=0), vectors])),
            labels,
            metadata,
            notes=notes,
            study=study.after("layer", layer=number),
        )
        for number, vectors in enumerate(layers)
    ]


def _vectors(found: list[Occurrence], folder: Path, progress: Progress) -> Floats:
    """Layers x occurrences x dimensions. A word of several tokens has their mean."""
    progress(Status("Loading the model"))
    with hub.loading(folder, "for words in context"):
        tokenizer = AutoTokenizer.from_pretrained(folder, **hub.LOCAL)
        model = engine.readied(AutoModel.from_pretrained(folder, **hub.LOCAL))
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        lengths = np.array([len(ids) for ids in tokenizer([each.sentence for each in found])["input_ids"]])
    if model.config.is_encoder_decoder:
        model = model.get_encoder()

    def prepared(rows: Array) -> tuple[Array, Array, dict[str, Any]]:
        options = {"padding": True, "padding_side": "right", "truncation": True, "return_tensors": "pt"}
        inputs = tokenizer([found[row].sentence for row in rows], return_offsets_mapping=True, **options)
        starts, ends = inputs.pop("offset_mapping").numpy().transpose(2, 0, 1)
        word_starts, word_ends = np.array([found[row].span for row in rows]).T[..., np.newaxis]
        inside = (starts < word_ends) & (ends > word_starts)
        if not inside.any(axis=1).all():
            raise InputError("This model's tokeniser drops the word, or reads too little to reach it. Choose another.")
        return rows, (inside / inside.sum(axis=1, keepdims=True)).astype(np.float32), engine.on_device(inputs)

    def infer(batch: tuple[Array, Array, dict[str, Any]]) -> tuple[Array, Floats]:
        rows, shares, inputs = batch
        states = model(**inputs, output_hidden_states=True).hidden_states
        return rows, np.array([np.einsum("st,std->sd", shares, state.cpu().numpy()) for state in states])

    done = []
    for result in engine.run_batches(infer, map(prepared, engine.batches_by_length(lengths))):
        done.append(result)
        progress(Status("Reading the sentences", sum(len(rows) for rows, _ in done) / len(found)))
    order = np.argsort(np.concatenate([rows for rows, _ in done]))
    return np.concatenate([values for _, values in done], axis=1)[:, order]
