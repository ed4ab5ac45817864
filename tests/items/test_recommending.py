import csv
import json
import zipfile
from collections import Counter

import numpy as np
import pytest

import explorer
from explorer.cli import main
from explorer.formats.events.log import read_log
from explorer.formats.events.roles import LogOptions
from explorer.formats.reading import Reading
from explorer.items.held_out import held_out
from explorer.items.variety import flows_of
from explorer.training.vocabulary import Vocabulary
from tests.items.logs import PER_TOPIC, TOPICS, catalogue_file, journeys_file, topic_of, write
from tests.real_data import DATA, needs_real_data

QUICK = {"dims": 24, "threads": 1}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("items")


@pytest.fixture(scope="module")
def items(folder):
    return explorer.train_items(journeys_file(folder), catalogue_file(folder), evaluate=True, epochs=20, **QUICK)


def test_ids_stay_the_labels_and_names_find_them(items):
    assert len(items) == TOPICS * PER_TOPIC
    assert items.metadata.column_names == ["name", "aisle", "price", "events"]
    assert items.labels.names[items.labels.find("t2-3")] == "Thing 3 of aisle 2"
    assert items.neighbours("thing 3 of aisle 2") == items.neighbours("t2-3")
    assert {topic_of(found.label) for found in items.neighbours("t2-3")} == {2}
    assert "Thing 3 of aisle 2" in items.labels.completions("aisle 2 3", most=50)


def test_a_taste_is_the_mean_and_each_result_has_its_reason(items):
    found = explorer.recommend(items, ["t1-0", "t5-0"], 28)
    mean = items.unit([items.labels.find("t1-0"), items.labels.find("t5-0")]).mean(axis=0)
    assert [each.label for each in found] == [
        each.label
        for each in items.neighbours(mean, 30)
        if each.label[2:] != "-0" or topic_of(each.label) not in (1, 5)
    ]
    assert all(topic_of(each.because) == topic_of(each.label) for each in found if topic_of(each.label) in (1, 5))
    assert {topic_of(each.label) for each in explorer.recommend(items, ["t1-0", "t5-0"], disliked="t5-1")} == {1}
    assert {topic_of(each.label) for each in explorer.recommend(items, user="u3", k=3)} <= {2, 3, 4, 5}
    for asked, cause in (({"liked": "t1-O"}, "not an item"), ({"user": "nobody"}, "not a user"), ({}, "at least one")):
        with pytest.raises(explorer.InputError, match=cause):
            explorer.recommend(items, **asked)


def test_varied_lists_span_more_clusters_and_follow_the_log(items):
    topics = np.array(list(map(topic_of, items.labels)))
    assert [route[:2] for route in flows_of(items, topics).chief_routes()] == [
        (each, (each + 1) % TOPICS) for each in range(TOPICS)
    ]
    clusters = flows_of(items).clusters
    plain, varied = (
        np.mean(
            [
                len({clusters[found.row] for found in explorer.recommend(items, label, diverse=diverse)})
                for label in items.labels[:30]
            ]
        )
        for diverse in (False, True)
    )
    assert varied >= plain + 0.8


def test_a_basket_has_no_order(tmp_path):
    """Its first and last items are too far apart for any window."""
    rows = [
        (basket, item)
        for basket in range(400)
        for item in (f"first{basket % 20}", *(f"x{(basket // 20 + n) % 50}" for n in range(12)), f"last{basket % 20}")
    ]
    path, found = write(tmp_path / "log.csv", ["basket", "item"], rows), {}
    for order in (None, "sequences"):
        space = explorer.train_items(path, order=order, window=2, sample=0, **QUICK)
        found[order] = sum(space.neighbours(f"first{n}", 1)[0].label == f"last{n}" for n in range(20))
    assert found[None] >= 18
    assert found["sequences"] <= 5


def test_group_negatives_come_from_the_group():
    vocabulary = Vocabulary(list("abcde"), np.array([16, 16, 1, 1, 1]), np.arange(5))
    table, spans = vocabulary.group_noise(np.array([0, 1, 0, -1, 2]))
    drawn = Counter(table[slice(*spans[2])].tolist())
    assert drawn[0] / drawn[2] == pytest.approx(8, rel=0.01)
    assert set(drawn) == {0, 2}
    assert not spans[[1, 3, 4]].any()


