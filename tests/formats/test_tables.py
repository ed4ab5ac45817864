import json

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import feather

import explorer
from explorer.errors import NoVectorsError
from tests.formats.examples import (
    ARRAY,
    EXPECTED,
    NUMBERED,
    RECORDS,
    VALUES,
    WORDS,
    as_arrow,
    as_parquet,
    bare,
    cells,
    json_lines,
    rows_of,
    text,
    written,
)

WIDE = "word,d0,d1,d2\n" + text(gap=",")
BY_LABEL = dict(zip(WORDS, VALUES, strict=True))
SPARK_DENSE = [{"type": 1, "size": None, "indices": None, "values": row} for row in VALUES]

TABLES = {
    "wide": WIDE,
    "no header": text(gap=","),
    "no last newline": WIDE.rstrip(),
    "windows": "\ufeff" + WIDE.replace("\n", "\r\n"),
    "old mac": WIDE.replace("\n", "\r"),
    "utf-16 with tabs": WIDE.replace(",", "\t").encode("utf-16"),
    "semicolons and decimal commas": WIDE.replace(",", ";").replace(".", ","),
    "the same with no header": text(gap=";").replace(".", ","),
    "quoted decimal commas": "word,a,b,c\n" + text(gap=",", number=lambda value: f'"{value}"'.replace(".", ",")),
    "bars": WIDE.replace(",", "|"),
    "spaces after commas": WIDE.replace(",", ", "),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in WIDE.splitlines()),
    "title": "River life\n\n" + WIDE,
    "padded titles": "River life,,,\nExported,2024,,\n,,,\n" + WIDE,
    "separator hint": "sep=;\n" + WIDE.replace(",", ";"),
    "blank rows": WIDE.replace("\n", "\n,,,\n\n \n"),
    "trailing commas": WIDE.replace("\n", ",\n"),
    "trailing commas below the header": "word,d0,d1,d2\n" + text(gap=",", end=",\n"),
    "pandas index": ",word,0,1,2\n" + text([f"{row},{word}" for row, word in enumerate(WORDS)], ","),
    "pandas words as index": ",0,1,2\n" + text(gap=","),
    "numbered from one": "word\t1\t2\t3\n" + text(gap="\t"),
    "R row names": '"V1","V2","V3"\n' + text([f'"{word}"' for word in WORDS], ","),
    "label last": "x,y,z,name\n"
    + "".join(f"{row},{word}\n" for row, word in zip(bare(",").split(), WORDS, strict=True)),
    "typographic minus": WIDE.replace("-", "−"),
    "list cell": cells(str),
    "list cell with tabs": cells(str, "\t").replace('"', ""),
    "list cell with semicolons": cells(str, ";").replace('"', ""),
    "numpy cell": cells(lambda row: np.array2string(np.array(row), max_line_width=12)),
    "numpy repr": cells(lambda row: repr(np.float32(row))),
    "list of numpy numbers": cells(lambda row: list(np.float32(row))),
    "torch repr": cells(lambda row: f"tensor({row}, grad_fn=<MeanBackward1>)"),
    "postgres array": cells(lambda row: "{" + ",".join(map(str, row)) + "}"),
    "cell with decimal commas": cells(lambda row: "[" + "; ".join(map(str, row)).replace(".", ",") + "]"),
    "cell without brackets": cells(lambda row: " ".join(map(str, row))),
    "json by label": json.dumps(BY_LABEL),
    "json indented": json.dumps(BY_LABEL, indent=2),
    "json records": json.dumps(RECORDS),
    "json pairs": json.dumps(list(BY_LABEL.items())),
    "json wrapped": json.dumps({"model": "small", "vectors": BY_LABEL}),
    "json records by label": json.dumps({word: {"vector": row} for word, row in BY_LABEL.items()}),
    "json columns": json.dumps({"ids": WORDS, "embeddings": VALUES, "included": ["embeddings"], "uris": None}),
    "pandas json": json.dumps({"word": dict(enumerate(WORDS)), "embedding": dict(enumerate(VALUES))}),
    "pandas json, wide": json.dumps({dim: dict(zip(WORDS, ARRAY[:, dim].tolist(), strict=True)) for dim in range(3)}),
    "pandas json, by index": json.dumps({word: dict(enumerate(row)) for word, row in BY_LABEL.items()}),
    "pandas json split": json.dumps({"columns": [0, 1, 2], "index": WORDS, "data": VALUES}),
    "jsonl": json_lines(RECORDS),
    "jsonl from windows": "\ufeff" + json_lines(RECORDS).replace("\n", "\r\n\r\n"),
    "jsonl nested": json_lines(
        {"key": word, "response": {"data": [{"embedding": row}]}} for word, row in BY_LABEL.items()
    ),
    "parquet list": as_parquet(word=WORDS, embedding=VALUES),
    "parquet large list": as_parquet(word=WORDS, v=pa.array(VALUES, pa.large_list(pa.float32()))),
    "parquet halves": as_parquet(word=WORDS, v=pa.FixedSizeListArray.from_arrays(np.float16(VALUES).ravel(), 3)),
    "parquet tensors": as_parquet(word=WORDS, v=pa.FixedShapeTensorArray.from_numpy_ndarray(ARRAY)),
    "parquet wide, out of order": as_parquet(e10=ARRAY[:, 2], e8=ARRAY[:, 0], e9=ARRAY[:, 1], __index_level_0__=WORDS),
    "parquet text cells": as_parquet(word=pa.array(WORDS).dictionary_encode(), embedding=list(map(str, VALUES))),
    "spark word2vec": as_parquet(word=WORDS, vector=SPARK_DENSE),
    "arrow file": as_arrow(pa.ipc.new_file, word=WORDS, embedding=VALUES),
    "arrow stream": as_arrow(pa.ipc.new_stream, word=WORDS, embedding=VALUES),
}


