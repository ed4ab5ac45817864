import numpy as np
import pytest

import explorer
from explorer.search.analogy import arrows, plane, roles
from explorer.search.expression import analogy_text, as_operand, parse
from explorer.search.finding import SearchOptions, find
from tests.real_data import DATA, GLOVE, as_gensim, needs_real_data

pytestmark = pytest.mark.filterwarnings("ignore:Call to deprecated `init_sims`:DeprecationWarning")


def assert_same(ours, theirs):
    assert [found.label for found in ours] == [label for label, _ in theirs]
    np.testing.assert_allclose([found.score for found in ours], [score for _, score in theirs], atol=2e-6, rtol=1e-5)


def assert_equal_to_gensim(space, reference, a, b, c):
    assert_same(space.neighbours(as_operand(a)), reference.most_similar(a))
    assert_same(space.neighbours(analogy_text(a, b, c)), reference.most_similar([b, c], [a]))
    assert_same(space.neighbours(analogy_text(a, b, c), method="3cosmul"), reference.most_similar_cosmul([b, c], [a]))


def test_neighbours_and_analogies_equal_gensims(blobs):
    reference = as_gensim(blobs)
    for row in range(0, 60, 3):
        assert_equal_to_gensim(blobs, reference, *blobs.labels[row : row + 3])
    assert_same(blobs.neighbours("0.5*w1 - w2 + w3"), reference.most_similar([("w1", 0.5), "w3"], ["w2"]))


@needs_real_data
def test_they_equal_gensims_on_400_000_glove_words():
    space = explorer.load(GLOVE)
    reference = as_gensim(space)
    lines = (DATA / "evaluation" / "questions-words.txt").read_text().lower().splitlines()
    for line in [line for line in lines if not line.startswith(":")][::400]:
        assert_equal_to_gensim(space, reference, *line.split()[:3])
    assert_equal_to_gensim(space, reference, "new-york", "c++", "1990")
    assert space.neighbours("king - man + woman", exclude_inputs=False)[0].label == "king"


@pytest.mark.parametrize("offset", [0, 5000])
def test_dot_and_euclidean_are_exact_even_far_from_the_origin(offset):
    vectors = np.random.default_rng(0).standard_normal((20_000, 8)).astype(np.float32) + np.float32(offset)
    space, precise = explorer.Space(vectors), vectors.astype(np.float64)
    distances = np.linalg.norm(precise - precise[7], axis=1)
    found = space.neighbours("7", metric="euclidean")
    assert [each.row for each in found] == distances.argsort()[1:11].tolist()
    np.testing.assert_allclose([each.score for each in found], np.sort(distances)[1:11])
    dots = space.neighbours("7", exclude_inputs=False, metric="dot")
    np.testing.assert_allclose([each.score for each in dots], -np.sort(-precise @ precise[7])[:10], rtol=1e-6)


@pytest.mark.parametrize("metric", ["cosine", "dot", "euclidean"])
def test_unusable_rows_are_never_neighbours_and_ties_go_to_the_earlier_row(metric):
    space = explorer.Space([[1, 0], [0, 0], [1, 1], [np.nan, 1], [np.inf, 1], [1, 1]], list("abcdef"))
    assert [found.label for found in space.neighbours("a", k=99, metric=metric)] == ["c", "f"]
    with pytest.raises(explorer.InputError, match="has no neighbours"):
        space.neighbours("b", metric=metric)


def test_a_vector_is_a_query_too(blobs):
    assert blobs.neighbours(blobs.vectors[5], k=1) == [("w5", pytest.approx(1), 5)]


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ("w1 - w1", {}, "cancel out"),
        ("1e999*w1", {}, "too large"),
        ("2*w1 + w2", {"method": "3cosmul"}, "takes no weights"),
        ("w1", {"k": 0}, "k must be"),
        ("w1", {"metric": "taxi"}, "cosine or dot or euclidean"),
        ([1, 2], {}, "vector of 12"),
    ],
)
def test_impossible_questions_are_refused(blobs, query, options, message):
    with pytest.raises(explorer.InputError, match=message):
        blobs.neighbours(query, **options)


