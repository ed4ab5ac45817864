import gzip
import json
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
from gensim.models import Doc2Vec, FastText, KeyedVectors, Word2Vec
from gensim.models.doc2vec import TaggedDocument
from gensim.models.fasttext import save_facebook_model

import explorer
from tests.formats.examples import ARRAY, EXPECTED, NUMBERED, WORDS, npy, npz, put, rows_of, written

SENTENCES = [["the", "otter", "naïve", "чай", "東京", "a", "🙂"], ["the", "heron", "a"]] * 5
SMALL = {"vector_size": 6, "min_count": 1, "workers": 1}
TENSOR = torch.tensor(ARRAY)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def assert_same(space, reference):
    assert space.labels == list(map(str, reference.index_to_key))
    np.testing.assert_allclose(space.vectors, reference.vectors, atol=1e-7)


@pytest.mark.parametrize("kind", [Word2Vec, FastText])
@pytest.mark.parametrize("name", ["m.model", "m.gz", "m.bz2"])
@pytest.mark.parametrize("options", [{}, {"sep_limit": 0}, {"pickle_protocol": 2}, {"pickle_protocol": 5}], ids=str)
def test_gensim_saves_equal_gensims_own_vectors(tmp_path, kind, name, options):
    model = kind(SENTENCES, **SMALL, **({"bucket": 50, "min_n": 1} if kind is FastText else {}))
    for saved in (model, model.wv):
        saved.save(str(tmp_path / name), **options)
        assert_same(explorer.load(tmp_path / name), model.wv)


def test_documents_are_offered_beside_words(tmp_path):
    model = Doc2Vec([TaggedDocument(words, [f"doc{row}"]) for row, words in enumerate(SENTENCES)], **SMALL)
    model.save(str(tmp_path / "d"))
    words = explorer.load(tmp_path / "d")
    assert_same(words, model.wv)
    assert "“documents”" in words.notes[0]
    assert_same(explorer.load(tmp_path / "d", tensor="documents"), model.dv)


def test_numpy_keys_spare_rows_and_a_missing_array_file(tmp_path):
    vectors = KeyedVectors(3)
    vectors.add_vectors([np.str_("otter"), np.int64(7), 8, "newt"], ARRAY)
    vectors.vectors = np.vstack([ARRAY, np.zeros((2, 3), np.float32)])
    vectors.save(str(tmp_path / "k"), sep_limit=0)
    assert rows_of(explorer.load(tmp_path / "k")) == (["otter", "7", "8", "newt"], ARRAY.tolist())
    (tmp_path / "k.vectors.npy").unlink()
    with pytest.raises(explorer.InputError, match=r"k\.vectors\.npy or \.npz, which is missing"):
        explorer.load(tmp_path / "k")


@pytest.mark.parametrize(("min_n", "max_n"), [(3, 6), (1, 2), (3, 0)])
def test_fasttext_models_equal_gensims_vectors(tmp_path, load, min_n, max_n):
    model = FastText(SENTENCES, bucket=50, min_n=min_n, max_n=max_n, **SMALL)
    content = written(lambda file: save_facebook_model(model, file))
    assert_same(load(content), model.wv)
    assert_same(load(gzip.compress(content)), model.wv)
    np.testing.assert_array_equal(load(content, first_rows=2).vectors, load(content).vectors[:2])


def test_quantised_and_older_fasttext_models_are_refused_by_name(load):
    content = written(lambda file: save_facebook_model(FastText(SENTENCES, bucket=50, **SMALL), file))
    for changed, message in (
        (content[:84] + struct.pack("<q", 0) + content[92:], "quantised.*print-word-vectors"),
        (content[:4] + struct.pack("<i", 13) + content[8:], "version 13"),
        (content[8:], "before 2017"),
    ):
        with pytest.raises(explorer.InputError, match=message):
            load(changed)