def test_same_group_negatives_improve_ranking_within_a_group(tmp_path):
    """Visits stay in one of many cities, and lean towards one style. Random negatives are nearly all from elsewhere."""
    random, rows = np.random.default_rng(0), []
    for visit in range(9000):
        city, style = random.integers(60), random.integers(4)
        styles = np.where(random.random(6) < 0.6, style, random.integers(4, size=6))
        rows += [(visit, f"{city}-{each}-{random.integers(6)}", city) for each in styles]
    path = write(tmp_path / "log.csv", ["session", "listing", "city"], rows)

    def same_style(share):
        space = explorer.train_items(path, group_negatives=share, epochs=10, **QUICK)
        city, style = np.array([label.split("-")[:2] for label in space.labels]).T
        cosines = space.unit(slice(None)) @ space.unit(slice(None)).T
        cosines[(city != city[:, np.newaxis]) | np.eye(len(space), dtype=bool)] = -2
        return np.mean(style[np.argsort(-cosines)[:, :5]] == style[:, np.newaxis])

    without, usual = same_style(0), same_style(None)
    assert usual > without + 0.05


def test_a_query_finds_its_advert(tmp_path):
    random, rows = np.random.default_rng(0), []
    for session in range(3000):
        need = random.integers(30)
        advert = need if random.random() < 0.7 else random.integers(30)
        rows += [
            (session, "query", f"q{need}"),
            (session, "advert", f"a{advert}"),
            (session, "link", f"l{need}-{random.integers(3)}"),
        ]
    space = explorer.train_items(write(tmp_path / "log.csv", ["session", "kind", "item"], rows), **QUICK)
    assert [space.neighbours(f"q{need}", 1, kind="advert")[0].label for need in range(30)] == [
        f"a{need}" for need in range(30)
    ]
    assert {found.label[0] for found in explorer.recommend(space, "q1", kind="link")} == {"l"}
    assert {label[0] for label in explorer.top_items(space, 2, kind="advert")["recommended"].to_pylist()} == {"a"}
    with pytest.raises(explorer.InputError, match="Its kinds are “advert”, “link”, “query”"):
        space.neighbours("q1", kind="ad")


@pytest.mark.parametrize("by", ["aisle", "price", ["aisle", "name"]])
def test_cold_start_vectors_beat_the_global_mean(items, by):
    is_new = np.arange(len(items)) % 5 == 0
    known, new = items.take(~is_new), items.take(is_new)
    grown = explorer.cold_start(known, new.metadata.drop_columns("events").append_column("id", new.labels.arrow), by)
    assert grown.labels[len(known) :] == list(new.labels)
    assert grown.is_estimated.tolist() == [False] * len(known) + [True] * len(new)
    truth, mean = new.unit(slice(None)), known.working.mean(axis=0)
    assert (grown.unit(grown.is_estimated) * truth).sum(axis=1).mean() > (truth @ mean).mean() / np.linalg.norm(
        mean
    ) + 0.5


def test_places_are_compared_along_great_circles():
    """Across the date line, and near the pole, degrees mislead."""
    places = {"lat": [0, 1, -1, 0, 89, 89, 89, 80], "lon": [179, 179, 178, -170, 180, 90, -90, 0]}
    space = explorer.Space(np.eye(8), list("abcdefgh"), places)
    grown = explorer.cold_start(
        space, {"id": ["x", "y", "z"], "lat": [0, 89, None], "lon": [-179.5, 0, 3]}, ["lat", "lon"]
    )
    assert (grown.vectors[8:] * 3).round().tolist() == [[1, 1, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 1, 1, 1, 0]]
    assert grown.notes == ["Left out 1 new item like no known one (first: “z”)."]
    for new, by, cause in (
        ({"id": ["a"], "lat": [1]}, "lat", "has a vector already"),
        ({"id": ["x"], "lat": [1]}, "size", "“size”"),
        ({"id": ["x"], "lat": ["north"]}, "lat", "“north” .* is not a number"),
    ):
        with pytest.raises(explorer.InputError, match=cause):
            explorer.cold_start(space, new, by)


def test_nothing_leaks_from_the_held_out_part(tmp_path):
    """Each pair is met only in one basket, so a method could find the hidden item only by having seen that basket."""
    random = np.random.default_rng(0)
    rows = [
        (basket, item)
        for basket, pair in enumerate(random.permutation(np.arange(6000) % 1500).reshape(-1, 2))
        for item in pair
    ]
    space = explorer.train_items(
        write(tmp_path / "log.csv", ["basket", "item"], rows), evaluate=True, epochs=60, **QUICK
    )
    assert max(each.hit_rate for each in explorer.held_out_scores(space).scores.values()) < 0.04
    partners = [(str(one), str(other)) for (_, one), (_, other) in zip(rows[:200:2], rows[1:200:2], strict=True)]
    assert np.mean([other in [found.label for found in space.neighbours(one)] for one, other in partners]) > 0.5


