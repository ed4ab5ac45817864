import csv

import numpy as np
import pytest

import explorer
from explorer.analysis.duplicates import duplicate_groups, find_links
from explorer.encoders import engine, sentences
from explorer.search.bulk import nearest_rows
from tests.benchmarks.generated import clustered
from tests.benchmarks.report import figure, ratio, timed
from tests.benchmarks.stalls import run_until
from tests.models import MINILM, fetch
from tests.real_data import DATA, needs_real_data

BANKING = DATA / "texts" / "banking77.csv"


@needs_real_data
def test_sentences(app, monkeypatch, tmp_path):
    with BANKING.open(newline="", encoding="utf-8") as file:
        texts = [line["text"] for line in csv.DictReader(file)]
    peer = sentences.SentenceTransformer(str(fetch(MINILM)))
    peer.encode(texts[:200])
    theirs, expected = timed(lambda: peer.encode(texts))
    for title, plain in (("in plain float32", "1"), ("by default", "")):
        monkeypatch.setenv(engine.PLAIN_VARIABLE, plain)
        monkeypatch.setenv("EMBEDDING_EXPLORER_HOME", str(tmp_path / title))
        sentences.sentence_encoder.cache_clear()
        explorer.embed(["warm up"])
        ours, space = timed(lambda: explorer.embed(BANKING))
        agreement = (space.working * expected).sum(axis=1).min()
        quicker = getattr(engine.quicker_linear(), "__name__", "floats")
        ratio(f"embed banking77 {title}", ours, "encode", theirs, f"{quicker}, least cosine {agreement:.6f}")
        assert agreement >= 0.999
    intents = np.array(space.metadata["category"].to_pylist())
    same = (intents[nearest_rows(space, np.arange(len(space)), 1)[:, 0]] == intents).mean()
    figure(
        "embed banking77 again, from the cache",
        timed(lambda: explorer.embed(BANKING))[0],
        f"{same:.1%} of nearest share the intent",
    )
    assert same >= 0.91

    queries = (f"why was my payment number {number} declined abroad" for number in range(99))
    figure("a search from Python", timed(lambda: explorer.semantic_search(space, next(queries)), 21)[0])
    app.open(space)

    def ask():
        app.window.questions.ask(text := next(queries))
        run_until(lambda: app.state.focus and app.state.focus.query.phrase == text)
        app.view.repaint()

    figure("the window's first search, which loads the model", timed(ask)[0])
    figure("a search through the window, to the new frame", timed(ask, 21)[0])


@needs_real_data
def test_edited_photos():
    with (DATA / "images" / "photos_edited_copies.csv").open() as file:
        originals = {line["copy"]: line["original"] for line in csv.DictReader(file)}
    seconds, space = timed(lambda: explorer.embed(DATA / "images"))
    groups = [space.labels.take(group) for group in explorer.duplicates(space)]
    found = sum(any({copy, original} <= set(group) for group in groups) for copy, original in originals.items())
    mixed = sum(len({originals.get(name, name).split("/")[1] for name in group}) > 1 for group in groups)
    figure(
        f"embed {len(space)} photos, with loading", seconds, f"{found} of 30 copies found, {mixed} groups mix classes"
    )
    assert (found >= 27, mixed) == (True, 0)


@pytest.mark.parametrize("rows", [100_000, 1_000_000])
def test_duplicates(rows):
    """One row in twenty is a noisy copy of another. Brute force is timed on 2,000 rows and scaled up."""
    random, vectors = np.random.default_rng(1), clustered(rows, 384).copy()
    copies = rows // 20
    vectors[-copies:] = vectors[:copies] + random.uniform(0, 0.75, (copies, 1)) * random.standard_normal((copies, 384))
    space = explorer.Space(vectors)
    explorer.duplicates(space.take(np.arange(99)))
    ours, groups = timed(lambda: duplicate_groups(space, find_links(space), 0.95))
    asked = np.arange(2000)
    theirs, nearest = timed(lambda: nearest_rows(space, asked, 1)[:, 0])
    true = asked[(space.unit(asked) * space.unit(nearest)).sum(axis=1) >= 0.95]
    recall = np.isin(true, np.concatenate(groups)).mean()
    ratio(
        f"duplicates in {rows:,} x 384",
        ours,
        "brute force",
        theirs * rows / 2000,
        f"recall {recall:.1%} of {len(true):,}",
    )
    assert recall > 0.95
