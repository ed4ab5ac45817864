"""One small space, written in many ways by the libraries that people use."""

import io
import json
import struct
import zipfile

import numpy as np
import pyarrow as pa
from pyarrow import parquet

WORDS = ["otter", "heron", "pike", "newt"]
VALUES = [[0.25, -2.0, 1.5], [3.0, 0.125, -0.5], [-1.0, 8.0, 0.75], [2.5, 0.5, 0.0625]]
ARRAY = np.float32(VALUES)
RECORDS = [{"word": word, "embedding": vector} for word, vector in zip(WORDS, VALUES, strict=True)]


def text(labels=WORDS, gap=" ", end="\n", number=str):
    return "".join(gap.join([label, *map(number, row)]) + end for label, row in zip(labels, VALUES, strict=True))


def bare(gap="\t"):
    return "".join(gap.join(map(str, row)) + "\n" for row in VALUES)


def binary(end=b"", header=b"4 3\n"):
    rows = zip(WORDS, VALUES, strict=True)
    return header + b"".join(word.encode() + b" " + struct.pack("<3f", *vector) + end for word, vector in rows)


def cells(render, gap=","):
    rows = (f'{row}{gap}{word}{gap}"{render(VALUES[row])}"\n' for row, word in enumerate(WORDS))
    return f"{gap}text{gap}embedding\n" + "".join(rows)


def json_lines(items):
    return "".join(json.dumps(item) + "\n" for item in items)


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def npy(array):
    return written(lambda file: np.save(file, array))


def npz(**arrays):
    return written(lambda file: np.savez(file, **arrays))


def as_parquet(**columns):
    return written(lambda file: parquet.write_table(pa.table(columns), file, row_group_size=3))


def as_arrow(opener, **columns):
    def write(file):
        with opener(file, pa.table(columns).schema) as writer:
            writer.write_table(pa.table(columns), max_chunksize=3)

    return written(write)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    def write(file):
        with zipfile.ZipFile(file, "w", method) as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content, method)

    return written(write)


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def rows_of(space):
    return list(space.labels), space.vectors.tolist()


EXPECTED = WORDS, VALUES
NUMBERED = ["0", "1", "2", "3"], VALUES
