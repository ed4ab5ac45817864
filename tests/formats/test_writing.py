import csv
import errno
import os
import stat
import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import explorer
from explorer import formats
from explorer.formats.spreadsheet import as_table

NAMES = ["v.txt", "v.vec", "v.bin", "v.npy", "v.txt.gz", "v.bin.gz", "v.npy.xz"]
LOSSLESS = ["v.parquet", "v.csv", "v.csv.bz2", "v.explorer"]
AWKWARD = ["1", "2.5", "a b", "=1+1", "'=1", "-", "@x", '"=1"', "007", "NA", "word", "a,b;c", "\r\n", "\t", "[1, 2]"]
KILLED_SAVE = """
import os, sys, numpy, explorer.formats
explorer.formats.write(explorer.Space(numpy.ones((50_000, 50))), sys.argv[1], progress=lambda status: os._exit(9))
"""
texts = st.text(max_size=4) | st.sampled_from(AWKWARD)


@pytest.mark.parametrize("name", [*NAMES, *LOSSLESS, "v.tsv"])
@given(data=st.data(), rows=st.integers(1, 5), dims=st.integers(1, 4))
def test_what_is_written_reads_back_or_the_change_is_reported(tmp_path, name, data, rows, dims):
    vectors = data.draw(arrays(np.float32, (rows, dims)))
    labels = data.draw(st.lists(texts, min_size=rows, max_size=rows))
    changes = formats.write(explorer.Space(vectors, labels), tmp_path / name)
    space = explorer.load(tmp_path / name)
    np.testing.assert_array_equal(space.vectors, vectors)
    assert (space.labels == labels) == (not changes)
    assert not (changes and name in LOSSLESS)


@pytest.mark.parametrize("name", [*LOSSLESS, "v.tsv"])
@given(
    data=st.data(),
    headings=st.lists(texts.filter(lambda text: text.strip() == text and "\0" not in text), max_size=3, unique=True),
)
def test_metadata_reads_back_whatever_it_is_called(tmp_path, name, data, headings):
    rows = st.lists(texts.map(lambda text: f"{text}x"), min_size=3, max_size=3)
    columns = {f"{heading}_": data.draw(rows) for heading in headings} | {
        "count": [1, None, 3],
        "text": ["a", "b", "c"],
    }
    changes = formats.write(explorer.Space(np.eye(3), ["p", "p", "q"], columns), tmp_path / name)
    space = explorer.load(tmp_path / name)
    assert (space.labels, space.vectors.tolist()) == (["p", "p", "q"], np.eye(3).tolist())
    assert (space.metadata.to_pydict() == columns) == (not changes)


@pytest.mark.parametrize(("name", "sheet", "separator"), [("v.csv", "v.csv", ","), ("v.tsv", "v.metadata.tsv", "\t")])
def test_no_exported_cell_is_a_formula(tmp_path, name, sheet, separator):
    labels = ["=1+1", "+x", "-x", "@x", " =1", '"=1"']
    explorer.save(explorer.Space(np.ones((6, 1)), labels, {"=a": labels}), tmp_path / name)
    with (tmp_path / sheet).open(encoding="utf-8-sig", newline="") as file:
        assert not [cell for row in csv.reader(file, delimiter=separator) for cell in row if cell.strip()[0] in "=+-@"]
    space = explorer.load(tmp_path / name)
    assert (space.labels, space.metadata.to_pydict()) == (labels, {"=a": labels})


def test_another_programs_apostrophes_are_kept(load):
    assert load("word,d0,d1\n'-,1,2\n-,3,4\n").labels == ["'-", "-"]


