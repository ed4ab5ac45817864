import gzip

import numpy as np
import pytest

import explorer
from explorer import streams
from explorer.progress import silent
from explorer.training.corpus import read_corpus
from explorer.training.vocabulary import Vocabulary


def words_of(path, tokenised=False):
    with read_corpus(path, tokenised, 2, silent) as corpus:
        return [corpus.words[number] for number in corpus.chunk(0, corpus.length)]


def test_words_gather_by_topic_and_the_loss_falls(corpus_file):
    statuses = []
    space = explorer.train(corpus_file, dims=16, progress=statuses.append)
    assert (len(space), space.dims) == (36, 16)
    assert statuses[-1].partial.tokens == 15_000
    for word in space.labels:
        assert {found.label[:5] for found in space.neighbours(word)} == {word[:5]}
    losses = statuses[-1].partial.losses
    assert losses[-1][1] < losses[0][1] < 6 * np.log(2)
    assert statuses[-1].fraction == 1


def test_a_few_sentences_are_enough_with_the_defaults(tmp_path):
    (tmp_path / "text").write_text("The cat sat.\nThe dog ran.\n")
    assert explorer.train(tmp_path / "text", min_count=1, epochs=1).labels == ["the", "cat", "sat", "dog", "ran"]


def test_one_thread_and_a_seed_give_identical_vectors(corpus_file):
    first, again, other = (explorer.train(corpus_file, threads=1, epochs=3, seed=seed).vectors for seed in (4, 4, 5))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", " \n\n").replace(" ", "\u00a0 ").encode(),
        lambda text: text.upper().replace("\n", ".\n").encode(),
    ],
)
def test_ordinary_ways_of_saving_a_text_train_the_same_vectors(corpus_file, tmp_path, save):
    (tmp_path / "other").write_bytes(save(corpus_file.read_text()))
    clean, other = (explorer.train(path, threads=1, epochs=2) for path in (corpus_file, tmp_path / "other"))
    assert other.labels == clean.labels
    np.testing.assert_array_equal(other.vectors, clean.vectors)


def test_case_and_punctuation_are_dropped_unless_the_text_is_tokenised(tmp_path):
    path = tmp_path / "text"
    path.write_text("“Don’t,” said Zoe\u0308—a well-read _girl_--and/or ЧАЙ हिन्दी ...\nEnd", encoding="utf-8")
    assert words_of(path) == [
        "don't",
        "said",
        "zoë",
        "a",
        "well-read",
        "girl",
        "and",
        "or",
        "чай",
        "हिन्दी",
        "\0",
        "end",
    ]
    assert words_of(path, tokenised=True)[:2] == ["“Don’t,”", "said"]


def test_every_token_of_one_endless_line_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1000)
    words = [f"слово{number % 97}" for number in range(20_000)]
    (tmp_path / "text").write_text(" ".join(words), encoding="utf-8")
    assert words_of(tmp_path / "text") == words


def test_noise_and_subsampling_follow_the_counts():
    vocabulary = Vocabulary(["a", "b", "c"], np.array([10_000, 16, 1]), np.arange(3))
    shares = np.bincount(vocabulary.noise_table(np.random.default_rng(0))) / 2**20
    np.testing.assert_allclose(shares, np.array([1000, 8, 1]) / 1009, rtol=1e-2)
    np.testing.assert_allclose(vocabulary.keep_chance(0.01), [0.11, 1, 1], atol=1e-3)
    assert vocabulary.keep_chance(0).tolist() == [1, 1, 1]


def test_a_text_in_another_encoding_is_pointed_out(tmp_path):
    (tmp_path / "text").write_bytes(("le café noir " * 50).encode("cp1252"))
    assert "Save it as UTF-8" in explorer.train(tmp_path / "text", epochs=1, sample=0).notes[0]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a a a b b c", {}, "Set min_count to 2 or less"),
        ("... !!!", {}, "fewer than two different words"),
        ("a\nb\n" * 9, {}, "nothing to learn"),
        ("a\0b", {}, "not text"),
        ("a b c d " * 999, {"rate": 10, "sample": 0}, "diverged"),
        ("a b", {"dims": 0}, "dims must be a whole number"),
        ("a b", {"epochs": 1.5}, "epochs must be a whole number"),
        ("a b", {"method": "magic"}, "method must be"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_training_that_cannot_work_says_why(tmp_path, content, options, message):
    (tmp_path / "text").write_text(content)
    with pytest.raises(explorer.InputError, match=message):
        explorer.train(tmp_path / "text", **options)
