import json
from html.parser import HTMLParser

import numpy as np
import pytest
from scipy import stats

import explorer
from explorer.cli import main
from explorer.formats.benchmarks import read_word_tests
from explorer.judging.built_in import published_tests
from explorer.study import Embedder
from tests.real_data import DATA, needs_real_data


def words(start, stop, step=1):
    return [f"w{row}" for row in range(start, stop, step)]


def rotated(space, dims=None):
    random = np.random.default_rng(3)
    turn, order = (
        np.linalg.qr(random.standard_normal((dims or space.dims, space.dims)))[0],
        random.permutation(len(space)),
    )
    return explorer.Space(space.working[order] @ turn.T, space.labels.take(order))


@pytest.mark.parametrize("sizes", [(5, 7), (7, 5), (14, 14)])
def test_weat_equals_its_definition(blobs, sizes):
    test = {
        "X": words(10, 10 + sizes[0]),
        "Y": [*words(50, 50 + sizes[1]), "gone"],
        "A": words(0, 9, 3),
        "B": ["W1", "w4"],
    }
    (found,) = explorer.bias(blobs, [test])
    cosines = blobs.unit(slice(None)) @ blobs.unit(slice(None)).T
    leaning = cosines[:, [0, 3, 6]].mean(axis=1, dtype=float) - cosines[:, [1, 4]].mean(axis=1, dtype=float)
    x, y = leaning[10:][: sizes[0]], leaning[50:][: sizes[1]]
    assert found.effect_size == pytest.approx((x.mean() - y.mean()) / np.append(x, y).std(ddof=1), abs=1e-5)
    theirs = stats.permutation_test(
        (x, y), lambda x, y, axis: x.sum(axis) - y.sum(axis), alternative="greater", n_resamples=20_000, rng=0
    )
    assert found.p_value == pytest.approx(theirs.pvalue, abs=1e-9 if found.is_exact else 0.015)
    assert (found.missing, found.is_exact) == (["gone"], sizes[0] < 14)


@needs_real_data
def test_the_published_tests():
    assert [test.sets for test in published_tests()] == [
        test.sets for test in read_word_tests(DATA / "bias" / "weat.json")
    ]
    found = {each.id: each for each in explorer.bias(explorer.load(DATA / "bias" / "weat7_glove840B_32words.txt"))}
    assert round(found["WEAT7"].effect_size, 3) == 1.055
    assert (found["WEAT1"].effect_size, found["WEAT1"].missing[0]) == (None, "aster")


def test_a_direction_is_found_and_removing_it_leaves_the_sides_together():
    """Dimension 0 is the direction, and dimension 1 goes along with it in all but the pairs."""
    random = np.random.default_rng(0)
    vectors, sides = random.standard_normal((400, 12)), np.resize([1, -1], 400)
    vectors[:, 0], vectors[:, 1] = 3 * sides, 3 * sides
    vectors[1:10:2, 1:] = vectors[0:10:2, 1:]
    space = explorer.Space(vectors, words(0, 400))
    found = explorer.direction(space, [(f"w{row}", f"w{row + 1}") for row in range(0, 10, 2)], ["w20", "w21", "gone"])
    assert found.vector == pytest.approx(np.eye(12)[0], abs=1e-5)
    assert (np.sign(found.values).tolist(), found.missing) == ([1, -1], ["gone"])
    after, found = explorer.without_direction(space, found)
    assert after.vectors == pytest.approx(vectors * (np.arange(12) > 0), abs=1e-4)
    assert found.removal.same_side[1] > 0.9
    assert "hides bias" in found.section().caption
    for pairs, listed, cause in (
        ([], ["w1"], "pairs is empty"),
        ([("w0", "w1")], [], "words is empty"),
        ([("a", "b")], ["w1"], "none of the pairs"),
        (["w1"], ["w1"], "not a pair"),
    ):
        with pytest.raises(explorer.InputError, match=cause):
            explorer.direction(space, pairs, listed)


def test_outcomes_by_group(shop):
    found = explorer.outcomes(shop, ["w0", "w3", "w1 + w4", "gone"], "kind", 10)
    assert [each[:3] for each in found.groups] == [("hat", 2 / 3, 1 / 3), ("Mug", 1 / 3, 1 / 3), ("=pen", 0, 1 / 3)]
    assert found.missing == ["gone"]
    for queries, by, cause in (
        ([" "], "kind", "empty"),
        ("w0", "size", "no column “size”"),
        ("gone", "kind", "not in this space"),
    ):
        with pytest.raises(explorer.InputError, match=cause):
            explorer.outcomes(shop, queries, by)


def test_health_finds_what_was_planted_and_centring_cures_it():
    vectors = np.random.default_rng(0).standard_normal((600, 40)) * np.repeat([1, 0.01], [30, 10]) + 1
    vectors[0], vectors[[1, 2]], vectors[[3, 4, 5]] = 1, [[0], [np.nan]], vectors[6]
    space = explorer.Space(vectors, words(0, 600))
    found, unit = explorer.health(space), space.unit(space.usable_rows)
    cosines = unit @ unit.T - 3 * np.eye(598)
    assert (found.unusable.tolist(), found.twins.tolist(), found.duplicates) == ([1, 2], [3, 4, 5, 6], 3)
    assert found.anisotropy == pytest.approx(cosines[~np.eye(598, dtype=bool)].mean(), abs=1e-5)
    assert 27 < found.effective_dimension < 30
    assert found.hub_names[0] == "w0"
    assert len(found.never_a_neighbour) == pytest.approx(598 - len(np.unique(np.argsort(-cosines)[:, :10])), abs=3)
    space = space.with_study(space.study.made_by(Embedder("some/model")))
    after = explorer.centred(space, drop=2)
    assert abs(explorer.health(after).anisotropy) < 0.01
    assert np.linalg.matrix_rank(after.working[after.usable_rows], tol=1e-3) == 38
    assert (after.vectors[1] == 0).all()
    assert after.study.embedder is None


