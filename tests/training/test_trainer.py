import itertools
import zipfile

import numpy as np
import pytest

import explorer
from explorer.training import settings, word2vec
from explorer.training.chances import keep_chance
from explorer.training.forecast import forecast
from explorer.training.reports import Steering
from explorer.training.surveying import survey
from explorer.training.vocabulary import Vocabulary
from tests.formats.examples import npy, zipped
from tests.training.references import WAYS

every_way = pytest.mark.parametrize(("method", "objective"), WAYS)


def gathers_by_topic(space):
    return all({found.label[:5] for found in space.neighbours(word)} == {word[:5]} for word in space.labels)


@every_way
def test_words_gather_by_topic_and_the_loss_falls(corpus_file, method, objective):
    if method == "glove":
        # It learns nothing from words that never meet.
        corpus_file.write_text(corpus_file.read_text().replace("\n", " "))
    statuses, epochs = [], 8 if objective == "softmax" else None
    space = explorer.train(corpus_file, method, objective, dims=16, epochs=epochs, progress=statuses.append)
    assert (len(space), space.dims, space.notes, gathers_by_topic(space)) == (36, 16, [], True)
    report = statuses[-1].partial
    assert (report.tokens, statuses[-1].fraction, report.losses[-1][1] < report.losses[0][1]) == (15_000, 1, True)


def test_threads_copies_of_the_top_of_the_tree_are_merged(corpus_file, monkeypatch):
    monkeypatch.setattr(word2vec, "COPIED_SHARE", 0.5)
    space = explorer.train(corpus_file, objective="hierarchical", dims=16, threads=3)
    assert (gathers_by_topic(space), space.study.model.C.any(axis=1).tolist()) == (True, [True] * 35)


@every_way
def test_a_few_sentences_are_enough_with_the_defaults(tmp_path, method, objective):
    (tmp_path / "text").write_text("The cat sat.\nThe dog ran.\n")
    space = explorer.train(tmp_path / "text", method, objective, min_count=1)
    assert (space.labels, space.notes) == (["the", "cat", "sat", "dog", "ran"], [])


@every_way
def test_one_thread_and_a_seed_give_identical_vectors_watched_or_not(corpus_file, method, objective):
    first, again, other = (
        explorer.train(corpus_file, method, objective, threads=1, epochs=3, seed=seed, steering=steering).vectors
        for seed, steering in ((4, None), (4, Steering), (5, None))
    )
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@every_way
def test_too_high_a_rate_stops_with_a_message(corpus_file, method, objective):
    with pytest.raises(explorer.InputError, match="diverged.*Try 2"):
        explorer.train(corpus_file, method, objective, rate=10, sample=0, steering=Steering)


@every_way
def test_a_run_can_be_paused_probed_and_stopped(corpus_file, method, objective):
    statuses = []

    def steering():
        paused = sum(status.text.startswith("Paused") for status in statuses)
        return Steering(("FRUIT1", "nope") if paused else (), paused=True, finish=paused >= 2)

    space = explorer.train(corpus_file, method, objective, epochs=9999, progress=statuses.append, steering=steering)
    assert len({status.fraction for status in statuses if status.text.startswith("Paused")}) == 1
    assert ("Training was stopped 0% of the way" in space.notes[0], np.isfinite(space.vectors).all()) == (True, True)
    frames = [status.partial.frame for status in statuses if status.must_arrive]
    assert (frames[0].epoch, len(frames[0].neighbours), frames[-1].points.shape) == (0, 3, (36, 2))
    expected = [(found.label, pytest.approx(found.score, abs=1e-5)) for found in space.neighbours("fruit1", k=5)]
    assert frames[-1].neighbours == {"FRUIT1": expected, "nope": None}


def test_the_live_map_gathers_the_topics(corpus_file):
    statuses = []
    explorer.train(corpus_file, dims=16, progress=statuses.append, steering=Steering)
    frame = statuses[-1].partial.frame
    nearest = np.linalg.norm(frame.points[:, None] - frame.points, axis=2).argsort()[:, 1]
    assert [frame.words[other][:5] for other in nearest] == [word[:5] for word in frame.words]


