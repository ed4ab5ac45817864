import numba
import numpy as np
import pytest

import explorer
from explorer import compiling
from explorer.projection import cache, nonlinear, umap_engine
from explorer.projection.pca import pca, principal_axes
from explorer.projection.settings import UmapSettings


def groups_stay_together(points, groups=3):
    distances = np.linalg.norm(points[:300, np.newaxis] - points, axis=2)
    return (distances.argsort(axis=1)[:, 1:6] % groups == np.arange(300)[:, np.newaxis] % groups).all()


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_umap_keeps_groups_and_a_seed_repeats(blobs, metric):
    first, again, other = (explorer.project(blobs, metric=metric, seed=seed) for seed in (0, 0, 1))
    assert first.shape == (300, 2)
    assert groups_stay_together(first)
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("backend", ["rinnd", "pynndescent"])
def test_each_neighbour_back_end_repeats_on_a_larger_space(blobs, monkeypatch, backend):
    pytest.importorskip(backend)
    monkeypatch.setattr(umap_engine, "neighbour_backend", lambda: backend)
    noise = np.random.default_rng(0).standard_normal((6000, 12), np.float32)
    space = explorer.Space(np.tile(blobs.vectors, (20, 1)) + noise)
    statuses = []
    points = explorer.project(space, epochs=60, progress=statuses.append)
    assert groups_stay_together(points)
    np.testing.assert_array_equal(points, explorer.project(space, epochs=60))
    fractions = [status.fraction for status in statuses if status.fraction is not None]
    assert (fractions, fractions[-1]) == (sorted(fractions), 1)


@pytest.mark.parametrize("lay_out", [pca, explorer.project])
@pytest.mark.parametrize("distinct", [1, 2, 3, 10, 11, 40])
def test_few_identical_and_unusable_rows_get_a_finite_layout(blobs, lay_out, distinct):
    rows = blobs.vectors[:distinct]
    points = lay_out(explorer.Space(np.vstack([rows, rows, np.zeros(12), np.full(12, np.nan), np.full(12, np.inf)])))
    assert np.isfinite(points).all()
    np.testing.assert_array_equal(points[:distinct], points[distinct:-3])
    assert len(np.unique(points, axis=0)) == distinct + 1
    assert np.isfinite(lay_out(explorer.Space(rows))).all()


def test_a_space_of_nothing_but_zeros_has_a_layout():
    assert explorer.project(explorer.Space(np.zeros((20, 5)))).tolist() == [[0, 0]] * 20


def test_two_dimensions_are_drawn_as_they_are():
    vectors = np.vstack([np.random.default_rng(0).standard_normal((50, 2), np.float32), np.zeros(2, np.float32)])
    np.testing.assert_array_equal(explorer.project(explorer.Space(vectors)), vectors)


def test_pca_equals_the_singular_value_decomposition():
    space = explorer.Space(np.random.default_rng(0).standard_normal((500, 80)) * 0.95 ** np.arange(80))
    unit = space.unit(slice(None))
    left, sizes, _ = np.linalg.svd(unit - unit.mean(axis=0), full_matrices=False)
    np.testing.assert_allclose(np.abs(pca(space)), np.abs(left[:, :2] * sizes[:2]), atol=1e-3)


def test_settings_outside_their_limits_are_refused(blobs):
    with pytest.raises(explorer.InputError, match="neighbours must be a whole number from 2 to 200, not 1"):
        explorer.project(blobs, neighbours=1)


def test_the_cache_follows_content_and_settings_and_survives_damage(blobs, home):
    def was_computed(space, **settings):
        statuses = []
        layouts.append(nonlinear.cached_umap(space, UmapSettings(**settings), progress=statuses.append).points)
        return bool(statuses)

    layouts = []
    assert was_computed(blobs)
    assert not was_computed(explorer.Space(blobs.vectors.copy()))
    (entry,) = home.rglob("*.xy")
    entry.write_bytes(entry.read_bytes()[::-1])
    assert was_computed(blobs)
    np.testing.assert_array_equal(layouts[1:], layouts[:2])
    assert was_computed(blobs, seed=1)
    assert was_computed(explorer.Space(blobs.vectors[::-1]))


def test_the_cache_drops_the_least_recently_used_layout(monkeypatch, home):
    monkeypatch.setattr(cache, "MOST_BYTES", 2000)
    points = np.zeros((100, 2), np.float32)
    for age, key in enumerate("ab"):
        cache.keep(key, points)
        cache.os.utime(next(home.rglob(f"{key}.xy")), (age, age))
    cache.fetch("a", 100)
    cache.keep("c", points)
    assert [key for key in "abc" if cache.fetch(key, 100) is not None] == ["a", "c"]


def test_a_wait_for_the_compiler_is_explained_only_when_there_is_one(monkeypatch):
    monkeypatch.setattr(compiling, "QUIET_SECONDS", -1)
    double = numba.njit(lambda x: 2 * x)
    for expected in (["Compiling"], []):
        statuses = []
        with compiling.explaining_compilation(statuses.append, "Compiling"):
            double(1)
        assert [status.text for status in statuses] == expected


def test_pca_names_each_axis_with_its_share_of_the_variance(blobs):
    unit = blobs.unit(slice(None))
    variances = np.linalg.svd(unit - unit.mean(axis=0), compute_uv=False) ** 2
    expected = [f"PC {at + 1}: {variances[at] / variances.sum():.1%} of variance" for at in range(3)]
    assert [high for _, high in principal_axes(blobs, 3).ends] == expected


def test_axes_of_words_are_cosines_and_layouts_can_be_solid(blobs):
    unit = blobs.unit(slice(None))
    across = (unit[0] - unit[1]) / np.linalg.norm(unit[0] - unit[1])
    np.testing.assert_allclose(
        explorer.project(blobs, axes=["w0 - w1", "w2"]).T, [unit @ across, unit @ unit[2]], atol=1e-6
    )
    solid = explorer.project(blobs, dims=3)
    assert solid.shape == (300, 3)
    assert groups_stay_together(solid)