def test_a_finding_knows_the_other_settings_answer(blobs):
    kept, excluded = (find(blobs, "w0 - 0.1*w1 + 0.1*w4", SearchOptions(exclude_inputs=on)) for on in (False, True))
    assert kept.results[0].label == "w0" != excluded.results[0].label
    assert (kept.other_answer, excluded.other_answer) == (excluded.results[0], kept.results[0])


def test_the_plane_keeps_true_distances_and_measures_what_is_off_it(blobs):
    query = parse("w1 - w0 + w2", blobs.labels)
    assert (roles(query), arrows(query)) == ((0, 1, 2), [(0, 1), (2, None)])
    flat = plane(blobs, query, 10)
    a, b, c = (flat.inputs[row] for row in range(3))
    assert flat.exact
    np.testing.assert_allclose(flat.point, b - a + c, atol=1e-6)
    np.testing.assert_allclose(b - a, [np.linalg.norm(blobs.unit(1) - blobs.unit(0)), 0], atol=1e-6)
    for row in range(3):
        hypotenuse = np.hypot(np.linalg.norm(flat.shadow - flat.inputs[row]), flat.off_plane)
        assert hypotenuse == pytest.approx(np.linalg.norm(blobs.unit(10) - blobs.unit(row)), abs=1e-5)
    assert not plane(blobs, parse("w1 - w0 + w2 + w3", blobs.labels), 10).exact


@pytest.mark.parametrize("metric", ["cosine", "dot", "euclidean"])
@pytest.mark.parametrize("dims", [3, 16, 50])
def test_the_sketch_never_changes_an_answer(monkeypatch, metric, dims):
    monkeypatch.setattr("explorer.space.SKETCHED_VALUES", 0)
    random = np.random.default_rng(dims)
    vectors = random.standard_normal((2003, dims)) * np.exp(3 * random.standard_normal((2003, 1)))
    # Rows that one byte a value cannot tell apart, a dimension that dwarfs the rest, ties, and rows with no direction.
    vectors[100:300] = vectors[0] * (1 + 1e-3 * random.standard_normal((200, dims)))
    vectors[300:600, 0] *= 1000
    vectors[600:620] = vectors[1]
    vectors[700], vectors[701, 0] = 0, np.nan
    space = explorer.Space(vectors.astype(np.float32))
    exact = space.working.astype(float)
    for row in (0, 1, 300, 2002):
        with np.errstate(invalid="ignore"):
            scores = {
                "cosine": (exact * exact[row]).sum(axis=1) / np.linalg.norm(exact, axis=1),
                "dot": (exact * exact[row]).sum(axis=1),
                "euclidean": -np.square(exact - exact[row]).sum(axis=1),
            }[metric]
        scores[[700, 701]] = -np.inf
        found = space.neighbours(space.working[row], 30, metric=metric)
        assert [each.row for each in found] == np.argsort(-scores, kind="stable")[:30].tolist()
    assert "sketch" in vars(space)


@pytest.mark.parametrize("method", ["3cosadd", "3cosmul"])
def test_a_search_among_some_rows_equals_the_full_ranking_without_the_others(blobs, method):
    everything = blobs.neighbours("w0 - w1 + w2", 300, method=method)
    for among in (np.arange(300) % 7 == 0, list(range(0, 300, 7))):
        found = blobs.neighbours("w0 - w1 + w2", 5, method=method, among=among)
        assert found == [each for each in everything if each.row % 7 == 0][:5]
    assert blobs.neighbours("w0", among=[]) == []
    with pytest.raises(explorer.InputError, match="among must be whole numbers below 300"):
        blobs.neighbours("w0", among=[300])


def test_a_typed_vector_is_a_query(blobs):
    for text in (str(blobs.vectors[9].tolist()), str(blobs.vectors[9])):
        assert blobs.neighbours(text, 1)[0].label == "w9"
    with pytest.raises(explorer.InputError, match="a vector of 12 finite numbers"):
        blobs.neighbours("[1, 2]")