@pytest.mark.parametrize(("method", "view"), list(itertools.product(["cbow", "glove"], ["W", "C", "sum"])))
def test_w_c_and_their_sum_can_be_viewed_and_outlive_a_project_file(corpus_file, tmp_path, method, view):
    trained = explorer.train(corpus_file, method, epochs=2, threads=1)
    np.testing.assert_array_equal(trained.vectors, trained.viewing("sum" if method == "glove" else "W").vectors)
    explorer.save(explorer.train(corpus_file, method, epochs=2, threads=1, vectors=view), tmp_path / "p.explorer")
    loaded, W, C = explorer.load(tmp_path / "p.explorer"), trained.study.model.W, trained.study.model.C
    for name, expected in {"W": W, "C": C, "sum": W + C}.items():
        np.testing.assert_array_equal((loaded if name == view else loaded.viewing(name)).vectors, expected)
    np.testing.assert_array_equal(loaded.study.model.pairs, trained.study.model.pairs)
    with pytest.raises(explorer.InputError, match="trained here"):
        loaded.take([0, 1]).viewing("C")


@pytest.mark.parametrize(
    ("member", "array"),
    [("C", np.ones((3, 100))), ("counts", np.arange(36)), ("pairs", np.full((1, 2), 99, np.uint32))],
)
def test_a_model_that_does_not_fit_its_project_is_refused(corpus_file, tmp_path, member, array):
    explorer.save(explorer.train(corpus_file, "glove", epochs=1), path := tmp_path / "p.explorer")
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    path.write_bytes(zipped({**members, f"model/{member}.npy": npy(array)}))
    with pytest.raises(explorer.InputError, match="damaged"):
        explorer.load(path)


def test_the_forecast_is_what_the_run_then_uses(corpus_file):
    statuses, found = [], survey(corpus_file)
    space = explorer.train(corpus_file, min_count=420, dims=8, progress=statuses.append)
    expected, report = forecast(found, settings.TrainingSettings(min_count=420, dims=8)), statuses[-1].partial
    assert expected[:3] == (report.tokens, len(space), report.settings)
    assert (1 < len(space) < 36, found.opening[:10]) == (True, corpus_file.read_text().split()[:10])


def test_noise_and_subsampling_follow_the_counts():
    counts = np.array([10_000, 16, 1])
    shares = np.bincount(Vocabulary(["a", "b", "c"], counts, np.arange(3)).noise_table(np.random.default_rng(0)))
    np.testing.assert_allclose(shares / 2**20, np.array([1000, 8, 1]) / 1009, rtol=1e-2)
    np.testing.assert_allclose(keep_chance(counts, 0.01), [0.11, 1, 1], atol=1e-3)
    assert keep_chance(counts, 0).tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a a a b b c", {}, "Set min_count to 2 or less"),
        ("... !!!", {}, "fewer than two different words"),
        ("a\nb\n" * 9, {}, "nothing to learn"),
        ("a\nb\n" * 9, {"method": "glove"}, "nothing to learn"),
        ("a\nb\n" * 9, {"objective": "softmax"}, "nothing to learn"),
        ("a\0b", {}, "not text"),
        ("a b", {"text": "body"}, "not a table"),
        ("a a b b c c d", {"objective": "softmax", "min_count": 1}, "up to 3 words.*Set min_count to 2 or more"),
        ("a b", {"dims": 0}, "dims must be a whole number"),
        ("a b", {"epochs": 1.5}, "epochs must be a whole number"),
        ("a b", {"method": "magic"}, "method must be"),
        ("a b", {"method": "glove", "objective": "softmax"}, "objective of its own"),
        ("a b", {"objective": "hierarchical", "vectors": "C"}, "tree's nodes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_training_that_cannot_work_says_why(tmp_path, monkeypatch, content, options, message):
    monkeypatch.setattr(settings, "MOST_SOFTMAX_WORDS", 3)
    (tmp_path / "text").write_text(content)
    with pytest.raises(explorer.InputError, match=message):
        explorer.train(tmp_path / "text", **options)
