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
    app.type(page.form.fields.boxes["dims"], "16")
    app.type(page.form.fields.boxes["threads"], "1")
    app.click(page.start)
    app.settle()
    epochs, losses = page.live.curve.getData()
    assert (len(epochs) > 1, losses[-1] < losses[0]) == (True, True)
    assert int(page.figures["Words a second"].text().replace(",", "")) > 0
    assert (app.state.page, app.window.windowTitle().split(" – ")[0]) == ("train", "topics Skip-gram (unsaved)")

    app.click_button("Save…")
    app.answer_file_dialog(tmp_path / "out")
    app.settle()
    assert app.message == "Saved 36 rows to out.explorer."
    expected = explorer.train(corpus_file, dims=16, threads=1)
    np.testing.assert_array_equal(explorer.load(tmp_path / "out.explorer").vectors, expected.vectors)
    assert app.window.close()


def test_training_can_be_cancelled_while_the_rest_works(app, page):
    app.type(page.form.fields.boxes["epochs"], "100000")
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
    app.type(page.form.fields.boxes["min_count"], "99999")
    assert "Set min_count to" in page.banner.message.text()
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


def test_the_text_is_previewed_and_the_figures_follow_the_settings(app, page, corpus_file):
    assert [figure.text() for figure in page.figures.values()][:2] == ["15,000", "36"]
    assert corpus_file.read_text().split()[0] in page.opening.text()
    before, epochs = page.figures["Expected time"].text(), page.form.fields.boxes["epochs"]
    assert epochs.text() == "Automatic: 183"
    app.type(epochs, "90000")
    assert page.figures["Expected time"].text() not in (before, "–")
    app.choose(page.form.method.methods, "GloVe")
    assert not page.form.fields.boxes["negatives"].isVisible()


def test_a_run_is_paused_probed_stopped_kept_and_scrubbed(app, page):
    app.type(page.form.fields.boxes["epochs"], "100000")
    app.click(page.start)
    app.wait(lambda: len(page.live.frames) > 2)
    app.click(page.pause)
    app.wait(lambda: page.status.text().startswith("Paused"))
    done = app.workspace.training.status.fraction
    page.live.probes.setText("metal3, nope")
    page.live.probes.editingFinished.emit()
    app.wait(lambda: list(page.live.lists.frame.neighbours) == ["metal3", "nope"])
    assert app.workspace.training.status.fraction == done
    app.click(page.pause)
    app.wait(lambda: app.workspace.training.status.fraction > done)
    app.click(page.stop)
    app.settle()
    assert ("Training was stopped" in app.message, len(app.state.current.space)) == (True, 36)
    page.live.scrubber.setValue(0)
    assert (page.live.map.frame.epoch, page.grab().isNull()) == (0, False)


def test_the_map_shows_w_c_or_their_sum(app, page):
    app.click(page.start)
    app.settle()
    app.click_button("Show on the map")
    app.search("fruit1")
    model = app.state.current.space.study.model
    app.choose(app.page.top_bar.vectors, "W + C")
    app.settle()
    space = app.state.current.space
    np.testing.assert_array_equal(space.vectors, model.W + model.C)
    assert app.listed[:10] == [found.label for found in space.neighbours("fruit1")]
    assert (len(app.state.spaces), app.state.current.projection) == (1, "umap")


def test_a_tables_text_column_is_offered_and_chosen(app, tmp_path):
    (tmp_path / "t.csv").write_text("title,body\n" + "red fox,the cat sat on the mat\n" * 9)
    app.drop(tmp_path / "t.csv")
    app.settle()
    app.click_button("Train on it instead")
    app.settle()
    page = app.window.pages["train"]
    assert page.figures["Vocabulary"].text() == "5"
    app.choose(page.form.source.readings["text"], "title")
    app.click(page.start)
    app.settle()
    assert app.state.current.space.labels == ["red", "fox"]
