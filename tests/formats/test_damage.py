import gzip
import pickle

import numpy as np
import pytest
import safetensors.numpy
import torch
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer
from tests.formats.examples import ARRAY, WORDS, bare, binary, npy, npz, text, written, zipped
from tests.formats.test_project import VERSION_1
from tests.formats.test_tables import TABLES


def sound_files():
    model = FastText([WORDS], vector_size=3, min_count=1, bucket=5, workers=1)
    model.wv.lifecycle_events = []
    tables = "wide", "numpy cell", "json records", "json columns", "pandas json", "jsonl", "parquet list", "arrow file"
    config = 'embeddings { tensor_path: "t.tsv" metadata_path: "m.tsv" }'
    files = {kind: TABLES[kind] for kind in tables} | {
        "text": "4 3\n" + text(),
        "gzip": gzip.compress(text().encode(), mtime=0),
        "utf-16": text().encode("utf-16"),
        "binary": binary(),
        "npy": npy(ARRAY),
        "npz": npz(words=np.array(WORDS, object), vectors=ARRAY),
        "safetensors": safetensors.numpy.save({"w": ARRAY}),
        "torch": written(lambda file: torch.save({"w": torch.tensor(ARRAY)}, file)),
        "fastText": written(lambda file: save_facebook_model(model, file)),
        "gensim": pickle.dumps(model.wv),
        "projector": zipped({"projector_config.pbtxt": config, "t.tsv": bare(), "m.tsv": "\n".join(WORDS)}),
        "project": VERSION_1.read_bytes(),
    }
    return {kind: content.encode() if isinstance(content, str) else content for kind, content in files.items()}


SOUND = sound_files()


@pytest.mark.parametrize("kind", SOUND)
@settings(max_examples=60)
@given(data=st.data())
def test_a_cut_or_mutated_file_opens_or_is_refused(load, kind, data):
    content = SOUND[kind]
    start, insert = data.draw(st.integers(0, len(content))), data.draw(st.binary(max_size=4))
    removed = data.draw(st.sampled_from([len(insert), len(insert), 0, 9, len(content)]))
    try:
        space = load(content[:start] + insert + content[start + removed :])
    except explorer.InputError as error:
        message = str(error)
    else:
        message = " ".join(["Cannot read", *space.notes])
        assert len(list(space.labels)) == len(space.vectors)
    assert message.startswith("Cannot read")
    assert "\n" not in message
