import gzip

import numpy as np
import pytest
from gensim.models import Word2Vec

import explorer
from tests.benchmarks.report import ratio, timed
from tests.real_data import DATA, as_gensim, needs_real_data

RUNS = 2
SHARED = {"window": 5, "min_count": 5, "sample": 1e-4, "epochs": 3}


def accuracy(vectors):
    return 100 * vectors.evaluate_word_analogies(DATA / "evaluation" / "questions-words.txt", restrict_vocab=30_000)[0]


@needs_real_data
@pytest.mark.parametrize("corpus", ["wikipedia", "novels"])
def test_skip_gram(tmp_path, corpus):
    path = tmp_path / "corpus.txt"
    path.write_bytes(gzip.decompress((DATA / "corpora" / f"{corpus}.txt.gz").read_bytes()))
    ours, theirs = [], []
    for seed in range(RUNS):
        seconds, space = timed(
            lambda seed=seed: explorer.train(path, dims=100, negatives=5, threads=2, seed=seed, **SHARED)
        )
        ours.append((seconds, accuracy(as_gensim(space))))
        options = {"sg": 1, "vector_size": 100, "negative": 5, "workers": 2, "seed": seed, **SHARED}
        seconds, model = timed(lambda options=options: Word2Vec(corpus_file=str(path), **options))
        theirs.append((seconds, accuracy(model.wv)))
    (our_time, our_score), (their_time, their_score) = np.mean(ours, axis=0), np.mean(theirs, axis=0)
    ratio(f"skip-gram, {corpus}", our_time, "gensim", their_time, f"analogies {our_score:.1f}% and {their_score:.1f}%")
    assert set(space.labels) == set(model.wv.index_to_key)
    assert our_score >= their_score - 1
