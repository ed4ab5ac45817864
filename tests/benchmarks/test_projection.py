"""Layouts beside their peers. openTSNE is used if it is installed."""

import numpy as np
import pytest
from pyarrow import csv, string
from scipy.spatial import KDTree
from scipy.stats import spearmanr

import explorer
from tests.benchmarks.generated import clustered
from tests.benchmarks.report import ratio, timed
from tests.real_data import DATA, needs_real_data

pytestmark = pytest.mark.filterwarnings("ignore:compatibility_layout was not set")


def quality(space, points):
    """The neighbours kept; the rank correlation of random distances; the share of the view used."""
    random, unit = np.random.default_rng(0), space.unit(slice(None))
    rows, (ones, others) = random.choice(len(space), 500, replace=False), random.integers(len(space), size=(2, 100_000))
    true = np.argsort(-unit[rows] @ unit.T)[:, 1:16]
    mapped = KDTree(points).query(points[rows], 16)[1][:, 1:]
    kept = np.mean([len(np.intersect1d(a, b)) / 15 for a, b in zip(true, mapped, strict=True)])
    order = spearmanr(-(unit[ones] * unit[others]).sum(axis=1), np.hypot(*(points[ones] - points[others]).T))[0]
    return kept, order, (np.histogram2d(*points.T, 40)[0] > 0).mean()


def stock(space):
    import umap

    return umap.UMAP(metric="cosine").fit_transform(space.working.copy())


def compare(title, space, peer=stock, peer_name="stock umap-learn"):
    for rows in (3000, 5000):
        for lay_out in (explorer.project, peer):
            lay_out(explorer.Space(space.working[:rows]))
    (ours, our_points), (theirs, their_points) = timed(lambda: explorer.project(space)), timed(lambda: peer(space))
    kept, order, filled = zip(quality(space, our_points), quality(space, their_points), strict=True)
    remark = "kept {:.1%} and {:.1%}, order {:.2f} and {:.2f}, filled {:.0%} and {:.0%}".format(*kept, *order, *filled)
    ratio(f"layout, {len(space):,} x {space.dims} {title}", ours, peer_name, theirs, remark)
    return kept


@pytest.mark.parametrize("rows", [10_000, 100_000])
def test_words(glove, rows):
    ours, theirs = compare("GloVe", explorer.Space(glove.working[:rows]))
    assert ours >= max(theirs, 0.22)


def test_words_beside_opentsne(glove):
    tsne = pytest.importorskip("openTSNE").TSNE(metric="cosine", n_jobs=-1, random_state=0)
    ours, _ = compare(
        "GloVe",
        explorer.Space(glove.working[:100_000]),
        lambda space: np.array(tsne.fit(space.working.copy())),
        "openTSNE",
    )
    assert ours >= 0.22


@needs_real_data
def test_sentences():

    ours, theirs = compare("banking77", explorer.embed(DATA / "texts" / "banking77.csv"))
    assert ours >= theirs


@needs_real_data
def test_items(tmp_path):
    options = csv.ConvertOptions(column_types={"basket_id": string(), "item_id": string()})
    events = csv.read_csv(DATA / "items" / "retail_baskets.csv.gz", convert_options=options)
    baskets = (
        events.group_by("basket_id", use_threads=False).aggregate([("item_id", "list")])["item_id_list"].to_pylist()
    )
    random = np.random.default_rng(0)
    (tmp_path / "baskets.txt").write_text("\n".join(" ".join(random.permutation(each)[:60]) for each in baskets * 5))
    ours, theirs = compare("retail items", explorer.train(tmp_path / "baskets.txt", dims=64, epochs=5))
    assert ours >= theirs


def test_separate_clusters():
    ours, theirs = compare("generated", explorer.Space(clustered(50_000, 100)))
    assert ours >= theirs
