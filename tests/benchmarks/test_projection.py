import numpy as np
import pytest
from scipy.spatial import KDTree

import explorer
from tests.benchmarks.report import ratio, timed


def neighbours_kept(space, points):
    """The share of a row's 15 nearest by cosine that are among its 15 nearest on the map, over 500 rows."""
    rows = np.random.default_rng(0).choice(len(space), 500, replace=False)
    true = np.argsort(-space.unit(rows) @ space.unit(slice(None)).T)[:, 1:16]
    mapped = KDTree(points).query(points[rows], 16)[1][:, 1:]
    return np.mean([len(np.intersect1d(a, b)) / 15 for a, b in zip(true, mapped, strict=True)])


@pytest.mark.filterwarnings("ignore:compatibility_layout was not set")
@pytest.mark.parametrize("rows", [10_000, 100_000])
def test_umap(glove, rows):
    import umap

    def stock(space):
        return umap.UMAP(metric="cosine").fit_transform(space.working.copy())

    space, warm_up = explorer.Space(glove.working[:rows]), explorer.Space(glove.working[:5000])
    explorer.project(warm_up)
    stock(warm_up)
    (ours, our_points), (theirs, their_points) = timed(lambda: explorer.project(space)), timed(lambda: stock(space))
    our_kept, their_kept = neighbours_kept(space, our_points), neighbours_kept(space, their_points)
    ratio(
        f"UMAP, {rows:,} x 50", ours, "stock umap-learn", theirs, f"neighbours kept {our_kept:.0%} and {their_kept:.0%}"
    )
    assert our_kept >= their_kept
