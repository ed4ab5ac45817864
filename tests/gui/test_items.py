import csv

import pytest

import explorer
from explorer.items.taste import Taste
from tests.items.logs import PER_TOPIC, TOPICS, catalogue_file, journeys_file, write


def texts(results):
    return [results.item(position).text() for position in range(results.count())]


@pytest.fixture
def trained(app, tmp_path):
    app.drop(catalogue_file(tmp_path), journeys_file(tmp_path))
    app.settle()
    page = app.window.pages["train"]
    page.form.fields.boxes["epochs"].choose(15)
    app.click(page.start)
    app.settle()
    assert "Hit rate@10 is" in app.message
    app.click_button("Show on the map")
    app.settle()
    return app


def test_columns_are_guessed_and_can_be_corrected(app, tmp_path):
    rows = [
        (visit, f"2024-05-01 {hour}:00", f"thing {hour + visit % 2}") for visit in range(9) for hour in (10, 11, 15)
    ]
    app.drop(write(tmp_path / "log.csv", ["session", "time", "item"], rows))
    app.settle()
    page = app.window.pages["train"]
    preview = page.form.preview
    assert preview.summary.text() == "Read as 9 sequences, usually of 3 items:"
    assert preview.examples[0].text() == "thing 10  →  thing 11  →  thing 15"
    preview.gap.setValue(90)
    app.settle()
    assert preview.summary.text().startswith("Read as 18 sequences")
    app.choose(preview.boxes["item"], "None")
    app.settle()
    assert "no column of items" in page.banner.message.text()
    app.click(page.start)
    assert not app.workspace.trainer.is_running
    app.choose(preview.boxes["item"], "item")
    app.settle()
    app.click(page.start)
    app.settle()
    assert sorted(app.state.current.space.labels) == [f"thing {hour}" for hour in (10, 11, 12, 15, 16)]


def test_a_taste_from_names_clicks_and_a_user(trained, tmp_path):
    app, tab = trained, trained.page.panels["recommend"].taste
    app.type(tab.item, "thing 1 of aisle 2")
    assert all(text.endswith("aisle 2") for text in texts(tab.plain))
    assert tab.plain.captions == ["for Thing 1 of aisle 2"] * 10
    assert app.view.picture.marks.landing is not None
    app.click_result(tab.plain, 0)
    app.click(tab.dislike)
    app.settle()
    taste = app.state.current.taste
    assert (len(taste.liked), len(taste.disliked)) == (1, 1)
    app.click(tab.variety)
    app.settle()
    assert len(set(tab.varied.swatches)) > 1
    assert app.view.picture.routes.arrows
    app.save_and_reopen(tmp_path / "items.explorer")
    assert app.state.current.taste == taste
    app.type(tab.user, "u3")
    assert len(app.state.current.taste.liked) > 10
    app.type(tab.user, "<b>nobody")
    assert "is not a user" in tab.banner.message.text()
    app.press("Ctrl+4")
    app.search("Thing 4 of aisle 6")
    assert all(text.endswith("aisle 6") for text in app.listed[:10])


def test_new_items_and_the_export(trained, tmp_path):
    app, panel = trained, trained.page.panels["recommend"]
    panel.setCurrentWidget(tab := panel.new_items)
    for heading, (tick, _) in tab.fields.items():
        tick.setChecked(heading == "aisle")
    app.type(tab.id, "fresh", enter=False)
    app.click(tab.add)
    assert tab.banner.message.text() == "Fill in the aisle first."
    app.type(tab.fields["aisle"][1], "aisle 3", enter=False)
    app.click(tab.add)
    app.settle()
    assert {found.label[:2] for found in app.state.focus.results[:10]} == {"t3"}
    app.click_button("Undo")
    app.click(tab.add_file)
    app.answer_file_dialog(tmp_path / "catalogue.csv")
    app.settle()
    assert [len(each.space) for each in app.state.spaces] == [TOPICS * (PER_TOPIC + 1)]
    assert app.state.current.space.is_estimated.sum() == TOPICS

    panel.setCurrentWidget(panel.quality)
    assert panel.quality.charts[0].verdict.sequences == 120
    app.click(panel.quality.export)
    app.answer_file_dialog(tmp_path / "top.csv")
    app.settle()
    assert len(list(csv.DictReader((tmp_path / "top.csv").read_text().splitlines()))) == 10 * len(
        app.state.current.space
    )


def test_the_shop_has_a_log_with_adverts_for_its_queries(app):
    app.window.commands["shop log"].trigger()
    app.settle()
    app.click(app.window.pages["train"].start)
    app.settle()
    app.press("Ctrl+4")
    app.search("hiking boots")
    app.choose(app.page.neighbours.among, "Only advert")
    app.settle()
    assert app.listed[0] == "Advert: hiking boots"
    assert all(text.startswith("Advert") for text in app.listed)


def test_advice_that_arrives_after_the_space_has_gone_is_dropped(trained, blobs):
    items = trained.state.current
    trained.open(explorer.Space(blobs.vectors[:3]))
    small = trained.state.current
    items.taste = Taste((len(items.space) - 1,))
    trained.state.switch_to(items)
    trained.state.set_panel("nearby")
    trained.state.switch_to(small)
    trained.settle()
    assert not small.findings
    trained.state.switch_to(items)
    trained.state.set_panel("recommend")
    trained.settle()
    assert len(trained.state.focus.results) == 10
