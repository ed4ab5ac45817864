import gzip
import json
import pickle

import numpy as np
import pytest

import explorer
from explorer.errors import NumberInLabelError, PlainTextError
from tests.formats.examples import VALUES, WORDS, binary, npy, text
from tests.real_data import DATA, needs_real_data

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
def test_ordinary_ways_of_saving_read_the_same(load, any_blocks, kind):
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
        ("1 2 3 4\n5 6\n7 8 9\n10\n", "not rows of equally many numbers"),
        (bytes(range(256)), "no known format"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_file_gets_one_line_that_names_it(load, any_blocks, content, message):
    with pytest.raises(explorer.InputError, match=f"^Cannot read vectors.dat: .*{message}.*$"):
        load(content)


def test_a_missing_file_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(explorer.InputError, match="No such file"):
        explorer.load(tmp_path / "absent.txt")
    with pytest.raises(explorer.InputError, match="no vector file"):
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


@needs_real_data
def test_public_files_read_as_their_own_tools_read_them():
    expectations = json.loads((DATA / "formats" / "expected.json").read_text(encoding="utf-8"))
    for name, expected in expectations.items():
        space = explorer.load(DATA / "formats" / name)
        found = {"format": space.format, "rows": len(space), "dims": space.dims}
        found |= {"first_label": space.labels[0], "last_label": space.labels[-1], "first3": expected["first3"]}
        assert {key: found[key] for key in expected} == expected, name
        np.testing.assert_allclose(space.vectors[0, :3], expected["first3"], atol=1e-4)
    with pytest.raises(explorer.InputError, match="no gensim vectors"):
        explorer.load(DATA / "formats" / "gensim" / "phrases-3.6.0.model")
