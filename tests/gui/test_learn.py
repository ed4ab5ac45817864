import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest

from explorer.training.example import WORKED_EXAMPLE


@pytest.fixture
def page(app):
    app.click_button("Learn")
    app.settle()
    return app.window.pages["learn"]


def shown(page):
    return QTextDocumentFragment.fromHtml(page.formulas.text()).toPlainText()


def typed(page):
    return [[box.value() for box in pair] for pair in page.words.boxes]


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
    app.click(page.step)
    assert typed(page) == [[0.1475, 0.1988], [0.1488, 0.3244], [0.2488, -0.1256]]
    app.click(page.undo)
    assert (typed(page), page.undo.isEnabled()) == (WORKED_EXAMPLE.vectors.tolist(), False)


def test_held_contexts_stay(app, page):
    app.click(page.hold)
    assert "0.0500 → 0.0744" in shown(page)
    assert "0.0500 → 0.0244" in shown(page)
    app.click(page.step)
    assert typed(page) == [[0.1475, 0.1988], [0.1, 0.3], [0.3, -0.1]]


def test_vectors_can_be_dragged_and_typed(app, page):
    start = page.arrows.tip_of(1).toPoint()
    app.drag(page.arrows.viewport(), start, start + QPoint(-120, 60))
    assert (page.arrows.tip_of(1).toPoint() - start - QPoint(-120, 60)).manhattanLength() <= 2
    assert typed(page)[1][0] < 0
    app.click(page.undo)
    app.type(page.words.boxes[0][0], "-0.5")
    assert "(−0.5) × 0.1 + 0.1 × 0.3 = −0.0200" in shown(page)


def test_rate_negatives_flip_and_reset(app, page):
    QTest.keyClick(page.rate, Qt.Key.Key_End)
    assert "(0.2, 0.1) − 2 × (0.105, −0.1975) = (−0.0100, 0.4950)" in shown(page)
    app.click(page.words.roles[1])
    assert "− log 0.5125 − log 0.5125" in shown(page)
    while page.add.isEnabled():
        app.click(page.add)
    assert (len(typed(page)), "volcano" in shown(page)) == (8, True)
    app.click(page.reset)
    assert (typed(page), page.rate.value()) == (WORKED_EXAMPLE.vectors.tolist(), 50)


def test_play_lowers_the_loss_and_stops_when_the_page_is_left(app, page):
    app.click(page.play)
    app.wait(lambda: len(page.lesson.losses) > 3)
    assert page.play.text() == "Pause"
    app.click_button("Map")
    assert not page.lesson.playing
    assert (np.diff(page.lesson.losses) < 0).all()


def test_a_step_that_would_run_away_is_refused(app, page):
    QTest.keyClick(page.rate, Qt.Key.Key_End)
    app.type(page.words.boxes[2][0], "90")
    assert not page.step.isEnabled()
    assert "lower the learning rate" in page.progress.text()
