import bz2
import gzip
import json
import lzma
import tarfile
import zipfile
from pathlib import Path

import pytest
from gensim.models import KeyedVectors

import explorer
from explorer.formats.pairing import paired
from tests.formats.examples import (
    ARRAY,
    EXPECTED,
    NUMBERED,
    RECORDS,
    VALUES,
    WORDS,
    as_parquet,
    bare,
    binary,
    json_lines,
    npy,
    npz,
    put,
    rows_of,
    text,
    zipped,
)

LINES = "\n".join(WORDS)
FILES = {
    "v.txt": text().encode(),
    "v.bin": binary(),
    "v.csv": text(gap=",").encode(),
    "v.jsonl": json_lines(RECORDS).encode(),
    "v.json": json.dumps(RECORDS).encode(),
    "v.parquet": as_parquet(word=WORDS, v=VALUES),
    "v.npz": npz(words=WORDS, v=ARRAY),
}


def config(*entries):
    return "".join("embeddings {\n" + "".join(f"  {line}\n" for line in entry) + "}\n" for entry in entries)


@pytest.fixture(params=["folder", "zip"])
def load_files(request, tmp_path):
    def load(files, **options):
        put(tmp_path, {"bundle": zipped(files)}) if request.param == "zip" else put(tmp_path / "bundle", files)
        return explorer.load(tmp_path / "bundle", **options)

    return load


@pytest.mark.parametrize("name", FILES)
def test_any_format_opens_inside_any_wrapper_and_in_part(load, any_blocks, name):
    content = FILES[name]
    members = {f"a/{name}": content, "README.txt": "Read me first.", f"__MACOSX/._{name}": b"\0\5"}
    wrapped = gzip.compress(content), bz2.compress(content, 1), lzma.compress(content)
    for each in (content, *wrapped, zipped(members), zipped(members, zipfile.ZIP_STORED)):
        assert rows_of(load(each)) == EXPECTED
        first = load(each, first_rows=3)
        assert (rows_of(first), "Only the first 3 rows" in first.notes[0]) == ((WORDS[:3], VALUES[:3]), True)
        assert load(each, first_rows=4).notes == []


def test_the_first_rows_take_the_first_labels(load, tmp_path):
    put(tmp_path, {"v.vocab.txt": LINES})
    for content in (npy(ARRAY), bare()):
        assert rows_of(load(content, "v.dat", first_rows=2)) == (WORDS[:2], VALUES[:2])


def test_several_vector_files_are_named_and_one_can_be_chosen(load_files):
    files = {"glove.50d.txt": text(), "glove.100d.txt": "a 1 2\n", "LICENSE": "Free for all to use."}
    with pytest.raises(explorer.InputError, match="2 vector files: “glove.50d.txt”, “glove.100d.txt”.*--member"):
        load_files(files)
    assert rows_of(load_files(files, member="glove.50d.txt")) == EXPECTED


def test_labels_and_gensims_arrays_are_found_beside_their_file(load_files, tmp_path):
    assert rows_of(load_files({"v.npy": npy(ARRAY), "v.vocab.txt": LINES})) == EXPECTED
    vectors = KeyedVectors(3)
    vectors.add_vectors(WORDS, -ARRAY)
    vectors.save(str(tmp_path / "k.kv"), sep_limit=0)
    files = {f"saved/{path.name}": path.read_bytes() for path in tmp_path.glob("k.kv*")}
    assert load_files(files, member="saved/k.kv").vectors.tolist() == (-ARRAY).tolist()


def test_sparks_shards_are_one_table_in_order(load_files):
    name = "part-{:05}-3f2a1b9c-77aa-4e0e-9c1d-0123456789ab-c000.snappy.parquet".format
    files = {"_SUCCESS": b"", f".{name(0)}.crc": b"crc", name(3): as_parquet(word=WORDS[:0], v=VALUES[:0])}
    files |= {name(10): as_parquet(word=WORDS[1:], v=VALUES[1:]), name(2): as_parquet(word=WORDS[:1], v=VALUES[:1])}
    assert rows_of(load_files(files)) == EXPECTED
    with pytest.raises(explorer.InputError, match="part-00011.*columns differ"):
        load_files(files | {name(11): as_parquet(word=WORDS, other=VALUES)})


def test_partition_folders_become_a_column(load_files):
    halves = {"a%20b": slice(0, 1), "c": slice(1, 4)}
    space = load_files(
        {f"kind={kind}/part-0.parquet": as_parquet(word=WORDS[at], v=VALUES[at]) for kind, at in halves.items()}
    )
    assert (rows_of(space), space.metadata.to_pydict()) == (EXPECTED, {"kind": ["a b", "c", "c", "c"]})


