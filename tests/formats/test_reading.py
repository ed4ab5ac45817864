import gzip
import io
import json
import pickle
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer import streams
from explorer.errors import NumberInLabelError, PlainTextError
from tests.real_data import DATA, needs_real_data

WORDS = ["otter", "heron", "pike", "newt"]
VALUES = [[0.25, -2.0, 1.5], [3.0, 0.125, -0.5], [-1.0, 8.0, 0.75], [2.5, 0.5, 0.0625]]


def text(labels=WORDS, gap=" ", end="\n", number=str):
    return "".join(gap.join([label, *map(number, row)]) + end for label, row in zip(labels, VALUES, strict=True))


def binary(end=b"", header=b"4 3\n"):
    return header + b"".join(
        w.encode() + b" " + struct.pack("<3f", *v) + end for w, v in zip(WORDS, VALUES, strict=True)
    )


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


@pytest.fixture
def load(tmp_path):
    def load(content, name="vectors.dat", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return explorer.load(tmp_path / name, **options)

    return load


CLEAN = {
    "glove": text(),
    "word2vec": "4 3\n" + text(end=" \n"),
    "no last newline": text().rstrip(),
    "windows": "\ufeff4 3\r\n" + text(end="\r\n"),
    "old mac": "4 3\r" + text(end="\r"),
    "blank lines": "\n4 3\n\n" + text(end="\n \n"),
    "tabs": text(gap="\t"),
    "tab then spaces": "".join(line.replace(" ", "\t", 1) for line in text().splitlines(True)),
    "aligned": text(gap="   "),
    "indented": "".join("  " + line for line in text().splitlines(True)),
    "exponents": text(number="{:+E}".format),
    "decimal commas": text().replace(".", ","),
    "pandas headings": "\t0\t1\t2\n" + text(gap="\t"),
    "utf-16": ("4 3\r\n" + text(end="\r\n")).encode("utf-16"),
    "gzip": gzip.compress(text().encode()),
    "binary": binary(),
    "binary with newlines": binary(b"\n"),
    "gzipped binary": gzip.compress(binary()),
}


@pytest.mark.parametrize("kind", CLEAN)
@pytest.mark.parametrize("block_bytes", [7, 1 << 20])
def test_ordinary_ways_of_saving_read_the_same(load, monkeypatch, kind, block_bytes):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block_bytes)
    space = load(CLEAN[kind])
    assert (space.labels, space.vectors.tolist(), space.notes) == (WORDS, VALUES, [])


@pytest.mark.parametrize(
    "labels",
    [
        ["new york", "a\u00a0b", "\u0085", ". . ."],
        ["null", "NA", "nan", "inf"],
        ["007", "1e5", "-", "3.14"],
        ['"', "#", "", "it's"],
        ["1", "2", "3", "4"],
        ["<html>", "<body>", "<p>", "<b>"],
    ],
)
@pytest.mark.parametrize("header", ["", "4 3\n"])
def test_labels_are_text_exactly_as_written(load, labels, header):
    space = load(header + text(labels))
    assert (space.labels, space.vectors.tolist()) == (labels, VALUES)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("9 3\n" + text(), "says 9 rows, but the file has 4"),
        ("4 7\n" + text(), "says 7 dimensions"),
        (text() + "eel 0.5", "line 5, is cut off"),
        (text() + "eel 0.5 1.0 -", "line 5, is cut off"),
        (binary() + b"eel \x00\x00", "cut off"),
        (binary(header=b"99999999999 3\n"), "but the file has 4"),
    ],
)
def test_damage_that_leaves_the_rows_clear_is_noted(load, content, note):
    space = load(content)
    assert (space.labels, space.vectors.tolist()) == (WORDS, VALUES)
    assert note in " ".join(space.notes)


def test_a_broken_character_spoils_only_its_own_label(load):
    space = load(text(["чай", "caf?", "x", "y"]).encode().replace(b"?", b"\xc3"))
    assert space.labels == ["чай", "caf\ufffd", "x", "y"]
    assert "not UTF-8" in space.notes[0]


