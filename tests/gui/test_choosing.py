"""Files that need a question, and tables that are dropped on an open space."""

import pytest
import safetensors.numpy
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.gui import layouts, opener
from tests.formats.examples import ARRAY, EXPECTED, VALUES, WORDS, as_parquet, npy, put, rows_of, text, zipped


def preview(app):
    dialog = app.dialog()
    app.settle()
    table = dialog.table
    return [[table.item(row, at).text() for at in range(table.columnCount())] for row in range(table.rowCount())]


def pick(app, option, value):
    box = app.dialog().boxes[option]
    app.click(box)
    box.view().setCurrentIndex(box.model().index(box.findData(value), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    app.settle()


@pytest.fixture
def animals(app, tmp_path):
    app.drop(put(tmp_path, {"animals.txt": text()}) / "animals.txt")
    app.settle()
    return app


def test_ambiguous_columns_are_chosen_in_a_preview_and_remembered(app, tmp_path):
    content = as_parquet(latin=["<b>Lutra", "Ardea", "Esox", "Triturus"], animal=WORDS, a=(-ARRAY).tolist(), b=VALUES)
    app.drop(put(tmp_path, {"t.parquet": content}) / "t.parquet")
    assert preview(app)[0][:3] == ["<b>Lutra", "-0.25  2  -1.5", "otter"]
    pick(app, "vector_column", "b")
    pick(app, "label_column", "animal")
    assert preview(app)[0][:3] == ["otter", "0.25  -2  1.5", "<b>Lutra"]
    app.click(app.dialog().accept_button)
    app.settle()
    assert rows_of(app.state.current.space) == EXPECTED

    app.press("Ctrl+W")
    app.window.recent_menu.aboutToShow.emit()
    app.window.recent_menu.actions()[0].trigger()
    app.settle()
    assert rows_of(app.state.current.space) == EXPECTED


def test_a_zip_asks_for_its_file_and_then_for_the_tensor(app, tmp_path):
    tensors = safetensors.numpy.save({"big": ARRAY, "small": ARRAY[:2]})
    put(tmp_path, {"z.zip": zipped({"a.txt": text(), "b.safetensors": tensors}), "y.safetensors": tensors})
    app.drop(tmp_path / "z.zip", tmp_path / "y.safetensors")
    assert (preview(app)[0][0], list(app.dialog().boxes)) == ("otter", ["member"])
    pick(app, "member", "b.safetensors")
    pick(app, "tensor", "small")
    app.click(app.dialog().accept_button)
    app.settle()
    assert (app.state.current.name, len(app.state.current.space)) == ("z.zip: b.safetensors: small", 2)
    assert list(app.dialog().boxes) == ["tensor"]
    app.click_button("Cancel", inside=app.dialog())
    assert len(app.state.spaces) == 1


def test_a_guessed_encoding_can_be_changed(app, tmp_path):
    put(tmp_path, {"t.csv": ("word,d0,d1,d2\n" + text(["żółw", "b", "c", "d"], ",")).encode("cp1250")})
    app.drop(tmp_path / "t.csv")
    app.settle()
    app.click_button("Change…")
    app.settle()
    pick(app, "encoding", "cp1250")
    assert preview(app)[0][0] == "żółw"
    app.click(app.dialog().accept_button)
    app.settle()
    assert (len(app.state.spaces), app.state.current.space.labels[0]) == (1, "żółw")


def test_a_table_joins_the_open_space_and_can_be_taken_back(animals, tmp_path):
    app = animals
    app.drop(put(tmp_path, {"kinds.csv": "kind,animal\nfish,pike\n<i>mammal,otter\n"}) / "kinds.csv")
    app.settle()
    assert app.message == "Took 1 column (“kind”) from kinds.csv. kinds.csv has nothing for 2 rows."
    assert (app.state.current.unsaved, app.window.status.columns.text()) == (True, "1 metadata column")
    app.click_button("Undo")
    assert (app.state.current.unsaved, app.state.current.space.metadata.num_columns) == (False, 0)
    app.drop(tmp_path / "kinds.csv")
    app.settle()
    app.search("otter")
    assert [each.text() for each in app.page.neighbours.facts.lines[0]] == ["kind", "<i>mammal"]


def test_a_few_numbers_are_metadata_if_they_fit_and_vectors_if_not(animals, tmp_path):
    app = animals
    put(
        tmp_path,
        {"sizes.csv": "word,mass,length\notter,9.5,1.1\npike,5.5,0.8\n", "other.csv": "word,x,y\nup,0.0,1.5\n"},
    )
    app.drop(tmp_path / "sizes.csv")
    app.settle()
    assert app.state.current.space.metadata["mass"].to_pylist() == [9.5, None, 5.5, None]
    app.click_button("Open as vectors instead")
    app.settle()
    app.drop(tmp_path / "other.csv")
    app.settle()
    assert [(len(each.space), each.unsaved) for each in app.state.spaces] == [(4, False), (2, False), (1, False)]


def test_a_table_that_does_not_fit_is_refused_with_both_counts(animals, tmp_path):
    animals.drop(put(tmp_path, {"t.csv": "a,b\nx,y\n"}) / "t.csv")
    animals.settle()
    assert "does not fit “animals.txt”. t.csv has 1 label for 4 vectors" in animals.message


def test_labels_dropped_later_name_numbered_rows(app, tmp_path):
    put(tmp_path, {"v.npy": npy(ARRAY), "names.txt": "\n".join(WORDS)})
    for name in ("v.npy", "names.txt"):
        app.drop(tmp_path / name)
        app.settle()
    assert (rows_of(app.state.current.space), app.state.current.scene.notes, app.state.page) == (EXPECTED, [], "map")


def test_a_huge_file_offers_its_first_rows_and_waits_for_umap(app, blobs_file, monkeypatch):
    monkeypatch.setattr(opener, "HUGE_BYTES", 1000)
    monkeypatch.setattr(layouts, "MOST_ROWS_UNASKED", 100)
    app.drop(blobs_file)
    app.click_button("Open only the first rows")
    app.type(app.dialog().first_rows, "150", enter=False)
    app.click(app.dialog().accept_button)
    app.settle()
    opened = app.state.current
    assert (len(opened.space), opened.charts.get("umap"), app.workspace.projecting.worker.pid) == (150, None, None)
    assert "UMAP on 150 rows would take about 1 minute" in app.message
    app.click_button("Start UMAP")
    app.settle()
    assert app.view.points is opened.charts["umap"].points
