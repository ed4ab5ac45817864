import json
import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors

import explorer
from tests.benchmarks.generated import clustered
from tests.benchmarks.report import figure, ratio, timed
from tests.real_data import as_gensim


def test_reading_glove_text(glove_text):
    ours, space = timed(lambda: explorer.load(glove_text), 3)
    theirs, reference = timed(lambda: KeyedVectors.load_word2vec_format(glove_text))
    ratio("read GloVe text, 400,000 x 50", ours, "gensim", theirs)
    assert space.labels == reference.index_to_key
    np.testing.assert_array_equal(space.vectors, reference.vectors)


def compare_neighbours(space, words):
    reference = as_gensim(space)
    ours, found = timed(lambda: space.neighbours("{} - {} + {}".format(*words)), 30)
    theirs, expected = timed(lambda: reference.most_similar([words[0], words[2]], [words[1]]), 30)
    ratio(f"ten neighbours, {len(space):,} x {space.dims}", ours, "gensim", theirs)
    assert [each.label for each in found] == [label for label, _ in expected]
    for label in space.labels[:: len(space) // 50]:
        assert [each.label for each in space.neighbours(label)] == [other for other, _ in reference.most_similar(label)]


def test_glove_neighbours(glove):
    compare_neighbours(glove, ("king", "man", "woman"))


@pytest.mark.parametrize(("rows", "dims"), [(400_000, 300), (100_000, 1536), (1_500_000, 300)])
def test_neighbours(rows, dims):
    compare_neighbours(explorer.Space(clustered(rows, dims)), ("1", "2", "3"))


def test_the_command_as_a_whole_process(blobs_file, glove_text):
    for path, query, title in ((blobs_file, "w1", "300 rows"), (glove_text, "king", "400,000 rows of text")):
        command = [sys.executable, "-m", "explorer", "neighbours", path, query, "--json"]
        seconds, output = timed(lambda command=command: subprocess.check_output(command), 5)
        figure(f"the neighbours command, {title}", seconds)
        assert len(json.loads(output)) == 10