def test_a_tensorboard_log_with_two_steps(load_files):
    entries = [
        (
            f'tensor_name: "caf\\303\\251:{step}"',
            f'metadata_path: "{step}/tag/metadata.tsv"',
            f'tensor_path: "{step}/tag/tensors.tsv"',
        )
        for step in ("00000", "00001")
    ]
    files = {"run/projector_config.pbtxt": config(*entries), "run/events.out.tfevents.1": b"\0\1"}
    files |= {"run/00001/tag/tensors.tsv": bare(), "run/00001/tag/metadata.tsv": LINES + "\n\n"}
    with pytest.raises(explorer.InputError, match="2 embeddings: “café:00000”, “café:00001”"):
        load_files(files)
    space = load_files(files, tensor="café:00001")
    assert (rows_of(space), space.format, space.notes) == (EXPECTED, "projector", [])


def test_raw_floats_by_either_config_or_by_themselves(tmp_path):
    entry = {
        "tensorName": "t",
        "tensorShape": [4, 3],
        "tensorPath": "https://example.org/t.bytes",
        "metadataPath": "logs/m.tsv",
    }
    lines = (
        'tensor_path: "C:\\\\old\\\\logs\\\\t.bytes"',
        "tensor_shape: 4",
        "tensor_shape: 3",
        'metadata_path: "m.tsv"',
    )
    files = {"t.bytes": ARRAY.tobytes(), "m.tsv": "legs\tword\n" + "".join(f"4\t{word}\n" for word in WORDS)}
    put(tmp_path / "logs", files | {"c.json": json.dumps({"embeddings": [entry]}), "c.pbtxt": config(lines)})
    for name in ("c.json", "c.pbtxt", "t.bytes"):
        assert rows_of(explorer.load(tmp_path / "logs" / name)) == EXPECTED


def test_a_config_reaches_nothing_outside_its_folders(tmp_path):
    put(tmp_path, {"private/names": LINES, "a/b/t.tsv": bare()})
    for path in (tmp_path / "private" / "names", "../../private/names"):
        put(tmp_path, {"a/b/c.pbtxt": config(['tensor_path: "t.tsv"', f'metadata_path: "{Path(path).as_posix()}"'])})
        assert rows_of(explorer.load(tmp_path / "a/b/c.pbtxt")) == NUMBERED


def test_whole_numbers_in_a_projector_file_are_values(load):
    assert load("1\t0\n2\t5\n", "tensors.tsv").vectors.tolist() == [[1, 0], [2, 5]]
    assert load("1\t0\n0\t1\n0\t0\n").dims == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (config(['tensor_name: "embedding/.ATTRIBUTES/VARIABLE_VALUE"']), "TensorFlow checkpoint.*load_variable"),
        (config(['tensor_path: "https://example.org/t.tsv"']), "nothing is fetched"),
        (zipped({"[Content_Types].xml": "<Types/>"}), "Save it as CSV"),
        (zipped({"a.txt": "Only words.", "b.txt": "More words."}), "no vector file. Train on it"),
        (zipped({"inner.zip": zipped(FILES)}), "archive inside an archive"),
        (zipped(FILES)[:-30], "damaged or cut short"),
        (gzip.compress(tarfile.TarInfo("v.txt").tobuf() + bytes(1024)), "tar archive"),
        (b"\x89HDF\r\n\x1a\n\0\0", "HDF5.*numpy.save"),
        (b"GGUF\3\0\0\0", "quantised GGUF"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_cannot_be_opened_is_named(load, content, message):
    with pytest.raises(explorer.InputError, match=message):
        load(content)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"names.txt": LINES, "v.npy": npy(ARRAY)}, {"v.npy": ["names.txt"]}),
        (
            {"meta.tsv": "\n".join(["word\tn", *(f"{w}\t1" for w in WORDS)]), "vecs.tsv": bare()},
            {"vecs.tsv": ["meta.tsv"]},
        ),
        ({"v.bin": binary(), "mass.csv": "word,mass\notter,9.5\n"}, {"v.bin": ["mass.csv"]}),
        ({"v.bin": binary(), "book.txt": "Once upon a time."}, {"v.bin": [], "book.txt": []}),
        (
            {"v.npy": npy(ARRAY), "k.csv": "word,kind\na,b\n", "w.npy": npy(WORDS), "n.txt": LINES},
            {"v.npy": ["n.txt", "k.csv", "w.npy"]},
        ),
        (
            {"a.npy": npy(ARRAY), "b.npy": npy(ARRAY), "b_names.txt": LINES, "a.vocab.txt": LINES},
            {"a.npy": ["a.vocab.txt"], "b.npy": ["b_names.txt"]},
        ),
        ({"m.model": b"\x80\x04N.", "m.model.wv.vectors.npy": npy(ARRAY)}, {"m.model": []}),
    ],
)
def test_files_that_are_opened_together_pair_up(tmp_path, files, expected):
    put(tmp_path, files)
    pairs = paired([tmp_path / name for name in files])
    assert {vectors.name: [other.name for other in others] for vectors, others in pairs} == expected
