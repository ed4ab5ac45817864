import subprocess
import sys

import numpy as np
import pytest

import explorer
from explorer.gui.judge.page import TABS
from tests.benchmarks.report import figure, ratio, timed
from tests.benchmarks.stalls import run_until
from tests.real_data import DATA, GLOVE, as_gensim

QUESTIONS = DATA / "evaluation" / "questions-words.txt"


@pytest.mark.parametrize(("top", "dims"), [(30_000, 50), (300_000, 50), (30_000, 300)])
def test_analogies_against_gensim(glove, top, dims):
    """Ours gives both settings and the baseline; gensim gives one setting."""
    turn = np.linalg.qr(np.random.default_rng(0).standard_normal((dims, 50), np.float32))[0]
    space = glove if dims == 50 else explorer.Space(glove.working[:top] @ turn.T, glove.labels[:top])
    theirs = as_gensim(space)
    theirs.fill_norms()
    ours, found = timed(lambda: explorer.evaluate(space, QUESTIONS, top), 3)
    seconds, (accuracy, _) = timed(lambda: theirs.evaluate_word_analogies(QUESTIONS, restrict_vocab=top))
    ratio(
        f"19,544 analogies among {top:,} x {dims}", ours, "gensim", seconds, f"{found.accuracy:.3%} and {accuracy:.3%}"
    )
    assert found.accuracy == pytest.approx(accuracy, abs=1e-4)


def test_every_finding(app, glove):
    command = [sys.executable, "-m", "explorer", "evaluate", GLOVE, "--analogies", QUESTIONS]
    figure("evaluate, as a command", timed(lambda: subprocess.run(command, check=True, capture_output=True), 3)[0])
    for name, work in (
        ("health", explorer.health),
        ("ten association tests", explorer.bias),
        ("a direction", explorer.direction),
        ("comparison", lambda space: explorer.compare(space, space)),
    ):
        figure(f"{name} of 400,000 words, in Python", timed(lambda work=work: work(glove), 3)[0])
    for _ in range(2):
        app.workspace.open_space(glove)
        run_until(lambda: not app.workspace.preparing.busy)
    app.workspace.projecting.cancel()
    app.settle()
    for at, kind in enumerate(TABS):

        def show(at=at):
            app.state.set_page("judge")
            (page := app.window.pages["judge"]).bar.setCurrentIndex(at)
            if not page.tab.RUNS_UNASKED:
                page.tab.run()
            return run_until(lambda: not app.workspace.judging.busy)

        seconds, stall = timed(show)
        if app.window.pages["judge"].tab.result:
            figure(f"{kind.TITLE}, in the window", seconds, f"longest stall {1000 * stall:.0f} ms")
    assert app.window.pages["judge"].tab.result.overlap == 1
