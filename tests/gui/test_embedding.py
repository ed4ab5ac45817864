import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QLineEdit

import explorer
from explorer.charting.paint import full_text
from tests.models import DINO, MINILM, SENTENCES, fetch, pattern, write_album


@pytest.fixture(autouse=True, scope="module")
def models():
    for model in (MINILM, DINO):
        fetch(model)


def embed(app):
    app.settle()
    app.click(app.window.pages["embed"].start)
    app.settle()


def test_a_dropped_table_is_embedded_searched_saved_and_reopened(sample, tmp_path):
    lines = (
        f"{text},a note about row number {at} that is longer than any sentence here"
        for at, text in enumerate(SENTENCES)
    )
    (tmp_path / "t.csv").write_text("\n".join(["title,note", *lines]))
    sample.drop(tmp_path / "t.csv")
    sample.settle()
    page = sample.window.pages["embed"]
    sample.choose(page.form.source.readings["text"], "title")
    embed(sample)
    assert (sample.state.page, sample.state.current.space.labels, sample.state.current.unsaved) == (
        "map",
        SENTENCES,
        True,
    )
    sample.search("my dinner is bland")
    assert (sample.listed[0], sample.page.neighbours.keywords.results[0].label) == (SENTENCES[2], SENTENCES[0])
    assert sample.view.picture.marks.landing is not None
    sample.save_and_reopen(tmp_path / "t.explorer")
    assert sample.page.neighbours.title.text() == "my dinner is bland"
    sample.search("bad weather - again")
    assert sample.listed[0] == SENTENCES[3]


def test_the_window_asks_before_a_download_and_explains_its_failure(app, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (tmp_path / "t.txt").write_text("\n".join(SENTENCES))
    app.state.set_page("embed")
    app.drop(tmp_path / "t.txt")
    page = app.window.pages["embed"]
    page.form.model.setEditText("some/model")
    embed(app)
    assert page.banner.message.text().endswith("Download it from Hugging Face?")
    app.click_button("Download")
    app.settle()
    assert ("could not be reached" in page.banner.message.text(), app.state.current) == (True, None)


def test_photos_show_on_the_map_and_one_finds_its_like(app, tmp_path):
    app.drop(write_album(tmp_path / "album"))
    embed(app)
    app.wait(lambda: len(app.view.names.boxes) == 4)
    row, box = next((row, box) for row, box in app.view.names.boxes.items())
    shown = app.view.grab(box.toRect().adjusted(4, 4, -4, -4)).toImage()
    assert len({shown.pixel(x, x) for x in range(shown.width())}) > 2
    app.click(app.view, box.center().toPoint())
    app.settle()
    assert app.state.focus.query.rows == [row]
    pattern(1).save(tmp_path / "again.jpg")
    app.drop(tmp_path / "again.jpg")
    app.settle()
    assert app.listed[0] == "trips/b.png"


def test_the_layer_slider_moves_a_words_occurrences(app):
    app.state.set_page("embed")
    form = app.window.pages["embed"].form
    app.choose(form.kinds, "A word in context")
    form.model.setEditText(MINILM)
    embed(app)
    opened = app.state.current
    assert (app.page.legend.categories.topLevelItemCount(), full_text(opened.space, 1)) == (
        3,
        "We sat on the bank of the river.",
    )
    app.window.questions.ask_about_row(1)
    app.settle()
    before = opened.findings["neighbours"].results
    app.page.context_bar.layer.setValue(0)
    app.settle()
    assert opened.space.vectors is opened.scene.layers[0].space.vectors
    assert app.view.points is opened.scene.layers[0].charts["pca"].points
    assert app.state.focus.results == opened.space.neighbours(opened.space.labels[1], 20) != before


def test_imported_vectors_are_told_their_model_and_scored(app, tmp_path):
    app.open(explorer.Space(explorer.embed(SENTENCES).vectors, SENTENCES))
    assert not app.window.commands["score"].isEnabled()
    app.window.commands["model"].trigger()
    app.type(app.dialog().findChild(QLineEdit), MINILM)
    app.press("Ctrl+Shift+R")
    (tmp_path / "q.csv").write_text(f"query,answer\nbad weather,{SENTENCES[3]}\nsoup,{SENTENCES[2]}")
    app.click_button("Choose a file of queries")
    app.answer_file_dialog(tmp_path / "q.csv")
    app.settle()
    panel = app.page.panels["score"]
    assert [[each.text() for each in line] for line in panel.figures] == [["1.000", "1.000"], ["0.500", "0.500"]]
    app.click_item(panel.worst, panel.worst.topLevelItem(1))
    assert app.listed[0] == SENTENCES[3]


def test_a_word_space_takes_a_phrase(sample):
    sample.search("electric guitar xyzzy")
    assert "bass" in sample.listed
    assert "left out: “xyzzy”" in sample.page.neighbours.caption.text()


def test_duplicates_are_reviewed_and_exported(app, tmp_path):
    vectors = np.eye(8)[[0, 0, 1, 1, 1, 2, 2, 3]] + 0.35 * np.eye(8)[7] * (np.arange(8) == 6)[:, np.newaxis]
    app.open(explorer.Space(vectors, list("abcdefgh")))
    app.press("Ctrl+8")
    panel = app.page.panels["duplicates"]
    assert [group.tolist() for group in panel.groups] == [[2, 3, 4], [0, 1]]
    panel.slider.setValue(900)
    app.settle()
    panel.list.setCurrentRow(1)
    app.settle()
    assert (len(panel.groups), app.state.current.selection.tolist()) == (3, [0, 1])
    app.click_button("Keep")
    panel.list.setCurrentRow(2)
    app.click(panel.differ)
    for title, labels in (("Export without", "bcfgh"), ("Export groups", "cdeba")):
        app.click_button(title)
        app.answer_file_dialog(tmp_path / f"{labels}.csv")
        app.settle()
        assert explorer.load(tmp_path / f"{labels}.csv").labels == list(labels)


def test_the_windows_process_loads_no_model_library():
    modules = "gui.launch", "gui.embed.page", "gui.panels.duplicates", "gui.panels.scoring", "embedding_jobs"
    imports = "import sys, " + ", ".join(f"explorer.{module}" for module in modules)
    check = "; assert not {'torch', 'transformers', 'sklearn', 'umap', 'huggingface_hub'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", imports + check], check=True)


def test_the_preview_lists_only_what_the_chosen_kind_reads(app, tmp_path):
    (tmp_path / "t.csv").write_text("\n".join(["title,shelf", *(f"{text},a" for text in SENTENCES)]))
    app.drop(tmp_path / "t.csv")
    app.settle()
    page = app.window.pages["embed"]
    assert page.lines.count() == len(SENTENCES)
    app.choose(page.form.kinds, "A model's tokens")
    assert page.lines.count() == 0
    app.choose(page.form.kinds, "Texts")
    assert page.lines.count() == len(SENTENCES)
