import numpy as np
import pytest
import torch

from explorer.lanes import aligned_rows
from explorer.training.example import WORKED_EXAMPLE, WORKED_RATE
from explorer.training.kernel import LEFT_OUT, LINE_BREAK, logistic_update, new_block, train_chunk
from explorer.training.step import sgd_step


def autograd_step(W, C, inputs, targets, labels, rate):
    W, C = (torch.tensor(np.array(table), dtype=torch.float64, requires_grad=True) for table in (W, C))
    scores = W[list(inputs)] @ C[list(targets)].T
    truth = torch.tensor(np.array(labels, float)).expand_as(scores)
    loss = torch.nn.functional.binary_cross_entropy_with_logits(scores, truth, reduction="sum")
    loss.backward()
    return (W - rate * W.grad).detach().numpy(), (C - rate * C.grad).detach().numpy(), loss.item()


def tables(rows, dims, scale=0.3):
    W, C = aligned_rows(rows, dims), aligned_rows(rows, dims)
    W[:, :dims], C[:, :dims] = np.random.default_rng(dims).standard_normal((2, rows, dims)) * scale
    return W, C


@pytest.mark.parametrize(
    ("dims", "inputs", "targets"), [(2, 1, 2), (100, 10, 6), (50, 3, 16), (300, 7, 5), (17, 20, 13)]
)
@pytest.mark.parametrize("scale", [0.3, 3])
def test_the_update_equals_autograd_even_with_repeated_rows(dims, inputs, targets, scale):
    random = np.random.default_rng(0)
    W, C = tables(8, dims, scale)
    block = new_block(inputs + 2, targets + 7, dims)
    block.inputs[:], block.targets[:], block.labels[:] = (
        random.integers(n, size=len(a)) for n, a in zip((8, 8, 2), block, strict=False)
    )
    expected = autograd_step(
        W, C, block.inputs[:inputs].tolist(), block.targets[:targets].tolist(), block.labels[:targets], 0.05
    )
    logistic_update(W, C, block, inputs, targets, 0.05)
    np.testing.assert_allclose([W, C], expected[:2], atol=2e-5 * scale)


def test_the_training_loop_is_that_update_window_by_window():
    W, C = tables(6, 20)
    expected_W, expected_C, expected_loss = W.copy(), C.copy(), 0
    # With a window of 1 and one noise word, nothing is left to chance. Word 5 is never its own negative.
    for inputs, targets in [([1], [0, 5, 5]), ([0, 2], [1, 5, 5]), ([1], [2, 5, 5]), ([5], [3, 5, 5]), ([3], [5])]:
        labels = [1, 0, 0][: len(targets)]
        expected_W, expected_C, loss = autograd_step(expected_W, expected_C, inputs, targets, labels, 0.1)
        expected_loss += loss
    words = np.array([0, 1, LEFT_OUT, 2, LINE_BREAK, 4, LINE_BREAK, 3, 5], np.int32)
    noise = np.full(9, 5, np.uint32)
    loss, pairs = train_chunk(W, C, new_block(2, 3, 20), words, np.ones(6, np.float32), noise, 1, 2, 0.1, 0.1, 7)
    np.testing.assert_allclose([W, C], [expected_W, expected_C], atol=1e-5)
    assert (loss, pairs) == (pytest.approx(expected_loss, abs=1e-4), 6)


def test_the_worked_example():
    step, held = (sgd_step(WORKED_EXAMPLE, WORKED_RATE, hold_contexts=hold) for hold in (False, True))
    assert step.scores.round(4).tolist() == [0.05, 0.05]
    assert step.probabilities.round(4).tolist() == [0.5125, 0.5125]
    assert round(step.loss, 4) == 1.3869
    assert step.gradient.round(4).tolist() == [0.1050, -0.1975]
    assert step.after.vectors.round(4).tolist() == [[0.1475, 0.1988], [0.1488, 0.3244], [0.2488, -0.1256]]
    assert sgd_step(held.after, WORKED_RATE).scores.round(4).tolist() == [0.0744, 0.0244]


def test_the_lessons_step_equals_autograd_with_every_negative_and_a_flip():
    example = WORKED_EXAMPLE.flipped(1)
    while example.spare_negatives:
        example = example.with_negative()
    step = sgd_step(example, 1.3)
    v, u, loss = autograd_step(example.vectors[:1], example.contexts, [0], range(7), example.is_neighbour, 1.3)
    np.testing.assert_allclose(step.after.vectors, np.vstack([v, u]), atol=1e-5)
    np.testing.assert_allclose(step.gradient, (example.vectors[0] - v[0]) / 1.3, atol=1e-5)
    assert step.loss == pytest.approx(loss)
