"""Mapped files and limits. The sizes at which they start are lowered, so that these stay quick."""

import gzip
import os
import struct
import tracemalloc

import numpy as np
import pyarrow as pa
import pytest
import safetensors.numpy

import explorer
from explorer import mapping, streams
from tests.formats.examples import as_parquet, npy, zipped

SUFFIXES = [".npy", ".explorer"]


@pytest.fixture
def mapped(monkeypatch):
    monkeypatch.setattr(mapping, "SMALLEST_MAPPED_BYTES", 4096)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_small_file_is_copied_so_rewriting_it_changes_nothing(blobs, tmp_path, suffix):
    path = tmp_path / f"v{suffix}"
    explorer.save(blobs, path)
    space = explorer.load(path)
    path.write_bytes(b"")
    assert space.neighbours("w0") == blobs.neighbours("w0")


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("same_size", [False, True])
def test_a_large_file_is_mapped_and_overwriting_it_gives_a_message(mapped, blobs, tmp_path, suffix, same_size):
    path = tmp_path / f"v{suffix}"
    explorer.save(blobs, path)
    os.utime(path, (1, 1))
    space = explorer.load(path)
    assert (mapping.file_behind(space.vectors).path, space.vectors.ctypes.data % 64) == (path, 0)
    assert (space.neighbours("w0"), space.notes) == (blobs.neighbours("w0"), [])
    path.write_bytes(bytes(path.stat().st_size * same_size))
    for use in (lambda: space.neighbours("w0"), lambda: explorer.save(space, tmp_path / "copy.bin")):
        with pytest.raises(explorer.InputError, match="has been rewritten since it was opened"):
            use()
    assert not (tmp_path / "copy.bin").exists()


@pytest.mark.skipif(os.name != "posix", reason="Windows does not replace a mapped file")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_saving_over_a_mapped_file_leaves_the_open_space_as_it_was(mapped, blobs, tmp_path, suffix):
    path = tmp_path / f"v{suffix}"
    explorer.save(blobs, path)
    space = explorer.load(path)
    explorer.save(space, path)
    np.testing.assert_array_equal(explorer.load(path).vectors, blobs.vectors)
    explorer.save(space.take([1]), path)
    assert space.neighbours("w0") == blobs.neighbours("w0")


def test_a_tensor_is_mapped_from_its_place_in_the_file(mapped, blobs, load):
    space = load(safetensors.numpy.save({"a": np.ones(9, np.float32), "b": blobs.vectors.copy()}))
    assert mapping.file_behind(space.vectors) is not None
    np.testing.assert_array_equal(space.vectors, blobs.vectors)


HUGE_NPY = npy(np.ones((1, 1))).replace(b"(1, 1), }" + b" " * 11, b"(9999999999, 300), }")
HUGE_TENSOR = b'{"w":{"dtype":"F32","shape":[9999999999,300],"data_offsets":[0,11999999998800]}}'
LIARS = {
    "npy": HUGE_NPY,
    "packed npy": gzip.compress(HUGE_NPY),
    "npz": zipped({"v.npy": HUGE_NPY}),
    "npy header": b"\x93NUMPY\2\0\xff\xff\xff\xff{",
    "safetensors": struct.pack("<Q", len(HUGE_TENSOR)) + HUGE_TENSOR + bytes(40),
    "safetensors header": struct.pack("<Q", 99_000_000) + b"{}",
    "fastText": b"\xba\x16\x4f\x2f"
    + struct.pack("<13id3i2q", 12, *[300] * 12, 0, 2**31 - 1, 2**31 - 1, 0, 0, -1)
    + b"a",
    "pickle bytes": b"\x80\x05\x96" + struct.pack("<Q", 1 << 40) + b"a",
    "pickle memo": b"\x80\x04Nr\xff\xff\xff\x7f.",
    "nested tuples": b"\x80\x04})" + b"\x85" * 2000 + b"Ns.",
    "dimensions": npy(np.zeros((1, 300_000), np.int8)),
}


@pytest.mark.parametrize("kind", LIARS)
def test_a_lying_header_allocates_nothing(load, kind):
    with pytest.raises(explorer.InputError):
        load(LIARS[kind])
    tracemalloc.start()
    try:
        with pytest.raises(explorer.InputError):
            load(LIARS[kind])
        assert tracemalloc.get_traced_memory()[1] < 16 << 20
    finally:
        tracemalloc.stop()


def test_a_file_that_unpacks_without_end_is_refused(load, monkeypatch):
    monkeypatch.setattr(streams, "UNPACKED_BYTES", 1 << 20)
    rows = b"w 1 1\n" * 2_000_000
    zeros = pa.FixedSizeListArray.from_arrays(np.zeros(3_000_000, np.int32), 1_000_000)
    for content in (gzip.compress(rows), zipped({"v.txt": rows}), as_parquet(v=zeros)):
        with pytest.raises(explorer.InputError, match="which is the limit"):
            load(content)


@pytest.mark.parametrize("start", ["", "a 1 2\n" * 99, "w,d0,d1\n" + "a,1,2\n" * 99, "[1.0, 2]\n" * 99], ids=len)
def test_an_endless_line_is_refused(load, start):
    with pytest.raises(explorer.InputError, match=r"over (the limit of 1|16) MB"):
        load(start + "1 " * 10_000_000)
