import json
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import explorer
from explorer.cli import main
from tests.formats.examples import ARRAY, VALUES, npy, zipped

# Written once by the first release, and never to be written again.
VERSION_1 = Path(__file__).with_name("version-1.explorer")


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def assert_is_the_fixture(space):
    assert (space.labels, space.vectors.tolist()) == (["otter", "=1+1", "чай\n", ""], VALUES)
    assert (space.vectors.dtype, space.format) == (np.float16, "explorer-project")
    assert space.metadata.to_pydict() == {"legs": [4, 2, None, 4], "tags": [["fur"], [], ["fins", "teeth"], None]}
    assert space.notes == ["The header says 9 rows, but the file has 4."]
    study = space.study
    assert study.provenance == ({"step": "train", "file": "river.txt", "dims": 3}, {"step": "join", "file": "legs.csv"})
    assert study.layouts["umap"].points.tolist() == [[-1, 0.5], [1, 0.25], [0, -0.5], [0.5, 0]]
    assert study.layouts["umap"].settings == {"metric": "euclidean", "neighbours": 3, "seed": 7}
    assert {name: rows.tolist() for name, rows in study.selections.items()} == {"four legs": [0, 3], "../é": [2]}
    assert study.view == {
        "layout": "umap",
        "colouring": "length",
        "camera": [0.25, -0.125, 400.0],
        "query": [[0, 1.0], [2, -1.0], [3, 1.0]],
        "search": {"k": 2, "metric": "dot", "method": "3cosmul", "exclude_inputs": False},
    }


def test_a_version_1_project_opens_whole_and_saves_whole(tmp_path):
    assert_is_the_fixture(explorer.load(VERSION_1))
    assert main(["convert", str(VERSION_1), str(tmp_path / "again.explorer")]) == 0
    assert_is_the_fixture(explorer.load(tmp_path / "again.explorer"))


def test_other_programs_can_read_a_project(tmp_path):
    explorer.save(explorer.load(VERSION_1), tmp_path / "p.explorer")
    with np.load(tmp_path / "p.explorer", allow_pickle=False) as arrays:
        assert (arrays["vectors"].tolist(), arrays["selections/0"].tolist()) == (VALUES, [0, 3])
        assert pa.ipc.open_file(arrays["labels.arrow"]).read_all()["label"][0].as_py() == "otter"
        assert json.loads(arrays["project.json"])["version"] == 1


def test_a_project_that_was_unpacked_and_zipped_again_opens(load):
    assert_is_the_fixture(load(zipped(members(VERSION_1))))


def test_a_newer_version_is_refused_clearly(load):
    with pytest.raises(explorer.InputError, match="version 2, and this release reads up to 1. Update"):
        load(zipped({"project.json": json.dumps({"format": "embedding-explorer-project", "version": 2})}))


@pytest.mark.parametrize(
    "change",
    [
        {"selections/0.npy": npy([4])},
        {"layouts/0.npy": npy(ARRAY)},
        {"vectors.npy": npy(ARRAY[:3])},
        {"labels.arrow": b"x"},
    ],
)
def test_parts_that_disagree_are_refused(load, change):
    with pytest.raises(explorer.InputError, match="damaged"):
        load(zipped(members(VERSION_1) | change))


def test_a_changed_byte_among_the_vectors_is_noticed(load):
    content = VERSION_1.read_bytes()
    with pytest.raises(explorer.InputError, match="damaged"):
        load(content.replace(np.float16(VALUES).tobytes(), np.float16(VALUES[::-1]).tobytes()))


def test_a_project_says_how_its_space_was_made(corpus_file, tmp_path):
    explorer.save(explorer.train(corpus_file, dims=np.int64(4), epochs=1), tmp_path / "p.explorer")
    (step,) = explorer.load(tmp_path / "p.explorer").study.provenance
    assert (step["step"], step["file"], step["dims"], step["window"]) == ("train", "topics.txt", 4, 5)


def test_part_of_a_project_keeps_its_places_and_selections(tmp_path):
    assert main(["convert", str(VERSION_1), str(tmp_path / "p.explorer"), "--selection", "four legs"]) == 0
    study = explorer.load(tmp_path / "p.explorer").study
    assert study.layouts["umap"].points.tolist() == [[-1, 0.5], [0.5, 0]]
    assert {name: rows.tolist() for name, rows in study.selections.items()} == {"four legs": [0, 1]}
    assert explorer.load(VERSION_1, first_rows=2).study.selections["four legs"].tolist() == [0]
    assert main(["convert", *[str(tmp_path / "p.explorer")] * 2, "--first-rows", "1"]) == 2