@pytest.mark.parametrize("kind", TABLES)
def test_every_way_of_saving_a_table_reads_the_same(load, any_blocks, kind):
    assert rows_of(load(TABLES[kind])) == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        bare(","),
        "0,1,2\n" + bare(","),
        ",0,1,2\n" + text(list("0123"), ","),
        "embedding\n" + "".join(f'"{row}"\n' for row in VALUES),
        json.dumps(VALUES),
        json_lines(VALUES),
        json.dumps({"data": [{"object": "embedding", "index": i, "embedding": row} for i, row in enumerate(VALUES)]}),
    ],
)
def test_a_table_without_labels_keeps_every_dimension(load, content):
    assert rows_of(load(content, "table.csv")) == NUMBERED


@pytest.mark.parametrize("labels", [["007", "1e5", "12", "1.50"], ["null", "NA", "nan", ""], ["a b", "#", "it's", "'"]])
@pytest.mark.parametrize("heading", ["word", "id"])
def test_labels_in_a_table_are_text_exactly_as_written(load, labels, heading):
    assert rows_of(load(f"{heading},d0,d1,d2\n" + text(labels, ","))) == (labels, VALUES)


def test_quotes_hold_separators_and_line_breaks_but_are_plain_inside_a_cell(load, any_blocks):
    space = load("word,d0,d1,d2\n" + text(['"a,\nb"', '5" nail', '"say ""hi"""', "x"], ","))
    assert rows_of(space) == (["a,\nb", '5" nail', 'say "hi"', "x"], VALUES)
    labels = ['"', '"Hello" he said', "x", "y"]
    assert rows_of(load("word\td0\td1\td2\n" + text(labels, "\t"))) == (labels, VALUES)


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1252", ["café", "£5", "naïve", "it’s"]),
        ("cp1251", ["зелёный чай с лимоном", "чёрный кофе без сахара", "свежее молоко", "холодная вода"]),
        ("cp932", ["東京の天気は晴れです", "大阪でたこ焼きを食べる", "こんにちは世界", "ありがとうございます"]),
    ],
)
def test_excels_code_pages_are_read_with_a_note(load, encoding, labels):
    space = load(("word;d0;d1;d2\r\n" + text(labels, ";", "\r\n")).encode(encoding))
    assert rows_of(space) == (labels, VALUES)
    assert "not UTF-8" in space.notes[0]