@pytest.mark.parametrize("block_bytes", [7, 1 << 20])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("4 3\n", "no rows"),
        ("9 3\n" + text() + "\neel 0.5\n" + text(), "line 7 .“eel”. has 1 value, not 3"),
        (text() + "eel\n" + text(), "line 5 .“eel”. has 0 values"),
        (text() + "eel 1 two 3\n" + text(), "line 5 has “two” where a number belongs"),
        (text() + "eel 1 2 1,000.5\n", "line 5 has “1,000.5” where a number belongs"),
        (b"1 4000000000\nword \x00\x00\x80?", "4,000,000,000 dimensions"),
        (binary(header=b"4 2\n"), "not the 2 32-bit floats"),
        (gzip.compress(text().encode())[:-12], "cut short"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("<!DOCTYPE html><title>404</title>", "web page"),
        (pickle.dumps({"a": [1.0]}), "pickle"),
        (npy(np.array([[{}]], object)), "pickled Python objects"),
        (npy(np.zeros(5)), r"shape \(5,\)"),
        (npy(np.zeros((9, 9)))[:-8], "cut short"),
        (text(gap=","), "separated by spaces or tabs"),
        (bytes(range(256)), "no known format"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_file_gets_one_line_that_names_it(load, monkeypatch, content, message, block_bytes):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block_bytes)
    with pytest.raises(explorer.InputError, match=f"^Cannot read vectors.dat: .*{message}.*$"):
        load(content)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(explorer.InputError, match="No such file"):
        explorer.load(tmp_path / "absent.txt")
    with pytest.raises(explorer.InputError, match="folder"):
        explorer.load(tmp_path)


@pytest.mark.parametrize(
    "content",
    ["It was 1815\nand the ship came in\nat dawn on day 2\n", "word " * 400_000, "Chapter 1\nIt began in 1815\n"],
    ids=len,
)
def test_running_text_is_offered_for_training(load, content):
    with pytest.raises(PlainTextError, match="Train on it"):
        load(content)


def test_surplus_numbers_are_a_label_only_on_request(load):
    content = text(["otter", "windows 98", "pike", "newt"])
    with pytest.raises(NumberInLabelError, match=r"line 2 .“windows 98”."):
        load(content)
    assert load(content, numbers_in_labels=True).labels[1] == "windows 98"


def test_a_bare_matrix_keeps_its_first_column(load):
    space = load("".join(" ".join(map(str, row)) + "\n" for row in VALUES))
    assert (space.labels, space.vectors.tolist()) == (["0", "1", "2", "3"], VALUES)


def test_one_dimension_reads_with_and_without_a_header(load):
    assert load("2 1\na 0.5\nb 2\n").labels == ["a", "b"]
    assert load("12 5\n13 0.5\n").labels == ["12", "13"]


@pytest.mark.parametrize("array", [np.float16(VALUES), np.array(VALUES, ">f8"), np.asfortranarray(VALUES)])
@pytest.mark.parametrize("content", ["otter\nheron\n\nnewt", "\ufeffotter\r\nheron\r\n\r\nnewt\r\n\r\n"])
def test_npy_finds_its_labels_and_an_empty_one_shifts_nothing(load, tmp_path, array, content):
    (tmp_path / "v.vocab.txt").write_bytes(content.encode())
    space = load(npy(array), "v.npy")
    assert (space.labels, space.working.tolist()) == (["otter", "heron", "", "newt"], VALUES)
    assert space.vectors.dtype == array.dtype


@pytest.mark.parametrize("count", [3, 5])
def test_the_wrong_number_of_labels_is_refused_with_both_counts(load, tmp_path, count):
    (tmp_path / "names").write_text("x\n" * count)
    with pytest.raises(explorer.InputError, match=f"{count} labels for 4 vectors"):
        load(npy(VALUES), metadata=tmp_path / "names")


def test_another_files_labels_in_the_folder_are_not_used(load, tmp_path):
    (tmp_path / "labels.txt").write_text("a\nb\n")
    space = load(npy(VALUES))
    assert space.labels == ["0", "1", "2", "3"]
    assert "2 labels for 4 vectors" in space.notes[0]


def test_a_label_table_gives_metadata_by_row_or_by_label(load, tmp_path):
    (tmp_path / "t.tsv").write_text("legs\tword\n4\tnewt\n0\tpike\n2\theron\n4\totter\n")
    by_row, by_label = (load(content, metadata=tmp_path / "t.tsv") for content in (npy(VALUES), text()))
    assert (by_row.labels, by_row.metadata.to_pydict()) == (WORDS[::-1], {"legs": ["4", "0", "2", "4"]})
    assert (by_label.labels, by_label.metadata.to_pydict()) == (WORDS, {"legs": ["4", "2", "0", "4"]})


@pytest.mark.parametrize(
    "content",
    [
        "otter \nheron\npike  \nnewt\n",
        "\notter\n\nheron\n\npike\n\nnewt\n",
        "Label\notter\nheron\npike\nnewt\n\n",
        '"legs"\t"Word "\t\n' + "".join(f'"4"\t"{word}"\t\n\t\t\n' for word in WORDS),
    ],
)
def test_label_files_as_people_type_and_export_them(load, tmp_path, content):
    (tmp_path / "names").write_text(content)
    assert load(npy(VALUES), metadata=tmp_path / "names").labels == WORDS


def test_rewriting_an_open_file_does_not_reach_the_space(load):
    space = load(npy(VALUES))
    load(npy(np.zeros((1, 1))))
    assert space.vectors.tolist() == VALUES


@pytest.mark.parametrize(
    "content", [("4 3\n" + text()).encode(), binary(), npy(VALUES), CLEAN["gzip"], CLEAN["utf-16"]], ids=len
)
@given(data=st.data())
def test_a_mutated_file_opens_or_is_refused(load, content, data):
    start = data.draw(st.integers(0, len(content)))
    mutated = content[:start] + data.draw(st.binary(max_size=3)) + content[start + data.draw(st.integers(0, 300)) :]
    try:
        space = load(mutated)
    except explorer.InputError as error:
        message = str(error)
    else:
        message = " ".join(["Cannot read", *space.notes])
        assert len(list(space.labels)) == len(space.vectors)
    assert message.startswith("Cannot read")
    assert "\n" not in message


@needs_real_data
def test_public_files_read_as_their_own_tools_read_them():
    expectations = json.loads((DATA / "formats" / "expected.json").read_text(encoding="utf-8"))
    ours = {"word2vec-text", "word2vec-binary", "glove-text", "fasttext-vec"}
    checked = {name: expected for name, expected in expectations.items() if expected["format"] in ours}
    assert checked
    for name, expected in checked.items():
        space = explorer.load(DATA / "formats" / name)
        found = space.format, len(space), space.dims, space.labels[0], space.labels[-1]
        assert found == tuple(expected[key] for key in ("format", "rows", "dims", "first_label", "last_label")), name
        np.testing.assert_allclose(space.vectors[0, :3], expected["first3"], atol=1e-4)
