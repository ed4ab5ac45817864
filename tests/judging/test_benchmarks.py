import codecs

import numpy as np
import pytest
from scipy import stats

import explorer
from explorer.formats.benchmarks import benchmark_kind, read_analogies, read_scored_pairs
from explorer.scene import sample_scene
from tests.real_data import DATA, GLOVE, as_gensim, needs_real_data


@pytest.fixture
def grid(tmp_path):
    """Word `xIyJ` is thing I in form J, with noise. Some come again in capitals, and two rows are unusable."""
    random = np.random.default_rng(0)
    things, forms = random.standard_normal((1200, 1, 20)), 0.5 * random.standard_normal((4, 20))
    vectors = (things + forms + 0.35 * random.standard_normal((1200, 4, 20))).reshape(-1, 20)
    labels = [f"x{thing}y{form}" for thing in range(1200) for form in range(4)]
    lines = []
    for form in (1, 2, 3):
        lines.append(f": form {form}")
        lines += [f"X{i}y0 x{i}y{form} x{j}y0 x{j}y{form}" for i, j in random.integers(1250, size=(900, 2)) if i != j]
    (tmp_path / "questions.txt").write_text("\n".join(lines))
    vectors = np.vstack([vectors, vectors[:600] + 0.05 * random.standard_normal((600, 20))])
    return explorer.Space(vectors.astype(np.float32), labels + [label.upper() for label in labels[:600]])


@pytest.mark.parametrize("top", [3001, 30_000])
def test_analogies_equal_gensims_and_a_plain_search(grid, tmp_path, top):
    found = explorer.evaluate(grid, tmp_path / "questions.txt", top)
    accuracy, sections = as_gensim(grid).evaluate_word_analogies(tmp_path / "questions.txt", restrict_vocab=top)
    assert 0.1 < found.accuracy == accuracy < 0.95
    for theirs in sections[:-1]:
        ours = found.sections[theirs["section"]]
        assert (ours.answered, round(ours.answered * ours.accuracy)) == (
            len(theirs["correct"] + theirs["incorrect"]),
            len(theirs["correct"]),
        )
    unit, (a, b, c, right) = grid.unit(slice(top)), found.rows.T
    kept = ((unit[b] - unit[a] + unit[c]) @ unit.T).argmax(axis=1) % 4800
    alone = unit[c] @ unit.T
    for inputs in (a, b, c):
        alone[np.arange(len(unit)) % 4800 == inputs[:, np.newaxis]] = -2
    expected = (
        np.mean(kept == right),
        np.mean((kept == a) | (kept == b) | (kept == c)),
        np.mean(alone.argmax(axis=1) % 4800 == right),
    )
    assert found.total[3:] == pytest.approx(expected)


def test_unusable_rows_are_never_answers(tmp_path):
    space = explorer.Space(
        [[0, 0, 0], [np.nan] * 3, [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, -1, -1]], ["zero", "nan", *"abcd"]
    )
    (tmp_path / "q.txt").write_text("a b c d\na b c zero\n")
    found = explorer.evaluate(space, tmp_path / "q.txt")
    assert (found.total[:3], found.missing) == ((2, 1, 1.0), {"zero": 1})


def test_the_built_in_questions_suit_the_sample(blobs):
    total = explorer.evaluate(sample_scene().space).total
    assert total.answered > 0.9 * total.questions > 1200
    assert total.accuracy > max(total.accuracy_with_inputs, total.baseline)
    with pytest.raises(explorer.InputError, match="No question has all four words.* lacks"):
        explorer.evaluate(blobs)


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + ": one\r\nKöln b  c d \r\n\r\n".encode(),
        ": one\t\t\t\nKöln\tb\tc\td\n".encode("utf-16"),
        ": one;;;\nKöln;b;c;d\n;;;\n".encode("cp1252"),
        '# mine\n": one"\n"Köln b c d"\n'.encode(),
    ],
)
def test_questions_as_they_are_saved(tmp_path, data):
    (tmp_path / "q.txt").write_bytes(data)
    assert read_analogies(tmp_path / "q.txt") == {"one": [["Köln", "b", "c", "d"]]}


@pytest.mark.parametrize(
    "text",
    [
        "# Word 1\tWord 2\tHuman\nold\tnew\t1.5\n1990\tcat\t7\n",
        "Word 1,Word 2,Human (mean),1,2\r\nold,new,1.5,1,2\r\n1990,cat,7,7,7\r\n,,,,\r\n",
        "word1\tword2\tPOS\tSimLex999\tconc\nold\tnew\tA\t1.5\t2.7\n1990\tcat\tN\t7\t3\n",
        "My pairs;;\nold;new;1,5\n1990;cat;7\n",
        ",first,second,score\n0,old,new,1.5\n1,1990,cat,7\n",
        "old new 1.5\n1990 cat 7",
    ],
)
def test_pairs_as_they_are_saved(tmp_path, text):
    (tmp_path / "pairs.txt").write_text(text)
    assert read_scored_pairs(tmp_path / "pairs.txt") == [("old", "new", 1.5), ("1990", "cat", 7)]


