import csv
import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from pyarrow import parquet

import explorer
from explorer.cli import main


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


def test_info(run, blobs_file):
    status, out, _ = run("info", blobs_file, "--json")
    assert (status, json.loads(out)) == (
        0,
        {"rows": 300, "dims": 12, "format": "word2vec-text", "columns": [], "notes": []},
    )
    assert "Dimensions  12" in run("info", blobs_file)[1]


def test_neighbours(run, blobs, blobs_file):
    _, out, _ = run("neighbours", blobs_file, "w0 - w1 + w4", "-k", 3, "--keep-inputs", "--json")
    assert json.loads(out) == [{"label": n.label, "score": n.score} for n in blobs.neighbours("w0 - w1 + w4", 3, False)]
    _, out, err = run("neighbours", blobs_file, "W0")
    assert out.splitlines()[1].split()[::2] == ["1", blobs.neighbours("w0")[0].label]
    assert "so “w0” was used" in err


def test_convert(run, blobs, blobs_file, tmp_path):
    assert run("convert", blobs_file, tmp_path / "out.npy")[0] == 0
    back = explorer.load(tmp_path / "out.npy")
    assert back.labels == blobs.labels
    np.testing.assert_array_equal(back.vectors, blobs.vectors)


def test_project_writes_the_same_layout_as_python_in_each_format(run, blobs, tmp_path):
    space = explorer.Space(blobs.vectors, ["=1+1", *blobs.labels[1:]])
    explorer.save(space, tmp_path / "in.bin")
    for name in ("xy.csv", "xy.parquet", "xy.npy"):
        assert run("project", tmp_path / "in.bin", "-o", tmp_path / name, "--seed", 3)[0] == 0
    expected = explorer.project(space, seed=3)
    header, *rows = csv.reader((tmp_path / "xy.csv").read_text().splitlines())
    table = parquet.read_table(tmp_path / "xy.parquet")
    assert (header, rows[0][0], table["label"][0].as_py()) == (["label", "x", "y"], "'=1+1", "=1+1")
    for points in (np.float32([row[1:] for row in rows]), np.load(tmp_path / "xy.npy"), np.c_[table["x"], table["y"]]):
        np.testing.assert_array_equal(points, expected)


@pytest.mark.parametrize(
    "choices",
    [{"method": "skipgram", "vectors": "C"}, {"method": "cbow", "objective": "hierarchical"}, {"method": "glove"}],
)
def test_train_equals_python(run, corpus_file, tmp_path, choices):
    options = {"dims": 8, "epochs": 2, "threads": 1, "min_count": 3, "rate": 0.03} | choices
    flags = [part for name, value in options.items() for part in (f"--{name.replace('_', '-')}", value)]
    status, out, _ = run("train", corpus_file, "-o", tmp_path / "out.vec", *flags)
    assert (status, "36 words x 8 dimensions" in out) == (0, True)
    np.testing.assert_array_equal(
        explorer.load(tmp_path / "out.vec").vectors, explorer.train(corpus_file, **options).vectors
    )


def test_train_on_a_named_column(run, tmp_path):
    (tmp_path / "reviews.csv").write_text("title,body\n" + "Fine wine,it was good and it was cheap\n" * 9)
    status, _, _ = run("train", tmp_path / "reviews.csv", "-o", tmp_path / "out.vec", "--text", "title")
    assert (status, sorted(explorer.load(tmp_path / "out.vec").labels)) == (0, ["fine", "wine"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("info absent.txt", "No such file"),
        ("info topics.txt", "plain text"),
        ("info", "required: FILE"),
        ("neighbours blobs.txt w1x", "Close spellings: w1"),
        ("neighbours blobs.txt w1 -k 0", "k must be"),
        ("convert blobs.txt out.doc", "End the name with"),
        ("project blobs.txt -o out.doc", "End the name with"),
        ("train topics.txt -o topics.txt", "it is the input"),
        ("train topics.txt -o no/out.txt", "folder does not exist"),
        ("train topics.txt -o out.txt --dims many", "invalid int"),
    ],
)
def test_a_refusal_is_one_line_and_status_2(run, blobs_file, corpus_file, monkeypatch, arguments, message):
    monkeypatch.chdir(blobs_file.parent)
    status, out, err = run(*arguments.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_window_without_a_display_is_a_refusal_too():
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    result = subprocess.run([sys.executable, "-m", "explorer"], env=environment, capture_output=True, text=True)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "no display" in result.stderr


def test_reading_options_settle_what_a_file_leaves_open(run, tmp_path):
    table = tmp_path / "two.csv"
    table.write_bytes(
        'name,town,old,new\na,Łódź,"[1.5,2,3,4]","[1.5,0,0,0,1]"\nb,Brno,"[1.5,2,3,5]","[0.5,1,0,0,0]"\n'.encode(
            "cp1250"
        )
    )
    status, _, err = run("info", table)
    assert status == 2
    assert "--vector-column" in err
    options = "--vector-column", "new", "--label-column", "town", "--encoding", "cp1250", "--first-rows", 1
    assert run("convert", table, tmp_path / "out.parquet", *options)[0] == 0
    space = explorer.load(tmp_path / "out.parquet")
    assert (list(space.labels), space.vectors.tolist()) == (["Łódź"], [[1.5, 0, 0, 0, 1]])

    np.savez(tmp_path / "both.npz", first=np.eye(2), second=np.eye(3))
    assert json.loads(run("info", tmp_path / "both.npz", "--tensor", "second", "--json")[1])["rows"] == 3
    assert json.loads(run("info", tmp_path, "--member", "out.parquet", "--json")[1])["dims"] == 5


def test_results_selections_and_layouts_are_saved(run, blobs, blobs_file, tmp_path):
    run("neighbours", blobs_file, "w0", "-k", 3, "-o", tmp_path / "near.csv")
    near, expected = explorer.load(tmp_path / "near.csv"), blobs.neighbours("w0", 3)
    assert list(near.labels) == [each.label for each in expected]
    assert near.metadata["score"].to_pylist() == pytest.approx([each.score for each in expected])

    project = tmp_path / "blobs.explorer"
    run("project", blobs_file, "-o", project, "--epochs", 20)
    space = explorer.load(project)
    assert space.study.layouts["umap"].points.shape == (300, 2)
    explorer.save(space.with_study(replace(space.study, selections={"few": np.array([2, 5])})), project)
    run("convert", project, tmp_path / "few.bin", "--selection", "few")
    assert list(explorer.load(tmp_path / "few.bin").labels) == ["w2", "w5"]
    assert "“few”" in run("convert", project, tmp_path / "none.bin", "--selection", "other")[2]
    assert run("convert", project, project, "--selection", "few")[0] == 2


def test_a_missing_library_is_named_in_one_line(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "explorer.cli.embed", None)
    assert main(["embed", "texts.csv"]) == 2
    assert capsys.readouterr().err.count("\n") == 1
