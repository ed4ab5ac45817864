import json

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

import explorer
from explorer.encoders import engine, hub, narrow, sentences
from explorer.errors import DownloadNeededError
from explorer.jobs.outcomes import Cancelled
from explorer.scene import shop_scene
from tests.models import MINILM, SENTENCES, fetch, write_trap


@pytest.fixture(scope="module")
def reference():
    return sentences.SentenceTransformer(str(fetch(MINILM)), device="cpu")


@pytest.fixture
def embedded_texts(monkeypatch):
    """The texts that reach the model."""
    seen, batches = [], sentences.SentenceEncoder.batches

    def noting(self, texts, prefix="", task="document"):
        seen.extend(texts if task == "document" else ())
        return batches(self, texts, prefix, task)

    monkeypatch.setattr(sentences.SentenceEncoder, "batches", noting)
    return seen


@pytest.mark.parametrize("linear", [None, engine.Bfloat16Linear, engine.Int16Linear])
def test_vectors_agree_with_sentence_transformers(reference, linear, monkeypatch):
    if linear is engine.Int16Linear and "+avx2" not in engine.FEATURES:
        pytest.skip("needs AVX2")
    monkeypatch.setattr(engine, "quicker_linear", lambda: linear)
    texts = [*SENTENCES, "", "東京 🙂", "word " * 600]
    ours = sentences.SentenceEncoder(fetch(MINILM)).vectors(texts)
    assert (ours * reference.encode(texts)).sum(axis=1).min() > 0.999


@pytest.mark.skipif("+avx2" not in engine.FEATURES, reason="needs AVX2")
def test_the_narrow_product_cannot_overflow():
    rows = np.vstack(
        [np.random.default_rng(0).standard_normal((13, 4096)), np.ones(4096), np.eye(1, 4096) * -1e9, np.zeros(4096)]
    ).astype(np.float32)
    found = narrow.product(rows[1:], narrow.packed(rows, np.arange(16, dtype=np.float32)))
    lengths = np.linalg.norm(rows, axis=1)
    assert (np.abs(found - rows[1:] @ rows.T - np.arange(16)) <= 2e-3 * np.outer(lengths[1:], lengths) + 1e-5).all()


@pytest.mark.parametrize("name", ["t.csv", "excel.csv", "t.jsonl", "t.parquet"])
def test_a_table_keeps_its_other_columns(tmp_path, name):
    rows = [{"id": f"00{at}", "body": text, "stars": at} for at, text in enumerate([*SENTENCES, ""])]
    lines = [",".join(map(str, row)) for row in [rows[0], *(row.values() for row in rows)]]
    if name == "t.parquet":
        parquet.write_table(pa.Table.from_pylist(rows), tmp_path / name)
    else:
        contents = {
            "t.csv": "\n".join(lines),
            "excel.csv": "\ufeff" + "\r\n".join(lines).replace(",", ";") + "\r\n;;\r\n",
        }
        (tmp_path / name).write_bytes(contents.get(name, "\n".join(map(json.dumps, rows))).encode())
    space = explorer.embed(tmp_path / name)
    assert (list(space.labels), space.metadata.to_pydict()) == (
        SENTENCES,
        {"id": ["000", "001", "002", "003"], "stars": [0, 1, 2, 3]},
    )
    assert "Left out 1 row with no text." in space.notes
    np.testing.assert_array_equal(space.vectors, explorer.embed(SENTENCES).vectors)
    with pytest.raises(explorer.InputError, match="“bdy” is not among its text columns: “body”"):
        explorer.embed(tmp_path / name, text="bdy")


@pytest.mark.parametrize("name", ["lines.txt", "no heading.csv"])
def test_each_line_is_a_row_and_long_ones_are_counted(tmp_path, name):
    (tmp_path / name).write_text("\n".join([*SENTENCES, "", "word " * 300]))
    space = explorer.embed(tmp_path / name)
    assert space.labels[:4] == SENTENCES
    assert space.notes[-1].startswith("1 text of 5 ran past the 256 tokens")


