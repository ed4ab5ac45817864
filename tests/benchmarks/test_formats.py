"""Each format beside the way that people usually read it. Both sides end with an array and its labels."""

import csv
import json

import numpy as np
import pyarrow as pa
import pytest
import safetensors.numpy
import torch
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import load_facebook_vectors, save_facebook_model
from pyarrow import csv as arrow_csv
from pyarrow import parquet

import explorer
from tests.benchmarks.report import ratio, timed
from tests.real_data import as_gensim

SMALL, LARGE, LARGE_TEXT = (2000, 100), (200_000, 300), (40_000, 300)


def table_of(space):
    lists = pa.ListArray.from_arrays(np.arange(0, space.vectors.size + 1, space.dims), space.vectors.ravel())
    return pa.table({"word": space.labels.arrow, "embedding": lists})


def from_table(table):
    return table["embedding"].combine_chunks().flatten().to_numpy().reshape(len(table), -1)


def labels_beside(path):
    return path.with_suffix(".vocab.txt").read_text().splitlines()


def with_labels(write):
    def save(space, path):
        path.with_suffix(".vocab.txt").write_text("\n".join(space.labels))
        write(space.vectors.copy(), path)

    return save


def save_arrow(space, path):
    with pa.ipc.new_file(path, table_of(space).schema) as writer:
        writer.write_table(table_of(space), max_chunksize=1000)


def read_arrow(path):
    with pa.OSFile(str(path)) as file:
        return from_table(pa.ipc.open_file(file).read_all())


def save_cells(space, path):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("word", "embedding"), *zip(space.labels, space.vectors.tolist(), strict=True)])


def read_cells(path):
    with path.open(newline="") as file:
        return np.float32([json.loads(row["embedding"]) for row in csv.DictReader(file)])


def save_records(space, path):
    path.write_text("".join(json.dumps(record) + "\n" for record in table_of(space).to_pylist()))


def read_npz(path):
    with np.load(path) as arrays:
        return arrays["words"].tolist() and arrays["vectors"]


def read_gensim(path, **options):
    return KeyedVectors.load_word2vec_format(path, **options).vectors


# name: the file's suffix, its large size, how it is written, the peer, and how that reads it
FORMATS = {
    "word2vec text": (".txt", LARGE_TEXT, explorer.save, "gensim", read_gensim),
    "word2vec binary": (".bin", LARGE, explorer.save, "gensim", lambda path: read_gensim(path, binary=True)),
    "gensim save": (
        ".kv",
        LARGE,
        lambda space, path: as_gensim(space).save(str(path)),
        "gensim",
        lambda path: KeyedVectors.load(str(path)).vectors,
    ),
    "npy": (".npy", LARGE, explorer.save, "numpy", lambda path: labels_beside(path) and np.load(path)),
    "npy without labels": (".npy", LARGE, lambda space, path: np.save(path, space.vectors), "numpy", np.load),
    "npz": (
        ".npz",
        LARGE,
        lambda space, path: np.savez(path, words=space.labels, vectors=space.vectors),
        "numpy",
        read_npz,
    ),
    "safetensors": (
        ".safetensors",
        LARGE,
        with_labels(lambda vectors, path: safetensors.numpy.save_file({"w": vectors}, path)),
        "safetensors",
        lambda path: labels_beside(path) and safetensors.numpy.load_file(path)["w"],
    ),
    "torch": (
        ".pt",
        LARGE,
        with_labels(lambda vectors, path: torch.save(torch.from_numpy(vectors), path)),
        "torch",
        lambda path: labels_beside(path) and torch.load(path, weights_only=True).numpy(),
    ),
    "Parquet": (
        ".parquet",
        LARGE,
        lambda space, path: parquet.write_table(table_of(space), path),
        "pyarrow",
        lambda path: from_table(parquet.read_table(path)),
    ),
    "Parquet in row groups": (
        ".parquet",
        LARGE,
        explorer.save,
        "pyarrow",
        lambda path: from_table(parquet.read_table(path).rename_columns(["word", "embedding"])),
    ),
    "Arrow": (".arrow", LARGE, save_arrow, "pyarrow", read_arrow),
    "CSV, wide": (
        ".csv",
        LARGE_TEXT,
        explorer.save,
        "pyarrow",
        lambda path: np.column_stack(arrow_csv.read_csv(path).columns[1:]),
    ),
    "CSV, list cells": (".csv", LARGE_TEXT, save_cells, "csv, json", read_cells),
    "JSON": (
        ".json",
        LARGE_TEXT,
        lambda space, path: path.write_text(json.dumps(dict(zip(space.labels, space.vectors.tolist(), strict=True)))),
        "json",
        lambda path: np.float32(list(json.loads(path.read_text()).values())),
    ),
    "JSONL": (
        ".jsonl",
        LARGE_TEXT,
        save_records,
        "json",
        lambda path: np.float32([json.loads(line)["embedding"] for line in path.read_text().splitlines()]),
    ),
    "Projector TSV": (".tsv", LARGE_TEXT, explorer.save, "numpy", lambda path: np.loadtxt(path, np.float32)),
}


def compare(name, path, peer, read):
    repeats = 3 if path.stat().st_size > 1e7 else 15
    ours, space = timed(lambda: explorer.load(path), repeats)
    theirs, reference = timed(lambda: read(path), repeats if ours < 0.2 else 2)
    ratio(f"read {name}, {len(space):,} x {space.dims}", ours, peer, theirs)
    np.testing.assert_allclose(space.vectors[::50], reference[::50], atol=1e-6)
    for written in path.parent.iterdir():
        written.unlink()


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("name", FORMATS)
def test_reading(tmp_path, name, is_large):
    suffix, large, save, peer, read = FORMATS[name]
    vectors = np.random.default_rng(0).standard_normal(large if is_large else SMALL, np.float32)
    save(explorer.Space(vectors, [f"word{row}" for row in range(len(vectors))]), tmp_path / f"v{suffix}")
    compare(name, tmp_path / f"v{suffix}", peer, read)


@pytest.mark.parametrize(("rows", "dims"), [SMALL, LARGE])
def test_reading_fasttext(tmp_path, rows, dims):
    model = FastText(vector_size=dims, min_count=1, bucket=2 * rows)
    model.build_vocab([[f"word{row}" for row in range(rows)]])
    save_facebook_model(model, str(tmp_path / "v.bin"))
    compare("fastText .bin", tmp_path / "v.bin", "gensim", lambda path: load_facebook_vectors(str(path)).vectors)
