import json

import numpy as np
import pytest

import explorer
from tests.formats.examples import ARRAY, EXPECTED, VALUES, WORDS, as_parquet, json_lines, npy, put, rows_of, text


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
    assert (by_row.labels, by_row.metadata.to_pydict()) == (WORDS[::-1], {"legs": [4, 0, 2, 4]})
    assert (by_label.labels, by_label.metadata.to_pydict()) == (WORDS, {"legs": [4, 2, 0, 4]})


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


KINDS = ["mammal", "bird", "fish", "amphibian"]
SHUFFLED = [{"kind": KINDS[row], "animal": WORDS[row]} for row in (3, 0, 2, 1)]
SHUFFLED_CSV = "kind,animal\n" + "".join("{kind},{animal}\n".format(**record) for record in SHUFFLED)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", SHUFFLED_CSV + "worm,leech\n"),
        ("t.csv", "Animals;\r\n;\r\n" + SHUFFLED_CSV.replace(",", ";").replace("\n", "\r\n")),
        ("t.tsv", SHUFFLED_CSV.replace(",", "\t")),
        ("t.txt", ("Animals\n" + SHUFFLED_CSV.replace(",", "\t")).encode("utf-16")),
        ("t.json", json.dumps(SHUFFLED)),
        ("t.jsonl", json_lines(SHUFFLED)),
        ("t.parquet", as_parquet(kind=KINDS[::-1], animal=WORDS[::-1])),
    ],
)
def test_a_table_joins_by_whichever_column_holds_the_labels(load, tmp_path, name, content):
    space = load(text(), metadata=put(tmp_path, {name: content}) / name)
    assert (rows_of(space), space.metadata.to_pydict(), len(space.notes) <= 1) == (EXPECTED, {"kind": KINDS}, True)


def test_missing_and_repeated_keys_are_noted(load, tmp_path):
    put(tmp_path, {"t.csv": "word,legs\npike,0\notter,4\npike,9\n"})
    space = load(text(), metadata=tmp_path / "t.csv")
    assert space.metadata.to_pydict() == {"legs": [4, None, 0, None]}
    assert ("repeats a key 1 time" in space.notes[0], "nothing for 2 rows" in space.notes[1]) == (True, True)


def test_ids_match_as_text_and_through_a_shared_column(load, tmp_path):
    put(tmp_path, {"t.csv": "id,kind\n7,short\n007,padded\n"})
    assert load("007 1 2\nx 1 2\n7 3 4\n", metadata=tmp_path / "t.csv").metadata["kind"].to_pylist() == [
        "padded",
        None,
        "short",
    ]
    space = load(as_parquet(text=WORDS, id=["a", "7", "b", "007"], v=VALUES), metadata=tmp_path / "t.csv")
    assert space.metadata["kind"].to_pylist() == [None, "short", None, "padded"]


def test_a_table_with_no_key_joins_by_row_or_not_at_all(load, tmp_path):
    put(
        tmp_path,
        {"t.csv": "kind,legs\n" + "".join(f"{kind},4\n" for kind in KINDS), "short.csv": "kind,legs\na,4\nb,4\nc,2\n"},
    )
    space = load(text(), metadata=tmp_path / "t.csv")
    assert (space.metadata["kind"].to_pylist(), "joined in order" in space.notes[0]) == (KINDS, True)
    for content in (text(), npy(ARRAY)):
        with pytest.raises(explorer.InputError, match="3 labels for 4 vectors"):
            load(content, metadata=tmp_path / "short.csv")


def test_the_key_can_be_named(load, tmp_path):
    put(tmp_path, {"t.csv": "eats,eaten\n" + "".join(f"{a},{b}\n" for a, b in zip(WORDS, WORDS[::-1], strict=True))})
    assert load(text(), metadata=tmp_path / "t.csv", key="eaten").metadata.to_pydict() == {"eats": WORDS[::-1]}
    assert load(text(), metadata=tmp_path / "t.csv", key="#").metadata.column_names == ["eats", "eaten"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("metadata.tsv", "animal\n" + "\n".join(WORDS)),
        ("metadata.tsv", "".join(f"{word}\twet\n" for word in WORDS)),
        ("names.csv", "\n".join(WORDS)),
        ("names.csv", "animal\n" + "\n".join(WORDS)),
        ("names.csv", ",0\n" + "".join(f"{row},{word}\n" for row, word in enumerate(WORDS))),
        ("names.npy", npy(np.array(WORDS, object))),
    ],
)
def test_the_count_of_lines_settles_whether_there_is_a_header(load, tmp_path, name, content):
    assert rows_of(load(npy(ARRAY), metadata=put(tmp_path, {name: content}) / name)) == EXPECTED


def test_a_header_is_never_taken_for_the_missing_label(load, tmp_path):
    put(tmp_path, {"t.tsv": "word\tlegs\n" + "x\t4\n" * 3})
    with pytest.raises(explorer.InputError, match="3 labels for 4 vectors"):
        load(npy(ARRAY), metadata=tmp_path / "t.tsv")


def test_keys_match_despite_stray_spaces_and_decomposed_accents_but_tokens_stay_apart(tmp_path):
    explorer.save(explorer.Space(np.eye(5), ["otter", "héron", "pike", "newt", " newt"]), tmp_path / "v.parquet")
    (tmp_path / "m.csv").write_text("word,n\npike,3\n otter ,1\nhe\u0301ron,2\nnewt,4\n", encoding="utf-8")
    assert explorer.load(tmp_path / "v.parquet", tmp_path / "m.csv").metadata["n"].to_pylist() == [1, 2, 3, 4, None]