@pytest.mark.parametrize(
    ("judge", "text", "cause"),
    [
        (explorer.evaluate, ": empty\n", "no questions"),
        (explorer.evaluate, ": s\nw1 w2 w3 w4\nw1 w2 w3\n", "line 3, “w1 w2 w3”, is not four words"),
        (explorer.word_similarity, "just some words\n", "no scored pairs"),
        (explorer.word_similarity, "w1 w2 3\nw1 w3 high\n", "line 2, .* is not two words and a score"),
        (explorer.word_similarity, "cat dog 3\n" * 5, "both words of 0 of the pairs.* lacks cat, dog"),
        (explorer.word_similarity, "".join(f"w3 w{n} 3\n" for n in range(4, 9)), "same score"),
        (explorer.bias, "{", "not JSON"),
        (explorer.bias, "[]", "no tests"),
        (explorer.bias, '{"X": [], "Y": ["a"], "A": ["a"], "B": ["a"]}', "“X” .* is empty"),
        (explorer.bias, '{"X": ["a"], "Y": ["a"], "A": ["a"]}', "needs a list of words under B"),
        (explorer.bias, '{"X": ["a"], "Y": ["a"], "A": ["a"], "B": ["b"]}', "No test can be run.* lacks a, b"),
    ],
)
def test_refusals(blobs, tmp_path, judge, text, cause):
    (tmp_path / "test.txt").write_text(text)
    with pytest.raises(explorer.InputError, match=cause):
        judge(blobs, tmp_path / "test.txt")


def test_spearman_equals_scipys_with_ties_and_its_interval_is_a_bootstraps(blobs, tmp_path):
    random = np.random.default_rng(0)
    rows = random.integers(300, size=(400, 2))
    cosines = (blobs.unit(rows[:, 0]) * blobs.unit(rows[:, 1])).sum(axis=1)
    scores = np.round(3 * cosines + 2 * random.standard_normal(400))
    lines = [f"W{one}\tw{other}\t{score}" for (one, other), score in zip(rows, scores, strict=True)]
    (tmp_path / "pairs.tsv").write_text("\n".join([*lines, "w1\tnothing\t3"]))
    found = explorer.word_similarity(blobs, tmp_path / "pairs.tsv")
    assert found.spearman == pytest.approx(stats.spearmanr(scores, cosines).statistic, abs=1e-4)
    draws = [stats.spearmanr(scores[some], cosines[some]).statistic for some in random.integers(400, size=(400, 400))]
    assert found.interval == pytest.approx(np.quantile(draws, (0.025, 0.975)), abs=0.02)
    assert found.missing == ["nothing"]


def test_other_files_are_not_taken_for_tests(blobs_file, corpus_file, tmp_path):
    (tmp_path / "facts.csv").write_text("word,kind,count\n" + "".join(f"w{n},k{n % 3},{n}\n" for n in range(50)))
    assert [benchmark_kind(path) for path in (blobs_file, corpus_file, tmp_path / "facts.csv")] == [None] * 3


@needs_real_data
def test_glove_scores_as_in_gensim():
    glove, folder = explorer.load(GLOVE), DATA / "evaluation"
    theirs = as_gensim(glove)
    assert (
        explorer.evaluate(glove, folder / "questions-words.txt").accuracy
        == theirs.evaluate_word_analogies(folder / "questions-words.txt", restrict_vocab=30_000)[0]
    )
    for name in ("wordsim353.tsv", "simlex999.txt"):
        assert explorer.word_similarity(glove, folder / name).spearman == pytest.approx(
            theirs.evaluate_word_pairs(folder / name)[1].statistic, abs=1e-5
        )
    kinds = [benchmark_kind(path) for path in (*sorted(folder.iterdir()), DATA / "bias" / "weat.json")]
    assert kinds == ["analogies", "similarity", "similarity", "association"]


@pytest.mark.parametrize("score", ["", "n/a", "#DIV/0!", "about 6.5", "6.5.", "６．５"])
@pytest.mark.parametrize("heading", ["", "first,second,score\n"])
def test_a_first_pair_with_a_spoilt_score_is_not_taken_for_a_heading(tmp_path, heading, score):
    (tmp_path / "pairs.csv").write_text(f"{heading}love,hate,{score}\nold,new,1.5\ncat,dog,7\n")
    with pytest.raises(explorer.InputError, match=f"line {1 + bool(heading)}, “love hate"):
        read_scored_pairs(tmp_path / "pairs.csv")
