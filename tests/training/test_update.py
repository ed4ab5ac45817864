"""Each update against torch's autograd on its stated loss."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from explorer.lanes import aligned_rows
from explorer.training.cooccurrence import PAIR
from explorer.training.glove_kernel import bias_marks, new_table, table_parts, train_pairs
from explorer.training.huffman import huffman_tree
from explorer.training.kernel import LEFT_OUT, LINE_BREAK, Plan, list_windows, logistic_update, new_block, train_chunk
from explorer.training.settings import TrainingSettings
from explorer.training.softmax import FullSoftmax
from tests.training.references import GloveReference, logistic_step, softmax_step

COUNTS = np.array([30, 12, 9, 5, 2, 1])
TEXT = [0, 1, LEFT_OUT, 2, LINE_BREAK, 4, LINE_BREAK, 3, 5]
# With a reach of 1 nothing is left to chance: each position's context words, and its own word.
WINDOWS = [([1], 0), ([0, 2], 1), ([1], 2), ([5], 3), ([3], 5)]


def tables(rows, dims, scale=0.3):
    W, C = aligned_rows(rows, dims), aligned_rows(rows, dims)
    W[:, :dims], C[:, :dims] = np.random.default_rng(dims).standard_normal((2, rows, dims)) * scale
    return W, C


@pytest.mark.parametrize(
    ("dims", "inputs", "targets"), [(2, 1, 2), (100, 10, 6), (50, 3, 16), (300, 7, 5), (17, 20, 13), (40, 4, 1)]
)
@pytest.mark.parametrize("scale", [0.3, 3])
@pytest.mark.parametrize("averaged", [False, True])
def test_the_update_equals_autograd_even_with_repeated_rows(dims, inputs, targets, scale, averaged):
    random = np.random.default_rng(0)
    W, C = tables(8, dims, scale)
    block = new_block(inputs + 2, targets + 7, dims)
    for part, limit in ((block.inputs, 8), (block.targets, 8), (block.labels, 2)):
        part[:] = random.integers(limit, size=part.shape)
    rows = block.inputs[:inputs].tolist(), block.targets[:targets].tolist()
    expected = logistic_step(W, C, *rows, block.labels[0, :targets], 0.05, averaged)
    logistic_update(W, C, block, inputs, targets, 0.05, averaged, 0)
    np.testing.assert_allclose([W, C], expected[:2], atol=2e-5 * scale)


@pytest.mark.parametrize("negatives", [2, 0], ids=["negative", "hierarchical"])
@pytest.mark.parametrize("averaged", [False, True], ids=["skipgram", "cbow"])
def test_the_training_loop_is_that_update_window_by_window(negatives, averaged):
    (W, C), tree = tables(6, 20), huffman_tree(COUNTS)
    expected_W, expected_C, expected_loss = W.copy(), C.copy(), 0
    for inputs, word in WINDOWS:
        # The one noise word is never its own negative.
        targets = [word, 5, 5] if word != 5 else [5]
        labels = [1, 0, 0][: len(targets)]
        if not negatives:
            targets, labels = tree.path(word)[0].tolist(), 1 - tree.path(word)[1]
        expected_W, expected_C, loss = logistic_step(expected_W, expected_C, inputs, targets, labels, 0.1, averaged)
        expected_loss += loss
    plan = Plan(np.ones(6, np.float32), 1, averaged, negatives, np.full(99, 5, np.uint32), tree, 6, 0)
    loss, examples = train_chunk(W, C, new_block(2, 6, 20), np.array(TEXT, np.int32), plan, 0.1, 0.1, 7)
    np.testing.assert_allclose([W, C], [expected_W, expected_C], atol=1e-5)
    assert (loss, examples) == (pytest.approx(expected_loss, abs=1e-4), 5 if averaged else 6)


@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_a_batch_of_the_full_softmax_equals_autograd(method):
    windows = np.full((len(TEXT), 3), -1, np.int32)
    count = list_windows(np.array(TEXT, np.int32), np.ones(6, np.float32), 0, windows[:, 0], windows[:, 1:])
    assert [([row for row in rows if row >= 0], word) for word, *rows in windows[:count].tolist()] == WINDOWS

    settings = TrainingSettings(method, "softmax", dims=7, threads=1).fitted(60)
    learner = FullSoftmax(None, SimpleNamespace(words="abcdef", counts=COUNTS), settings)
    model = learner.model()
    model.W[:], model.C[:] = (table[:, :7] for table in tables(6, 7, 1))
    examples = WINDOWS if method == "cbow" else [([word], row) for rows, word in WINDOWS for row in rows]
    *expected, loss = softmax_step(model.W, model.C, examples, 0.3)
    found = learner.step(torch.tensor(windows[:count], dtype=torch.int64), 0.3)
    np.testing.assert_allclose([model.W, model.C], expected, atol=1e-5)
    assert found.tolist() == [pytest.approx(loss, abs=1e-4), len(examples)]


@pytest.mark.parametrize("dims", [2, 15, 16, 100])
def test_glove_equals_torchs_adagrad_over_both_triangles(dims):
    W, C = (table[:, :dims] for table in tables(4, dims))
    biases = np.random.default_rng(0).standard_normal((2, 4))
    reference, ours = GloveReference(W, C, *biases, 0.2), [new_table(W, biases[0]), new_table(C, biases[1])]
    pairs = np.array([(0, 1, 250), (0, 2, 0.5), (1, 1, 12), (0, 1, 250), (2, 3, 99)], PAIR)
    for mirrored in (False, True):
        wanted = [(b, a, x) for a, b, x in pairs.tolist() if a != b] if mirrored else pairs.tolist()
        loss = train_pairs(*ours, bias_marks(dims), pairs, mirrored, 0.2)
        assert loss == pytest.approx(sum(reference.step(*pair) for pair in wanted), rel=1e-4)
    for side, table in enumerate(ours):
        vectors, biases, _ = table_parts(table, dims)
        np.testing.assert_allclose(vectors, reference.values[side], atol=1e-5)
        np.testing.assert_allclose(biases, reference.values[2 + side], atol=1e-5)


@pytest.mark.parametrize("size", [2, 3, 40, 3000])
def test_huffman_probabilities_sum_to_one_and_the_code_is_as_short_as_can_be(size):
    random = np.random.default_rng(size)
    counts = np.sort(random.zipf(1.6, size).clip(max=10**6))[::-1]
    tree, branch_0 = huffman_tree(counts), random.random(size - 1)
    paths = [tree.path(word) for word in range(size)]
    assert sum(np.where(bits, 1 - branch_0[nodes], branch_0[nodes]).prod() for nodes, bits in paths) == pytest.approx(1)

    weights, shortest = sorted(counts.tolist()), 0
    while len(weights) > 1:
        shortest += sum(weights[:2])
        weights = sorted([sum(weights[:2]), *weights[2:]])
    assert np.diff(tree.starts) @ counts == shortest