def test_the_scores_equal_a_plain_count(folder, items):
    log = read_log(folder / "log.csv", LogOptions(), Reading())
    trial, verdict = held_out(log.sequences, by_time=True, seed=0), explorer.held_out_scores(items)
    assert (len(trial.rest), verdict.sequences) == (1080, 120)
    held = np.array([np.isin(np.arange(len(log.ids)), trial.rest[number]) for number in range(1080)], float)
    unit = held / np.linalg.norm(held, axis=0)
    for name, score in (
        ("popularity", lambda given: held.sum(axis=0)),
        ("cooccurrence", lambda given: unit[:, given].sum(axis=1) @ unit),
    ):
        lists = [
            [each for each in np.argsort(-score(given), kind="stable") if each not in given] for given in trial.given
        ]
        ranks = np.array([found.index(hidden) + 1 for found, hidden in zip(lists, trial.hidden, strict=True)])
        expected = (
            np.mean(ranks <= 10),
            np.mean((ranks <= 100) / ranks),
            len({each for found in lists for each in found[:10]}) / 120,
        )
        assert verdict.scores[name] == pytest.approx(expected, abs=1e-4)


def test_a_project_keeps_the_log_and_refuses_a_damaged_one(items, tmp_path):
    explorer.save(items, tmp_path / "items.explorer")
    back = explorer.load(tmp_path / "items.explorer")
    assert explorer.recommend(back, user="u3", diverse=True) == explorer.recommend(items, user="u3", diverse=True)
    assert explorer.held_out_scores(back) == explorer.held_out_scores(items)
    explorer.save(items.take(range(5)), tmp_path / "few.explorer")
    with (
        zipfile.ZipFile(tmp_path / "items.explorer") as whole,
        zipfile.ZipFile(tmp_path / "few.explorer") as few,
        zipfile.ZipFile(tmp_path / "bad.explorer", "w") as bad,
    ):
        for name in whole.namelist():
            bad.writestr(name, (whole if name in ("project.json", "log.arrow") else few).read(name))
    with pytest.raises(explorer.InputError, match="damaged"):
        explorer.load(tmp_path / "bad.explorer")


def test_the_commands(folder, items, tmp_path, capsys):
    def printed(*words):
        assert main(list(map(str, words))) == 0
        return capsys.readouterr().out

    out, options = tmp_path / "items.explorer", ["--dims", 24, "--threads", 1, "--epochs", 20, "--evaluate"]
    command = "train-items", folder / "log.csv", "-o", out, "--catalogue", folder / "catalogue.csv", *options
    assert json.loads(printed(*command, "--json"))["held_out"] == explorer.held_out_scores(items).facts
    expected = [{"label": each.label, "score": each.score} for each in explorer.recommend(items, "t1-1", diverse=True)]
    assert json.loads(printed("recommend", out, "t1-1", "--diverse", "--json")) == expected
    assert "of aisle 1" in printed("recommend", out, "Thing 1 of aisle 1")
    printed("recommend", out, "--all", tmp_path / "top.csv", "-k", 3)
    lines = list(csv.DictReader((tmp_path / "top.csv").read_text().splitlines()))
    assert [line["recommended"] for line in lines if line["item"] == "t1-1"] == [
        each.label for each in items.neighbours("t1-1", 3)
    ]
    assert len(lines) == 3 * len(items)
    assert "Popularity" in printed(*command, "--group", "aisle", "--cold-start", "aisle")
    assert explorer.load(out).is_estimated.sum() == TOPICS
    printed("convert", out, tmp_path / "items.bin")
    assert len(json.loads(printed("recommend", tmp_path / "items.bin", "t1-1", "--diverse", "--json"))) == 10
    assert main(["train-items", str(folder / "log.csv"), "-o", str(folder / "log.csv")]) == 2


@needs_real_data
def test_real_baskets_with_the_defaults():
    space = explorer.train_items(
        DATA / "items" / "retail_baskets.csv.gz", DATA / "items" / "retail_items.csv", evaluate=True
    )
    scores = explorer.held_out_scores(space).scores
    assert scores["vectors"].hit_rate >= 3 * scores["popularity"].hit_rate
    assert scores["vectors"].hit_rate > scores["cooccurrence"].hit_rate
    assert all("TEACUP" in found.name for found in explorer.recommend(space, "GREEN REGENCY TEACUP AND SAUCER", 2))
