import json

import numpy as np
import pytest
from PySide6.QtCore import QPointF

import explorer
from explorer.gui.judge.page import TABS
from tests.gui.test_awkward_spaces import SPACES


def judging(app, title):
    app.press("Ctrl+J")
    page = app.window.pages["judge"]
    app.click(page.bar, page.bar.tabRect([kind.TITLE for kind in TABS].index(title)).center())
    app.settle()
    return page.tab


def figures(tab):
    return {figure.title: figure.value for figure in tab.view.section.figures}


def click_line(app, tab, block, line):
    view = tab.view.blocks[block].view
    app.click_item(view, view.topLevelItem(line))


def test_a_dropped_file_of_questions_and_a_click_on_its_failure(sample, tmp_path):
    (tmp_path / "q.txt").write_text(": royal\nman king woman queen\nman king woman guitar\nman king woman qqqq\n")
    sample.drop(tmp_path / "q.txt")
    sample.settle()
    tab = sample.window.pages["judge"].tab
    assert (figures(tab)["Inputs excluded"], figures(tab)["Coverage"]) == ("50.0%", "66.7%")
    assert tab.view.blocks[1].view.table.lines[0].cells == ("man → king, woman → ?", "guitar", "queen")
    click_line(sample, tab, 1, 0)
    assert (sample.state.page, sample.page.analogy.answer.text()) == ("map", "queen")
    assert [box.text() for box in sample.page.analogy.words] == ["man", "king", "woman"]
    sample.press("Ctrl+J")
    sample.click_button("Coverage")
    assert tab.view.blocks[1].view.table.lines[0].cells == ("qqqq", 1)


def test_similarity_health_and_the_report(sample, tmp_path):
    (tmp_path / "pairs.txt").write_text("king queen 9\nking river 1\npiano violin 8\npiano war 2\ncar bus 7\n")
    tab = judging(sample, "Similarity")
    sample.drop(tmp_path / "pairs.txt")
    sample.settle()
    assert float(figures(tab)["Spearman correlation"]) > 0.5
    plot = tab.view.blocks[0].view
    sample.click(plot.viewport(), plot.getViewBox().mapViewToScene(QPointF(9, float(tab.result.cosines[0]))).toPoint())
    assert sample.state.current.space.labels.take(sample.state.current.selection) == ["king", "queen"]

    tab = judging(sample, "Health")
    hubs, before = tab.result.hubs, tab.result.anisotropy
    sample.click_button("Hubs")
    assert sample.state.current.selection.tolist() == hubs.tolist()
    sample.press("Ctrl+J")
    sample.click_button("Export a report")
    sample.answer_file_dialog(tmp_path / "report.html")
    sample.settle()
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count("<section>") == 2
    sample.click(tab.centre)
    sample.wait(lambda: len(sample.state.spaces) == 2 and tab.result)
    assert tab.result.anisotropy < before / 10


def test_a_direction_colours_the_map_and_is_removed(sample):
    tab = judging(sample, "Bias direction")
    sample.type(tab.words, "nurse, engineer, qqqq")
    assert (tab.result.values[0] > tab.result.values[1], tab.result.missing) == (True, ["qqqq"])
    sample.click(tab.colour)
    sample.settle()
    paint = sample.state.current.paint
    assert paint.attributes[paint.style.colour].values[tab.result.rows] == pytest.approx(tab.result.values, abs=1e-5)
    sample.press("Ctrl+J")
    sample.click(tab.remove)
    sample.wait(lambda: len(sample.state.spaces) == 2)
    assert "hides bias" in tab.view.caption.text()
    assert figures(tab)["Mean lean"].endswith("→ 0.000")
    sample.workspace.projecting.cancel()
    sample.type(tab.words, " ")
    assert tab.banner.message.text() == "The list of words is empty. Give at least one."


def test_association_tests_are_edited_saved_and_loaded(sample, tmp_path):
    tab = judging(sample, "Bias tests")
    assert "Caliskan" in tab.view.caption.text()
    click_line(sample, tab, 0, 6)
    sample.click(tab.edit)
    dialog = sample.dialog()
    assert dialog.titles[0].text() == "Math"
    dialog.words[0].clear()
    sample.click(dialog.run)
    assert "is empty" in dialog.problem.text()
    dialog.words[0].setPlainText("physics, chemistry, qqqq")
    sample.click(dialog.run)
    sample.settle()
    assert (len(tab.result), tab.result[0].id, tab.result[0].missing[0]) == (11, "WEAT7 (edited)", "qqqq")
    sample.click_button("Save tests")
    sample.answer_file_dialog(tmp_path / "tests.json")
    sample.settle()
    effect = tab.result[0].effect_size
    (tmp_path / "tests.json").write_text(json.dumps(json.loads((tmp_path / "tests.json").read_text())[:1]))
    sample.drop(tmp_path / "tests.json")
    sample.settle()
    assert [each.effect_size for each in tab.result] == [effect]


def test_outcomes_and_comparison(app, shop, tmp_path):
    app.open(shop)
    tab = judging(app, "Outcomes")
    tab.queries.setPlainText("w0\nw3")
    app.click(tab.ask)
    app.settle()
    assert figures(tab)["Most favoured"] == "3.0×"

    vectors = shop.vectors.copy()
    vectors[7] = vectors[8] + 0.1
    explorer.save(explorer.Space(vectors, shop.labels), tmp_path / "other.txt")
    tab = judging(app, "Compare")
    assert not tab.start.isEnabled()
    app.drop(tmp_path / "other.txt")
    app.settle()
    app.click(tab.start)
    app.settle()
    lists = tab.view.blocks[1].view.table
    assert (lists.title.startswith("Nearest to “w7”"), lists.lines[0].marked) == (True, [0, 1])
    one, other = tab.maps.maps
    app.click(one, QPointF(*one.camera.viewport.to_pixels(one.picture.points[20])).toPoint())
    assert other.picture.marks.chief == one.picture.marks.chief != {7}
    before = other.camera.viewport
    app.drag(one, one.rect().center(), one.rect().center() / 2)
    assert other.camera.viewport.left > before.left
    app.click(tab.colour)
    app.settle()
    assert np.argmin(app.state.current.space.metadata["overlap with From Python"].to_numpy()) == 7


def test_a_long_run_can_be_cancelled(app):
    app.workspace.open_space(explorer.Space(np.random.default_rng(0).standard_normal((20_000, 600), np.float32)))
    app.wait(lambda: app.state.current)
    app.workspace.projecting.cancel()
    app.window.commands["judge"].trigger()
    runner, tab = app.workspace.judging, app.window.pages["judge"].tab
    app.wait(lambda: runner.status and runner.status.fraction)
    app.click(app.window.status.strips[runner].cancel)
    app.settle()
    assert tab.result is None
    assert tab.check.isVisible()


@pytest.mark.parametrize("name", SPACES)
def test_every_tab_on_awkward_spaces(app, name):
    for _ in range(2 * (SPACES[name] is not None)):
        app.open(SPACES[name])
    for kind in TABS:
        tab = judging(app, kind.TITLE)
        if kind.TITLE == "Outcomes":
            tab.queries.setPlainText("0\n<b>bold</b>")
        tab.run()
        app.settle()
        assert not app.window.grab().isNull()
        assert "job failed" not in tab.banner.message.text()
