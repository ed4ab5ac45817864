import pytest

from explorer.gui.learn.page import LESSONS


@pytest.fixture
def learn(app):
    app.click_button("Learn")
    app.settle()
    return app.window.pages["learn"]


def opened(app, learn, name):
    app.click(learn.tabs, learn.tabs.tabRect(list(LESSONS).index(name)).center())
    app.settle()
    assert not learn.grab().isNull()
    return learn.lessons[name]


def use(app, learn, sentences):
    app.click(learn.change)
    learn.popover.sentences.setPlainText(sentences)
    app.click(learn.popover.use)
    app.settle()


def test_a_click_on_a_word_looks_it_up(app, learn):
    page = opened(app, learn, "one_hot")
    assert "24 words × 24 numbers = 2.3 kB" in page.memory[0].text()
    app.click(page.matrices[1])
    assert page.word.currentText() == page.lookup.encodings.words[page.lookup.word] != "queen"


def test_the_window_slides_on_to_the_next_sentence(app, learn):
    page = opened(app, learn, "pairs")
    assert [word for _, word, _ in page.examples.examples] == ["the", "king", "the", "castle"]
    app.choose(page.method, "CBOW")
    for _ in range(3):
        app.click(page.next)
    assert (page.line.value(), page.examples.examples[0][:2]) == (2, (["queen", "rules"], "the"))


def test_the_network_learns(app, learn):
    page = opened(app, learn, "network")
    app.choose(page.method, "CBOW")
    app.settle()
    before = page.lesson.toy.source.model.C
    app.click(page.controls.step)
    assert (page.task.text().startswith("Step 2:"), (before != page.lesson.toy.source.model.C).all()) == (True, True)


def test_counts_take_any_two_words_of_a_dropped_corpus(app, learn, corpus_file):
    page = opened(app, learn, "counts")
    assert [each.probe for each in page.ratios.comparison.groups["Goes with ice"]] == ["cold", "solid"]
    app.drop(corpus_file)
    app.settle()
    assert learn.text_name.text() == "topics.txt, 15,000 words"
    app.type(page.words[0], "fruit1")
    app.type(page.words[1], "nope")
    assert page.problem.text() == "“nope” is not in the text."
    app.type(page.words[1], "metal1")
    assert {each.probe[:5] for each in page.ratios.comparison.groups["Goes with metal1"]} == {"metal"}


@pytest.mark.parametrize(
    "sentences", ["a b", "a a\nb", "<b>x</b> 北京 " + "long" * 40, " ".join(map(str, range(3000)))], ids=len
)
def test_every_lesson_takes_awkward_sentences(app, learn, sentences):
    use(app, learn, sentences)
    for name in LESSONS:
        opened(app, learn, name)
    page = opened(app, learn, "step.page")
    app.choose(page.source, "The text, in 2-D")
    for objective in ("Hierarchical softmax", "Full softmax"):
        app.choose(page.method.objectives, objective)
        app.settle()
        app.click(page.controls.step)
        assert (page.lesson.steps, page.grab().isNull()) == (1, False)
    assert app.message is None


def test_refused_sentences_leave_the_lesson_as_it_was(app, learn):
    use(app, learn, "...")
    assert ("fewer than two" in app.message, learn.text_name.text()) == (True, "18 sentences, 84 words")