def test_an_encoding_can_be_named(load):
    content = ("słowo,d0,d1,d2\n" + text(["żółw", "b", "c", "d"], ",")).encode("cp1250")
    assert load(content, encoding="cp1250", label_column="słowo").labels[0] == "żółw"
    with pytest.raises(explorer.InputError, match="not an encoding"):
        load(content, encoding="zip")


def test_one_broken_character_spoils_only_its_own_label(load):
    content = ("word,d0,d1,d2\n" + text(["чай", "caf?", "x", "y"], ",")).encode().replace(b"?", b"\xc3")
    assert load(content).labels == ["чай", "caf\ufffd", "x", "y"]


def test_other_columns_become_metadata_with_their_types(load):
    rows = ["0,otter,4,007,1.5,mammal", "1,heron,2,12,,bird", "2,pike,0,3,2,fish", "3,newt,NA,4,0.1,"]
    space = load(",word,legs,code,mass,kind,d0,d1,d2\n" + text(rows, ","))
    assert rows_of(space) == EXPECTED
    assert space.metadata.to_pydict() == {
        "legs": [4, 2, 0, None],
        "code": ["007", "12", "3", "4"],
        "mass": [1.5, None, 2.0, 0.1],
        "kind": ["mammal", "bird", "fish", ""],
    }


def test_json_keeps_repeated_labels_brackets_in_text_and_uneven_records(load, any_blocks):
    assert load('{"a": [1.0, 2], "a": [3, NaN], "[1, 2]\\"": [5, 6]}').labels == ["a", "a", '[1, 2]"']
    extras = [{"n": 1}, {}, {"n": "many", "tags": ["x"]}, {"n": 2}]
    space = load(json_lines(record | extra for record, extra in zip(RECORDS, extras, strict=True)))
    assert [value or "" for value in space.metadata["n"].to_pylist()] == ["1", "", "many", "2"]
    assert space.metadata["tags"].to_pylist() == [None, None, ["x"], None]


@pytest.mark.parametrize(
    "content",
    [
        WIDE + "eel,,,\n",
        cells(str) + "4,eel,\n",
        json_lines([*RECORDS, {"word": "eel"}]),
        as_parquet(word=[*WORDS, "eel"], embedding=[*VALUES, None]),
    ],
    ids=len,
)
def test_a_row_without_a_vector_stays_with_a_note(load, any_blocks, content):
    space = load(content)
    assert (space.labels[-1], space.vectors[:4].tolist(), np.isnan(space.vectors[4]).all()) == ("eel", VALUES, True)
    assert "never a neighbour" in space.notes[-1]


