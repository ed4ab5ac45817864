import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest

import explorer
from explorer.model import METHODS, OBJECTIVES
from tests.training.references import WAYS

WORKED = [[0.2, 0.1], [0.1, 0.3], [0.3, -0.1]]


@pytest.fixture
def page(app):
    app.state.set_lesson("step.page")
    app.settle()
    return app.window.pages["learn"].lessons["step.page"]


def shown(page):
    return QTextDocumentFragment.fromHtml(page.working.formulas.text()).toPlainText()


def typed(page):
    return [[box.value() for box in pair] for pair in page.working.words.boxes]


def test_it_opens_on_the_worked_example_and_steps_and_undoes(app, page):
    for line in (
        "0.2 × 0.1 + 0.1 × 0.3 = 0.0500",
        "1 / (1 + exp(−0.05)) = 0.5125",
        "0.5125 − 1 = −0.4875",
        "− log 0.5125 − log(1 − 0.5125) = 1.3869",
        "= (0.1050, −0.1975)",
        "(0.2, 0.1) − 0.5 × (0.105, −0.1975) = (0.1475, 0.1988)",
    ):
        assert line in shown(page)
    app.click(page.controls.step)
    assert typed(page) == [[0.1475, 0.1988], [0.1488, 0.3244], [0.2488, -0.1256]]
    app.click(page.controls.undo)
    assert (typed(page), page.controls.undo.isEnabled()) == (WORKED, False)


def test_held_contexts_stay(app, page):
    app.click(page.working.hold)
    assert "0.0500 → 0.0744" in shown(page)
    assert "0.0500 → 0.0244" in shown(page)
    app.click(page.controls.step)
    assert typed(page) == [[0.1475, 0.1988], [0.1, 0.3], [0.3, -0.1]]


def test_vectors_can_be_dragged_and_typed(app, page):
    start = page.arrows.tip_of(1).toPoint()
    app.drag(page.arrows.viewport(), start, start + QPoint(-120, 60))
    assert (page.arrows.tip_of(1).toPoint() - start - QPoint(-120, 60)).manhattanLength() <= 2
    assert typed(page)[1][0] < 0
    app.click(page.controls.undo)
    app.type(page.working.words.boxes[0][0], "-0.5")
    assert "(−0.5) × 0.1 + 0.1 × 0.3 = −0.0200" in shown(page)


def test_rate_negatives_flip_and_reset(app, page):
    QTest.keyClick(page.controls.rate, Qt.Key.Key_End)
    assert "(0.2, 0.1) − 2 × (0.105, −0.1975) = (−0.0100, 0.4950)" in shown(page)
    app.click(page.working.words.roles[1])
    assert "− log 0.5125 − log 0.5125" in shown(page)
    while page.working.add.isEnabled():
        app.click(page.working.add)
    assert (len(typed(page)), "volcano" in shown(page)) == (8, True)
    app.click(page.controls.reset)
    assert (typed(page), page.controls.rate.value()) == (WORKED, 50)


def test_play_lowers_the_loss_and_stops_when_the_page_is_left(app, page):
    app.click(page.controls.play)
    app.wait(lambda: len(page.lesson.losses) > 3)
    assert page.controls.play.text() == "Pause"
    app.click_button("Map")
    assert not page.lesson.playing
    assert (np.diff([loss for _, loss in page.lesson.losses]) < 0).all()


def test_a_step_that_would_run_away_is_refused(app, page):
    QTest.keyClick(page.controls.rate, Qt.Key.Key_End)
    app.type(page.working.words.boxes[2][0], "90")
    assert not page.controls.step.isEnabled()
    assert "lower the learning rate" in page.progress.text()


@pytest.mark.parametrize(("method", "objective"), WAYS)
def test_every_way_steps_on_an_example_on_the_text_and_on_real_vectors(app, page, corpus_file, method, objective):
    app.workspace.open_space(space := explorer.train(corpus_file, method, objective, dims=2 + len(method), epochs=1))
    app.wait(lambda: app.state.current)
    app.workspace.projecting.cancel()
    app.choose(page.method.methods, METHODS[method])
    if method != "glove":
        app.choose(page.method.objectives, OBJECTIVES[objective])
    for source in range(3):
        app.choose(page.source, page.source.itemText(source))
        app.settle()
        first = page.lesson.next
        assert f"{first.loss:.4f}" in shown(page) or first.loss < 1e-4
        assert ("times its own gradient" in shown(page)) == (method == "cbow")
        assert page.working.tree.isVisible() == (objective == "hierarchical")
        app.click(page.controls.step)
        assert not page.grab().isNull()
        assert page.lesson.next.loss != first.loss
        app.click(page.controls.undo)
        np.testing.assert_array_equal(page.lesson.next.before.vectors, first.before.vectors)
    assert first.before.vectors.shape[1] == space.dims
    app.type(page.inputs, "<b>nope")
    assert page.problem.text() == "“<b>nope” is not in this space."


def test_playing_the_text_gathers_speed_and_one_undo_takes_it_back(app, page):
    app.choose(page.source, "The text, in 2-D")
    app.settle()
    app.click(page.controls.play)
    app.wait(lambda: page.lesson.steps > 40)
    app.click(page.controls.undo)
    assert (page.lesson.steps, page.lesson.playing, page.controls.undo.isEnabled()) == (0, False, False)
