import numpy as np
import pytest

import explorer
from explorer.analysis.naming import region_names
from explorer.analysis.regions import find_regions
from explorer.analysis.ward import merge_down
from explorer.drawing.viewport import map_points
from explorer.scene import sample_scene

TOPICS = ["violin", "glacier", "mortgage", "東京"]


def islands(labels=None, metadata=None):
    """Four islands; row i is on island i % 4."""
    random, homes = np.random.default_rng(0), np.arange(120) % 4
    vectors = np.eye(4, 8)[homes] + 0.05 * random.standard_normal((120, 8))
    points = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])[homes] + 0.04 * random.standard_normal((120, 2))
    space = explorer.Space(vectors, labels, metadata)
    regions = find_regions(space, map_points(points))
    return regions, [region_names(space, regions)[number] for number in regions.membership(0)[:4]]


def test_levels_nest_and_cover_every_row():
    scene = sample_scene()
    regions = scene.charts["umap"].regions
    parents, sizes = (np.array([getattr(each, name) for each in regions.all]) for name in ("parent", "size"))
    assert np.bincount([region.level for region in regions.all]).tolist() == [16, 90, 500]
    for level in (1, 2):
        np.testing.assert_array_equal(parents[regions.membership(level)], regions.membership(level - 1))
    np.testing.assert_array_equal(regions.sizes_among(np.arange(20_000)), sizes)
    homes = regions.membership(0)[
        [scene.space.labels.index(word) for word in ("guitar", "violin", "sulfate", "chloride")]
    ]
    assert homes[0] == homes[1] != homes[2] == homes[3]


def test_with_every_border_open_the_merging_is_wards():
    from scipy.cluster.hierarchy import fcluster, linkage

    means = np.random.default_rng(0).standard_normal((40, 5), np.float32)
    expected = fcluster(linkage(means, "ward"), 6, "maxclust")
    (cut,) = merge_down(means, np.ones(40), np.column_stack(np.triu_indices(40, 1)), np.array([6]))
    np.testing.assert_array_equal(cut[:, np.newaxis] == cut, expected[:, np.newaxis] == expected)


def test_islands_become_regions_named_by_their_own_words():
    regions, names = islands([f"{TOPICS[row % 4]}{'s' * (row // 4)}" for row in range(120)])
    np.testing.assert_array_equal(regions.membership(0), np.tile(regions.membership(0)[:4], 30))
    assert all(term.startswith(topic) for topic, terms in zip(TOPICS, names, strict=True) for term in terms)


@pytest.mark.parametrize("in_column", [False, True])
def test_texts_are_named_by_what_sets_them_apart(in_column):
    texts = [f"Please explain the {TOPICS[row % 4].title()} to me, case {row}" for row in range(120)]
    _, names = islands([f"{row}A" for row in range(120)], {"text": texts}) if in_column else islands(texts)
    assert [terms[0] for terms in names] == TOPICS


def test_rows_with_no_words_have_numbered_regions():
    assert sorted(islands()[1]) == [(f"Region {number}",) for number in range(1, 5)]