@pytest.mark.parametrize(
    "content",
    [WIDE + "eel,0.5", cells(str) + '4,eel,"[0.5, 1', json_lines(RECORDS) + '{"word": "eel", "embedding": [0.'],
)
def test_a_last_row_that_is_cut_off_is_left_out_with_a_note(load, any_blocks, content):
    space = load(content)
    assert rows_of(space) == EXPECTED
    assert "is cut off" in space.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (WIDE + "eel,0.5\n" + text(gap=","), "line 6 has 2 cells, not 4"),
        (WIDE + "eel,1,2,3,4\n" + text(gap=","), "line 6 has 5 cells, not 4"),
        (WIDE + '"eel,1,2,3\n' + text(gap=","), "line 6 opens a quote"),
        (WIDE + "eel,1,two,3\n", "row 5 .“eel”. has “two” where a number belongs"),
        (cells(lambda row: f"[{row[0]} ... {row[2]}]"), "row 1 .“otter”. has “...”.*were lost"),
        (cells(str) + '4,eel,"[1, 2]"\n', "row 5 .“eel”. has 2 values, not 3"),
        (as_parquet(word=[*WORDS, "eel"], v=[*VALUES, [1.0]]), "row 5 .“eel”. has 1 value, not 3"),
        (json_lines(RECORDS) + "{oops}\n" + json_lines(RECORDS), "line 5 is not valid JSON"),
        (json.dumps(BY_LABEL, indent=1)[:-30], "is not valid JSON"),
        (as_parquet(v=[{"type": 0, "size": 9, "indices": [1], "values": [0.5]}]), "sparse.*vector_to_array"),
        (as_parquet(word=WORDS, embedding=VALUES)[:-20], "damaged or cut short"),
        (written(lambda file: feather.write_feather(pa.table({"a": [1]}), file))[:-20], "damaged or cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_table_is_refused_naming_the_place(load, any_blocks, content, message):
    with pytest.raises(explorer.InputError, match=f"^Cannot read vectors.dat: .*{message}.*$"):
        load(content)


def test_a_table_of_text_says_that_it_has_no_vectors(load):
    with pytest.raises(NoVectorsError, match="none of its columns .word, kind. holds vectors"):
        load("word,kind\notter,mammal\n", "kinds.csv")


def test_rival_vector_columns_need_a_choice(load):
    content = as_parquet(word=WORDS, title=VALUES, body=(-ARRAY).tolist())
    with pytest.raises(explorer.InputError, match="“title” .3 dimensions., “body” .3 dimensions.*--vector-column"):
        load(content)
    space = load(content, vector_column="title")
    assert (rows_of(space), space.metadata.column_names) == (EXPECTED, ["body"])
    with pytest.raises(explorer.InputError, match="“nope” is not among"):
        load(content, vector_column="nope")


def test_a_count_among_unnumbered_columns_needs_a_choice(load):
    content = "word,year,x,y,z\n" + text([f"{word},1999" for word in WORDS], ",")
    with pytest.raises(explorer.InputError, match="“x:z” .3 dimensions., “year:z” .4 dimensions."):
        load(content)
    assert rows_of(load(content, vector_column="x:z")) == EXPECTED
    assert load(content, vector_column="z,x").vectors[0].tolist() == [1.5, 0.25]


def test_token_ids_and_map_coordinates_are_no_rivals_to_the_vectors(load):
    wide = np.tile(ARRAY, 2).tolist()
    space = load(
        as_parquet(ids=[[1] * 6] * 4, xy=ARRAY[:, :2].tolist(), embedding=wide, umap_1=ARRAY[:, 0], umap_2=ARRAY[:, 1])
    )
    assert space.vectors.tolist() == wide


def test_a_doubtful_label_column_is_noted_and_can_be_chosen(load):
    content = as_parquet(label=["wet"] * 4, animal=WORDS, latin=["Lutra", "Ardea", "Esox", "Triturus"], v=VALUES)
    space = load(content)
    assert (space.labels, "“animal”" in space.notes[0]) == (WORDS, True)
    assert load(content, label_column="latin").labels[0] == "Lutra"
    assert rows_of(load(content, label_column="#")) == NUMBERED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('// exported\n{"a": [0.5, 1, 2], "b": [1, 2.5, 3]}', "line 1 is not valid JSON"),
        ('```json\n{"text": "a", "v": [0.5, 1, 2]}\n{"text": "b", "v": [1, 2.5, 3]}\n```', "line 1 is not valid JSON"),
        ('{"a": ["n/a", 1.5, 2], "b": [1, 2.5, 3], "c": [1, 2.5, 3]}', "n/a.* where a number belongs"),
    ],
)
def test_spoilt_json_is_not_taken_for_something_else(load, content, message):
    with pytest.raises(explorer.InputError, match=message):
        load(content)
