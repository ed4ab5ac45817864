from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

import explorer


def labels(found):
    return [each.label for each in found]


def test_search_completes_as_you_type(sample):
    box = sample.page.top_bar.search
    sample.press("Ctrl+K")
    assert box.hasFocus()
    sample.type(box, "guit", enter=False)
    popup = box.suggestions.popup()
    assert popup.isVisible()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(popup, key)
    sample.settle()
    assert (box.text(), sample.page.neighbours.title.text(), popup.isVisible()) == ("guitars", "guitars", False)
    assert sample.view.rect().contains(sample.pixel_of(sample.state.focus.query.rows[0]))
    assert not sample.window.commands["back"].isEnabled()


def test_enter_takes_what_was_typed_and_an_unknown_word_gets_close_spellings(sample):
    box = sample.page.top_bar.search
    sample.type(box, "guita", enter=False)
    QTest.keyClick(box.suggestions.popup(), Qt.Key.Key_Return)
    sample.settle()
    assert sample.message == "“guita” is not in this space. Did you mean:"
    sample.click_button("guitar", inside=sample.window.banner)
    sample.settle()
    assert (sample.page.neighbours.title.text(), box.text(), sample.message) == ("guitar", "guitar", None)


def test_metrics_count_and_copy(sample):
    space, panel = sample.state.current.space, sample.page.neighbours
    sample.search("Paris")
    assert "so “paris” was used" in panel.caption.text()
    sample.type(panel.count, "7")
    for title, metric in (("Dot product", "dot"), ("Euclidean", "euclidean"), ("Cosine", "cosine")):
        sample.choose(panel.distance, title)
        sample.settle()
        expected = space.neighbours("paris", 7, metric=metric)
        assert sample.listed == labels(expected)
        assert panel.results.bars == sorted(panel.results.bars, reverse=True)
    sample.click_button("Copy the List")
    assert QGuiApplication.clipboard().text() == "".join(f"{label}\t{score:.4f}\n" for label, score, _ in expected)


def test_clicking_onwards_back_and_forward(sample):
    panel = sample.page.neighbours
    sample.click_button("guitar")
    sample.settle()
    second = sample.listed[1]
    sample.click_result(panel.results, 1)
    assert panel.title.text() == second
    sample.search("king - man + woman")
    sample.click_button("Back")
    sample.settle()
    assert (sample.page.tabs.currentWidget(), panel.title.text()) == (panel, second)
    sample.press("Alt+Left")
    assert (panel.title.text(), sample.window.commands["back"].isEnabled()) == ("guitar", False)
    sample.press("Alt+Right")
    sample.press("Alt+Right")
    assert sample.listed[0] == "queen"


def test_an_analogy_with_inputs_excluded_and_kept(sample):
    panel, tabs = sample.page.analogy, sample.page.tabs.tabBar()
    sample.click(tabs, tabs.tabRect(1).center())
    for box, word in zip(panel.words, ("man", "king", "woman"), strict=True):
        sample.type(box, word)
    assert panel.exclude.isChecked()
    assert (panel.answer.text(), panel.expression.text()) == ("queen", "king - man + woman")
    assert "With the inputs kept, the answer would be “king”" in panel.other_setting.text()
    assert f"“queen” lies {sample.state.focus.plane.off_plane:.2f} off this plane" in panel.diagram.caption.text()
    assert set(panel.diagram.drawing.texts) == {"man", "king", "woman", "computed", "queen"}
    names = sample.state.current.space.labels
    assert [(names[a], names[b]) for a, b, _ in sample.view.picture.marks.arrows] == [
        ("man", "king"),
        ("woman", "queen"),
    ]
    assert {"man", "king", "woman", "queen"} <= set(names.take(sample.view.names.boxes))

    sample.click(panel.exclude)
    sample.settle()
    assert (panel.answer.text(), sample.listed[:2]) == ("king", ["king", "queen"])
    assert "With the inputs excluded, the answer would be “queen”" in panel.other_setting.text()


def test_typed_expressions_and_3cosmul(sample):
    space, panel = sample.state.current.space, sample.page.analogy
    sample.search("paris - france + china")
    assert [box.text() for box in panel.words] == ["france", "paris", "china"]
    sample.choose(panel.method, "3CosMul")
    sample.settle()
    assert sample.listed == labels(space.neighbours("paris - france + china", method="3cosmul"))
    sample.type(panel.expression, "0.5*king - man + woman")
    assert "takes no weights" in panel.banner.message.text()
    sample.choose(panel.method, "3CosAdd")
    sample.settle()
    assert sample.listed == labels(space.neighbours("0.5*king - man + woman"))
    assert not panel.banner.isVisible()


def test_3cosmul_on_a_weighted_sum_leaves_no_answer_from_the_other_method(sample):
    sample.search("0.5*king - man + woman")
    sample.choose(sample.page.analogy.method, "3CosMul")
    sample.settle()
    assert (sample.listed, sample.page.analogy.banner.isVisible()) == ([], True)


def test_an_answer_for_a_space_that_was_left_is_dropped(sample):
    first = sample.state.current
    sample.workspace.open_space(explorer.Space([[0, 1], [1, 0]], ["up", "right"]))
    sample.settle()
    second = sample.state.current
    sample.state.switch_to(first)
    sample.window.questions.ask("king")
    sample.state.switch_to(second)
    sample.qtbot.wait(100)
    assert (sample.state.focus, sample.listed) == (None, [])