def test_a_cancelled_run_resumes_and_a_changed_list_embeds_only_what_is_new(embedded_texts, home):
    def stop(status):
        if status.text.startswith("Embedding"):
            raise Cancelled

    texts = [f"Sentence number {number} is here." for number in range(400)]
    with pytest.raises(Cancelled):
        explorer.embed(texts, progress=stop)
    embedded_texts.clear()
    first = explorer.embed(texts)
    assert 0 < len(embedded_texts) < 400
    embedded_texts.clear()
    changed = explorer.embed(["New.", *texts[::-1], "New."])
    assert embedded_texts == ["New."]
    np.testing.assert_array_equal(changed.vectors[-2:0:-1], first.vectors)
    np.testing.assert_array_equal(changed.vectors[0], changed.vectors[-1])
    (stored,) = home.rglob("*.sqlite")
    for damaged in (stored.read_bytes().replace(first.vectors[0].tobytes()[:8], bytes(8)), b"rubbish" * 999):
        stored.write_bytes(damaged)
        np.testing.assert_allclose(explorer.embed(texts[:2]).vectors, first.vectors[:2], atol=2e-3)


@pytest.mark.parametrize("source", [[], ["a", None], 7])
def test_what_is_not_text_is_refused(source):
    with pytest.raises(explorer.InputError, match="nothing to embed|Item 1 is NoneType"):
        explorer.embed(source)


@pytest.mark.parametrize("how", ["config", "module", "kernel"])
def test_a_models_own_code_is_never_run(tmp_path, how):
    with pytest.raises(explorer.InputError, match="never run"):
        explorer.embed(SENTENCES, write_trap(tmp_path / "model", how))
    assert not (tmp_path / "sprung").exists()


def test_a_download_needs_leave_reports_and_takes_only_data(tmp_path, monkeypatch):
    from huggingface_hub import constants

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(DownloadNeededError, match="is not on this computer"):
        explorer.embed(SENTENCES, download=False)

    def stop(status):
        if (status.fraction or 0) > 0.2:
            raise Cancelled

    with pytest.raises(Cancelled):
        hub.folder_of(MINILM, True, stop)
    with pytest.raises(DownloadNeededError):
        hub.folder_of(MINILM, False, stop)
    statuses = []
    folder = hub.folder_of(MINILM, True, statuses.append)
    assert len({status.fraction for status in statuses}) > 3
    assert {path.suffix for path in folder.rglob("*.*")} == {".json", ".txt", ".safetensors"}
    assert hub.folder_of(MINILM, False, stop) == folder


def test_a_failed_download_is_explained(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(explorer.InputError, match="could not be reached. Check the connection"):
        explorer.embed(SENTENCES, "some/model")


@pytest.mark.parametrize("suffix", ["explorer", "parquet"])
def test_a_space_remembers_its_model_and_prefix(tmp_path, reference, suffix):
    reference.prompts = {"query": "Find: ", "document": "Text: "}
    reference.save(str(tmp_path / "model"), create_model_card=False)
    explorer.save(explorer.embed(SENTENCES, tmp_path / "model"), tmp_path / f"s.{suffix}")
    found = explorer.semantic_search(explorer.load(tmp_path / f"s.{suffix}").take([0, 2, 3]), "bad weather")
    expected = reference.encode_document(SENTENCES[3]) @ reference.encode_query("bad weather")
    assert (found[0].label, found[0].score) == (SENTENCES[3], pytest.approx(expected, abs=5e-3))


def test_imported_vectors_can_be_told_their_model(reference, blobs):
    space = explorer.Space(reference.encode(SENTENCES, prompt=""), SENTENCES)
    with pytest.raises(explorer.InputError, match="name the model"):
        explorer.semantic_search(space, "bland food")
    assert explorer.semantic_search(explorer.with_model(space, MINILM), "bland food")[0].row == 2
    with pytest.raises(explorer.InputError, match="gives 384 dimensions and this space has 12"):
        explorer.with_model(blobs, MINILM)


def test_the_shop_finds_running_shoes_that_keywords_miss(tmp_path):
    fetch(MINILM)
    shop = shop_scene().space

    def categories(method):
        found = explorer.semantic_search(shop, "sneakers for jogging", method=method)
        return set(shop.take(found).metadata["category"].to_pylist())

    assert (categories("semantic"), categories("keyword")) == ({"running shoes"}, {"baby"})
    lines = ["answer;query", "running shoes;sneakers for jogging", "toys;teddy bear", "pets;teddy bear", "cars;a van"]
    (tmp_path / "queries.csv").write_text("\n".join(lines))
    result = explorer.score_search(shop, tmp_path / "queries.csv", k=3)
    assert (result.semantic, result.keyword) == ((0.75, 1), (0.25, 0.5))
    assert result.notes[-1] == "Left out 1 line whose answer is not in the space."