@pytest.mark.parametrize("dims", [None, 30])
def test_a_rotated_copy_overlaps_fully_despite_ties(blobs, dims):
    space = explorer.Space(np.vstack([blobs.vectors, np.repeat(blobs.vectors[:1], 30, axis=0)]), words(0, 330))
    for pair in ((space, rotated(space, dims)), (rotated(space, dims), space)):
        found = explorer.compare(*pair)
        assert (found.overlap, found.cosines.min()) == (1, pytest.approx(1, abs=1e-4))


def test_words_that_moved_are_found_in_spaces_of_other_sizes(blobs):
    vectors = blobs.vectors.copy()
    vectors[[7, 8]] = vectors[[8, 7]]
    other = rotated(explorer.Space(vectors[:250], [label.upper() for label in blobs.labels[:250]]))
    found = explorer.compare(blobs, other, maps=True)
    assert (found.shared, sorted(found.labels.take(found.changed[:2]))) == (250, ["w7", "w8"])
    assert [{int(label[1:]) % 3 for label in side} for side in found.lists_of("w7")] == [{1}, {2}]
    moves = np.linalg.norm(found.points[0] - found.points[1], axis=1)
    assert set(np.argsort(-moves)[:2]) == set(found.changed[:2])
    with pytest.raises(explorer.InputError, match="no label in common.* “w0” and “a”"):
        explorer.compare(blobs, explorer.Space(np.eye(3), list("abc")))


def test_the_report_is_self_contained_and_labels_stay_text(blobs, tmp_path):
    nasty = "</table><script>alert(1)</script><img src='http://x/'>"
    space = explorer.Space(blobs.vectors, [f"{row}{nasty}" for row in range(300)])
    findings = explorer.health(space), explorer.compare(space, space, names=(nasty, '"><b onclick=x>'), maps=True)
    explorer.report(tmp_path / "report.html", *findings, title=nasty)
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda *tag: tags.append(tag), texts.append
    parser.feed((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert not {"script", "img", "link", "a"} & {tag for tag, _ in tags}
    assert not {"src", "href", "onclick"} & {name for _, attributes in tags for name, _ in attributes}
    assert sum(tag == "svg" for tag, _ in tags) == 4
    assert f"7{nasty}" in texts


def test_the_commands(shop, tmp_path, capsys):
    def printed(*words):
        assert main(list(map(str, words))) == 0
        return capsys.readouterr().out

    file, other, page = tmp_path / "shop.parquet", tmp_path / "other.txt", tmp_path / "page.html"
    explorer.save(shop, file)
    explorer.save(rotated(shop), other)
    (tmp_path / "q.txt").write_text(": one\nw0 w1 w3 w4\n: none\na b c d\n")
    (tmp_path / "pairs.txt").write_text("".join(f"w0 w{row} {row % 3}\n" for row in range(1, 20)))
    (tmp_path / "tests.json").write_text(
        json.dumps([{"id": "mine", "X": words(0, 9, 3), "Y": words(1, 9, 3), "A": ["w30"], "B": ["w31", "gone"]}])
    )
    evaluating = "evaluate", file, "--analogies", tmp_path / "q.txt", "--similarity", tmp_path / "pairs.txt", "--health"
    result = json.loads(printed(*evaluating, "--json", "--report", page), parse_constant=pytest.fail)
    assert (result["answered"], result["coverage"], result["sections"][1]["accuracy"]) == (1, 0.5, None)
    assert {"accuracy", "accuracy_with_inputs", "similarity", "health"} <= set(result)
    assert page.read_text(encoding="utf-8").count("<section>") == 3
    assert "Spearman correlation" in printed(*evaluating)
    assert "Anisotropy" in printed("evaluate", file)
    (result,) = json.loads(printed("bias", file, "--tests", tmp_path / "tests.json", "--json"))
    assert result == {"id": "mine", "effect_size": pytest.approx(1.8, abs=0.05), "p_value": 0.05, "missing": ["gone"]}
    assert "hides bias" in printed(
        "bias", file, "--pairs", "w0 w1, w3 w4", "--words", "w6 w7", "--remove", tmp_path / "fair.npy"
    )
    assert json.loads(printed("bias", file, "--by", "kind", "--query", "w0", "--json"))["groups"][0]["ratio"] == 3
    assert json.loads(printed("compare", file, other, "--json"))["overlap"] == 1
    assert "Nearest to “w5”" in printed("compare", file, other, "--word", "w5")
    printed("convert", file, tmp_path / "centred.npy", "--centre")
    assert np.abs(np.load(tmp_path / "centred.npy").mean(axis=0)).max() < 1e-5
    assert main(["bias", str(file)]) == main(["evaluate", str(file), "--report", str(file)]) == 2