def test_nothing_that_a_file_names_is_run(load, tmp_path):
    trap = Trap(tmp_path / "sprung")
    vectors = KeyedVectors(3)
    vectors.add_vectors(WORDS, ARRAY)
    vectors.extra = trap
    assert rows_of(load(pickle.dumps(vectors))) == EXPECTED
    load(npz(vectors=ARRAY, words=np.array([trap] * 4)))
    for content in (
        pickle.dumps(trap),
        npy(np.array([[trap]])),
        written(lambda file: torch.save({"weight": TENSOR, "trap": trap}, file)),
        written(lambda file: torch.save(trap, file, _use_new_zipfile_serialization=False)),
    ):
        with pytest.raises(explorer.InputError, match="never run"):
            load(content)
    assert not trap.path.exists()


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16, torch.float64])
def test_tensors_of_every_float_type(load, dtype):
    tensors = {"bias": torch.zeros(7), "weight": TENSOR.to(dtype)}
    legacy = written(lambda file: torch.save(tensors, file, _use_new_zipfile_serialization=False))
    for content in (safetensors.torch.save(tensors), written(lambda file: torch.save(tensors, file)), legacy):
        assert rows_of(load(content)) == rows_of(load(gzip.compress(content))) == NUMBERED


def test_an_old_torch_file_keeps_its_views_and_is_never_run(load):
    def old(value):
        return written(lambda file: torch.save(value, file, _use_new_zipfile_serialization=False))

    layer = torch.nn.Embedding.from_pretrained(TENSOR)
    view = torch.cat([torch.zeros(3, 2), TENSOR.T], dim=1).T[2:]
    for value in (layer.state_dict(), layer.weight, view):
        assert rows_of(load(old(value))) == NUMBERED
    for content in (old(layer), old(view)[:-9]):
        with pytest.raises(explorer.InputError, match="damaged, or holds more than tensors"):
            load(content)


def test_one_of_several_tensors_must_be_chosen(load):
    tensors = {"head": torch.ones(2, 3), "tokens": TENSOR}
    checkpoint = written(lambda file: torch.save({"epoch": 3, "model": tensors}, file))
    arrays = npz(head=np.ones((2, 3)), tokens=ARRAY)
    for content, name in (
        (safetensors.torch.save(tensors), "tokens"),
        (checkpoint, "model.tokens"),
        (arrays, "tokens"),
    ):
        with pytest.raises(explorer.InputError, match=f"“{name}” .4 x 3.*--tensor"):
            load(content)
        assert rows_of(load(content, tensor=name)) == NUMBERED


def test_labels_saved_with_the_vectors_are_used(load):
    assert (
        rows_of(load(written(lambda file: torch.save({"itos": WORDS, "vectors": TENSOR.T.contiguous().T}, file))))
        == EXPECTED
    )
    for words in (np.array(WORDS), np.array(WORDS, "S"), np.array(WORDS, object)):
        space = load(npz(legs=[4, 2, 0, 4], words=words, vectors=ARRAY))
        assert (rows_of(space), space.metadata.to_pydict()) == (EXPECTED, {"legs": [4, 2, 0, 4]})


@pytest.mark.parametrize(
    ("name", "vocabulary"),
    [
        (
            "tokenizer.json",
            {"model": {"vocab": {"pike": 2, "otter": 0, "heron": 1}}, "added_tokens": [{"id": 3, "content": "newt"}]},
        ),
        ("tokenizer.json", {"model": {"vocab": [[word, -1.5] for word in WORDS]}}),
        ("vocab.json", {"newt": 3, "pike": 2, "otter": 0, "heron": 1}),
        ("vocab.json", WORDS),
    ],
)
def test_a_tokenizer_names_the_rows_when_the_counts_agree(load, tmp_path, name, vocabulary):
    put(tmp_path, {name: json.dumps(vocabulary)})
    assert rows_of(load(safetensors.torch.save({"w": TENSOR}))) == EXPECTED
    other = load(safetensors.torch.save({"w": TENSOR[:3]}))
    assert (other.labels, "4 labels for 3 vectors" in other.notes[0]) == (["0", "1", "2"], True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (safetensors.torch.save({"w": TENSOR.to(torch.float8_e4m3fn)}), "quantised as F8_E4M3"),
        (safetensors.torch.save({"w": torch.ones(3)}), "two dimensions"),
        (written(lambda file: torch.save(torch.ones(1, 1).expand(10**9, 300), file)), "repeats its values"),
        (npz(data=[1.0], indices=[0], indptr=[0, 1], shape=[1, 1], format="csr"), "sparse SciPy"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_left_out_is_refused_by_name(load, content, message):
    with pytest.raises(explorer.InputError, match=message):
        load(content)
