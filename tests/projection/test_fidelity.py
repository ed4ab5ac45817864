import numpy as np
import pytest
from scipy.spatial.distance import cdist

import explorer
from explorer.projection import blocks, umap_engine
from explorer.projection.settings import UmapSettings
from explorer.scene import sample_scene
from explorer.search.bulk import nearest_rows


@pytest.fixture(scope="module")
def words():
    return explorer.Space(sample_scene().space.vectors[:6000])


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_neighbours_kept_equals_its_definition(blobs, metric):
    space = explorer.Space(blobs.vectors + 1000 * (metric == "euclidean"))
    points = explorer.project(blobs, method="pca")
    true, shown = (
        cdist(space.vectors, space.vectors, metric).argsort()[:, 1:16],
        cdist(points, points).argsort()[:, 1:16],
    )
    expected = [len(np.intersect1d(a, b)) / 15 for a, b in zip(true, shown, strict=True)]
    np.testing.assert_array_equal(np.sort(nearest_rows(space, np.arange(300), 15, metric)), np.sort(true))
    np.testing.assert_allclose(explorer.neighbours_kept(space, points, metric=metric, by_row=True), expected, atol=1e-6)
    assert explorer.neighbours_kept(space, points, metric=metric) == pytest.approx(np.mean(expected))


def test_copies_count_as_kept_and_unusable_rows_have_no_share(blobs):
    space = explorer.Space(np.vstack([np.repeat(blobs.vectors[:12], 40, axis=0), np.zeros(12)]))
    points = explorer.project(space)
    np.testing.assert_array_equal(explorer.neighbours_kept(space, points, by_row=True), [1] * 480 + [np.nan])
    assert explorer.neighbours_kept(space, points) == 1
    with pytest.raises(explorer.InputError, match="481 x 2 finite numbers"):
        explorer.neighbours_kept(space, points[1:])


def test_sharpening_keeps_more_neighbours_than_classic_umap_and_fills_the_view(words):
    sharp, classic = explorer.project(words), explorer.project(words, classic=True)
    assert explorer.neighbours_kept(words, sharp) > 1.2 * explorer.neighbours_kept(words, classic)
    assert (np.histogram2d(*sharp.T, 20)[0] > 0).mean() > 0.5
    assert UmapSettings(min_dist=0.05).is_classic


def test_rows_without_groups_do_not_fall_into_a_dot():
    noise = explorer.Space(np.random.default_rng(0).standard_normal((2000, 50)))
    sharp, classic = explorer.project(noise), explorer.project(noise, classic=True)
    assert explorer.neighbours_kept(noise, sharp) > 1.3 * explorer.neighbours_kept(noise, classic)


def test_a_search_in_blocks_finds_the_true_neighbours_and_reports_on_the_way(words, monkeypatch, capsys):
    monkeypatch.setattr(blocks, "MOST_ROWS_WHOLE", 1000)
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 1500)
    rows, distances = umap_engine.neighbour_graph(words.unit(slice(None)), 16, UmapSettings(), lambda status: None)
    true = nearest_rows(words, np.arange(6000), 15)
    assert np.mean([len(np.intersect1d(a, b)) for a, b in zip(true, rows[:, 1:], strict=True)]) > 0.85 * 15
    assert (rows[:, 0] == np.arange(6000)).all()
    assert (np.diff(distances) >= 0).all()
    statuses = []
    explorer.project(words, progress=statuses.append)
    fractions = [status.fraction for status in statuses if status.fraction is not None]
    assert fractions == sorted(fractions)
    assert np.diff([0, *fractions, 1]).max() < 0.1
    assert sum("sketching" in status.text for status in statuses) > 3
    assert capsys.readouterr().out == ""


def test_a_new_vector_lands_among_its_kind(blobs):
    known = blobs.take(np.arange(270))
    points = explorer.project(known)
    for row in range(270, 300):
        nearest = np.linalg.norm(points - explorer.place(known, points, blobs.vectors[row]), axis=1).argmin()
        assert nearest % 3 == row % 3
    np.testing.assert_allclose(explorer.place(known, points, "w5"), points[5], atol=1e-4)


def test_many_separate_clusters_stay_with_their_broad_groups():
    random, clusters = np.random.default_rng(0), np.arange(4000) % 200
    centres = random.standard_normal((200, 40)) + 1.5 * random.standard_normal((10, 40))[np.arange(200) % 10]
    points = explorer.project(explorer.Space(centres[clusters] + 0.3 * random.standard_normal((4000, 40))))
    middles = points.reshape(20, 200, 2).mean(axis=0)
    assert (cdist(middles, middles).argsort()[:, 1:4] % 10 == np.arange(200)[:, np.newaxis] % 10).mean() > 0.7
