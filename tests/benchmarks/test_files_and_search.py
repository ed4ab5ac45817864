import json
import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors

import explorer
from tests.benchmarks.report import figure, ratio, timed
from tests.real_data import as_gensim


def compare_reading(path, title):
    ours, space = timed(lambda: explorer.load(path), 3)
    theirs, reference = timed(lambda: KeyedVectors.load_word2vec_format(path, binary=path.suffix == ".bin"))
    ratio(f"read {title}, {len(space):,} x {space.dims}", ours, "gensim", theirs)
    assert space.labels == reference.index_to_key
    np.testing.assert_array_equal(space.vectors, reference.vectors)


def test_reading_glove_text(glove_text):
    compare_reading(glove_text, "GloVe text")


@pytest.mark.parametrize(
    ("name", "rows", "dims"), [("v.txt", 2000, 100), ("v.txt", 50_000, 300), ("v.bin", 400_000, 50)]
)
def test_reading_other_sizes(tmp_path, name, rows, dims):
    explorer.save(explorer.Space(np.random.default_rng(0).standard_normal((rows, dims), np.float32)), tmp_path / name)
    compare_reading(tmp_path / name, "binary" if name == "v.bin" else "text")


def test_neighbours(glove):
    reference = as_gensim(glove)
    ours, found = timed(lambda: glove.neighbours("king - man + woman"), 30)
    theirs, expected = timed(lambda: reference.most_similar(["king", "woman"], ["man"]), 30)
    ratio("ten neighbours, 400,000 x 50", ours, "gensim", theirs)
    assert [each.label for each in found] == [label for label, _ in expected]


def test_the_command_as_a_whole_process(blobs_file, glove_text):
    for path, query, title in ((blobs_file, "w1", "300 rows"), (glove_text, "king", "400,000 rows of text")):
        command = [sys.executable, "-m", "explorer", "neighbours", path, query, "--json"]
        seconds, output = timed(lambda command=command: subprocess.check_output(command), 5)
        figure(f"the neighbours command, {title}", seconds)
        assert len(json.loads(output)) == 10
