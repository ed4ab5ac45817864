import errno
import os
import stat

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import explorer
from explorer import formats
from explorer.formats.spreadsheet import as_table

NAMES = ["v.txt", "v.vec", "v.bin", "v.npy", "v.txt.gz", "v.bin.gz", "v.npy.gz"]


@pytest.mark.parametrize("name", NAMES)
@given(data=st.data(), rows=st.integers(1, 5), dims=st.integers(1, 4))
def test_what_is_written_reads_back_or_the_change_is_reported(tmp_path, name, data, rows, dims):
    vectors = data.draw(arrays(np.float32, (rows, dims)))
    labels = data.draw(
        st.lists(st.text(max_size=4) | st.sampled_from(["1", "2.5", "a b"]), min_size=rows, max_size=rows)
    )
    changes = formats.write(explorer.Space(vectors, labels), tmp_path / name)
    space = explorer.load(tmp_path / name)
    np.testing.assert_array_equal(space.vectors, vectors)
    assert (space.labels == labels) == (not changes)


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


@pytest.mark.parametrize("name", ["v.txt", "v.npy"])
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
