import numpy as np
import pytest

import explorer
from explorer.lessons import toy, worked
from explorer.lessons.real import real_example
from explorer.lessons.sentences import SENTENCES
from explorer.lessons.step import sgd_step
from explorer.lessons.text import typed_text
from explorer.model import loss_of
from tests.training.references import WAYS, GloveReference, logistic_step, softmax_step

every_way = pytest.mark.parametrize(("method", "objective"), WAYS)


def assert_equals_autograd(example, rate):
    step, W, C, inputs = (
        sgd_step(example, rate),
        example.vectors[: example.inputs],
        example.outputs,
        range(example.inputs),
    )
    if example.loss == "glove":
        reference = GloveReference(W, C, example.biases[:1], example.biases[1:], rate)
        loss, (W, C, *biases) = reference.step(0, 0, example.count), reference.values
        np.testing.assert_allclose(step.after.biases, np.ravel(biases), atol=1e-5)
    elif example.loss == "softmax":
        W, C, loss = softmax_step(W, C, [(inputs, example.labels.index(True))], rate)
    else:
        W, C, loss = logistic_step(W, C, inputs, example.targets, example.labels, rate, True)
    np.testing.assert_allclose(step.after.vectors, np.vstack([W, C]), atol=1e-5)
    assert step.loss == pytest.approx(loss, rel=1e-3, abs=1e-6)
    if example.loss != "glove":
        np.testing.assert_allclose(step.gradient, (example.vectors[0] - W[0]) / rate, atol=1e-4)
    if example.tree:
        chances = step.node_chances[: len(example.tree.leaves)]
        assert (chances.sum(), -np.log(chances[example.tree.word])) == pytest.approx((1, loss), rel=1e-3)
    return step


def test_the_worked_example():
    example = worked.worked_example("skipgram", "negative")
    step, held = (sgd_step(example, worked.RATE, hold_outputs=hold) for hold in (False, True))
    assert step.scores.round(4).tolist() == [0.05, 0.05]
    assert step.probabilities.round(4).tolist() == [0.5125, 0.5125]
    assert round(step.loss, 4) == 1.3869
    assert step.gradient.round(4).tolist() == [0.1050, -0.1975]
    assert step.after.vectors.round(4).tolist() == [[0.1475, 0.1988], [0.1488, 0.3244], [0.2488, -0.1256]]
    assert sgd_step(held.after, worked.RATE).scores.round(4).tolist() == [0.0744, 0.0244]


def test_a_step_equals_autograd_with_every_negative_and_a_flip():
    example = worked.worked_example("cbow", "negative").flipped(1)
    while word := worked.spare_negative(example):
        example = example.with_negative(word, worked.SPARE_NEGATIVES[word])
    assert len(assert_equals_autograd(example, 1.3).scores) == 7


@every_way
def test_every_worked_example_equals_autograd(method, objective):
    assert_equals_autograd(worked.worked_example(method, loss_of(method, objective)), 0.7)


@every_way
def test_a_step_on_real_vectors_shows_whole_in_its_plane_and_leaves_the_space(corpus_file, method, objective):
    space = explorer.train(corpus_file, method, objective, dims=12, epochs=2)
    before, found = space.vectors.copy(), real_example(space, ["FRUIT1"], "fruit2", 0)
    assert (found.inputs, found.word, found.example.predicted) == (["fruit1"], "fruit2", "fruit2")
    np.testing.assert_array_equal(found.example.vectors[0], space.study.model.W[space.labels.index("fruit1")])
    step = assert_equals_autograd(real_example(space, [], "", 1).example, 0.2)
    np.testing.assert_array_equal(space.vectors, before)
    if method != "glove":
        moves = step.after.vectors - step.before.vectors
        np.testing.assert_allclose(moves @ step.plane.T @ step.plane, moves, atol=1e-5)
        flat = step.before.outputs[list(step.before.targets)] @ step.plane.T
        np.testing.assert_allclose(flat @ (step.plane @ step.before.hidden), step.scores, atol=1e-4)
    with pytest.raises(explorer.InputError, match="“nope” is not in this space"):
        real_example(space, ["nope"], "", 0)


@every_way
def test_related_words_gather_as_the_sentences_are_played(method, objective):
    text = typed_text(SENTENCES)
    start = toy.Toy.of(text, method, loss_of(method, objective), 2)
    played, _ = start.played(5000, toy.GLOVE_RATE if method == "glove" else toy.RATE)
    places = played.source.model.vectors()
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    kinds = [list(map(text.row_of, kind)) for kind in (("king", "queen", "prince"), ("cat", "dog", "fox"))]
    assert max(distances[np.ix_(kind, kind)].max() for kind in kinds) < distances[np.ix_(*kinds)].min()
    assert (start.steps, played.steps) == (0, 5000)