def test_a_selection_and_a_result_list_are_spaces_to_save(blobs, tmp_path):
    found = blobs.neighbours("w0", k=3)
    explorer.save(blobs.take(found), tmp_path / "found.parquet")
    space = explorer.load(tmp_path / "found.parquet")
    assert list(zip(space.labels, space.metadata["score"].to_pylist(), strict=True)) == [each[:2] for each in found]
    np.testing.assert_array_equal(space.vectors, blobs.vectors[[each.row for each in found]])
    assert blobs.take([5, 2]).labels == ["w5", "w2"]
    assert len(blobs.take(np.arange(300) % 3 == 0)) == 100
    for rows in ([], [300], ["w1"], [0.5]):
        with pytest.raises(explorer.InputError, match="rows must be"):
            blobs.take(rows)


@pytest.mark.parametrize("name", ["v.bin", "v.npy", "v.explorer"])
def test_a_save_that_is_killed_leaves_the_earlier_file_whole(blobs, tmp_path, name):
    explorer.save(blobs, tmp_path / name)
    before = set(tmp_path.iterdir())
    assert subprocess.run([sys.executable, "-c", KILLED_SAVE, tmp_path / name]).returncode == 9
    np.testing.assert_array_equal(explorer.load(tmp_path / name).vectors, blobs.vectors)
    drafts = set(tmp_path.iterdir()) - before
    assert drafts
    for draft in drafts:
        os.utime(draft, (0, 0))
    explorer.save(blobs, tmp_path / name)
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.bin.gz"])
def test_gensim_reads_our_files_and_we_read_its(blobs, tmp_path, name):
    path, binary = tmp_path / name, ".bin" in name
    explorer.save(blobs, path)
    theirs = KeyedVectors.load_word2vec_format(path, binary=binary)
    theirs.save_word2vec_format(path, binary=binary)
    back = explorer.load(path)
    assert blobs.labels == theirs.index_to_key == list(back.labels)
    np.testing.assert_array_equal(theirs.vectors, blobs.vectors)
    np.testing.assert_array_equal(back.vectors, blobs.vectors)


def test_saving_warns_of_what_the_format_cannot_hold(tmp_path):
    with pytest.warns(UserWarning, match="“new york” is now “new_york”"):
        explorer.save(explorer.Space(np.ones((1, 2), np.float32), ["new york"]), tmp_path / "v.bin")


@pytest.mark.parametrize("name", ["v.txt", "v.npy", "v.tsv", *LOSSLESS])
def test_a_full_disk_leaves_the_earlier_files_whole(blobs, tmp_path, monkeypatch, name):
    explorer.save(blobs, tmp_path / name)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(explorer.InputError, match="No space left"):
        explorer.save(explorer.Space([[1.0]], ["a"]), tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.skipif(os.name != "posix", reason="permission bits")
def test_replacing_a_private_file_keeps_it_private(blobs, blobs_file):
    blobs_file.chmod(0o600)
    explorer.save(blobs, blobs_file)
    assert stat.S_IMODE(blobs_file.stat().st_mode) == 0o600


@pytest.mark.parametrize(("name", "message"), [("v.xyz", "End the name with"), ("no/v.txt", "folder does not exist")])
def test_a_bad_destination_is_refused(blobs, tmp_path, name, message):
    with pytest.raises(explorer.InputError, match=message):
        explorer.save(blobs, tmp_path / name)


def test_an_unrelated_file_is_not_replaced_by_a_label_file(blobs, tmp_path):
    (tmp_path / "v.vocab.txt").write_text("mine")
    with pytest.raises(explorer.InputError, match="already exists"):
        explorer.save(blobs, tmp_path / "v.npy")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_lost_metadata_and_overflow_are_reported(tmp_path):
    changes = formats.write(explorer.Space([[1e300]], ["a"], {"kind": ["x"]}), tmp_path / "v.bin")
    assert ("became infinite" in changes[0], "“kind”" in changes[1]) == (True, True)


def test_copied_labels_stay_text_in_a_spreadsheet():
    found = [explorer.Neighbour(label, 0.5, 0) for label in ("=1+1", "a\tb", '"', "-")]
    assert as_table(found).splitlines() == ["'=1+1\t0.5000", "a\\tb\t0.5000", '""""\t0.5000', "'-\t0.5000"]
