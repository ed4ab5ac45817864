import numpy as np
import pytest

import explorer


@pytest.fixture
def page(app, corpus_file):
    app.drop(corpus_file)
    app.settle()
    assert app.state.page == "train"
    return app.window.pages["train"]


def test_a_dropped_text_is_trained_opened_and_saved(app, page, corpus_file, tmp_path):
    app.type(page.form.boxes["dims"], "16")
    app.type(page.form.boxes["threads"], "1")
    app.click(page.start)
    app.settle()
    epochs, losses = page.curve.getData()
    assert (len(epochs) > 1, losses[-1] < losses[0]) == (True, True)
    assert int(page.figures["Words a second"].text().replace(",", "")) > 0
    assert (app.state.page, app.window.windowTitle().split(" – ")[0]) == ("map", "topics vectors (unsaved)")

    app.click_button("Save…")
    app.answer_file_dialog(tmp_path / "out")
    app.settle()
    assert app.message == "Saved 36 rows to out.explorer."
    expected = explorer.train(corpus_file, dims=16, threads=1)
    np.testing.assert_array_equal(explorer.load(tmp_path / "out.explorer").vectors, expected.vectors)
    assert app.window.close()


def test_training_can_be_cancelled_while_the_rest_works(app, page):
    app.type(page.form.boxes["epochs"], "100000")
    app.click(page.start)
    app.wait(lambda: "words a second" in page.status.text())
    app.workspace.open_sample()
    app.wait(lambda: app.state.current)
    assert not app.window.close()
    app.click_button("Cancel", inside=app.dialog())
    app.click(page.cancel)
    app.settle()
    assert (page.status.text(), page.start.isEnabled(), len(app.state.spaces)) == ("Stopped.", True, 1)


def test_a_refusal_appears_on_the_page(app, page):
    app.type(page.form.boxes["min_count"], "99999")
    app.click(page.start)
    app.settle()
    assert "Set min_count to" in page.banner.message.text()


@pytest.mark.parametrize("answer", ["Save", "Discard"])
def test_unsaved_vectors_are_never_dropped_in_silence(app, page, tmp_path, answer):
    app.click(page.start)
    app.wait(lambda: app.state.current)
    assert not app.window.close()
    app.click(app.dialog().button(getattr(app.dialog().StandardButton, answer)))
    if answer == "Save":
        app.answer_file_dialog(tmp_path / "kept.txt")
    app.wait(lambda: not app.window.isVisible())
    assert (tmp_path / "kept.txt").exists() == (answer == "Save")
