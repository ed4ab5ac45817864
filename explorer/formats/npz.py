"""NumPy's `.npz`: a zip of arrays. One is the vectors, and any with a value for each row become labels or metadata."""

import zipfile

import pyarrow as pa

from explorer.errors import InputError
from explorer.formats import npy
from explorer.formats.reading import Contents, Reading, shape_text
from explorer.formats.tables.label_column import split_labels
from explorer.streams import open_source

MOST_ARRAYS = 10_000


def recognises(archive: zipfile.ZipFile) -> bool:
    names = archive.namelist()
    return 0 < len(names) <= MOST_ARRAYS and all(name.endswith(".npy") and "/" not in name for name in names)


def read(archive: zipfile.ZipFile, reading: Reading) -> Contents:
    places = {name.removesuffix(".npy"): zipfile.Path(archive, name) for name in archive.namelist()}
    if {"data", "shape", "format"} <= set(places):
        raise InputError("it is a sparse SciPy matrix. Load it with load_npz, and save its toarray() with numpy.save.")
    headers = {}
    for name, place in places.items():
        with open_source(place) as source:
            headers[name] = npy.read_header(source)
    matrices = {name: shape_text(header.shape) for name, header in headers.items() if header.is_matrix}
    if not matrices:
        raise InputError("none of its arrays is a table of numbers. Save the vectors as one array, rows x dimensions.")
    chosen = reading.choose("tensor", "arrays of vectors", matrices)
    with open_source(places[chosen]) as source:
        contents = npy.read(source, reading)
    contents.format = "npz"

    columns, rows = {}, headers[chosen].shape[0]
    for name, header in headers.items():
        if header.is_column and header.shape == (rows,):
            with open_source(places[name]) as source:
                columns[name] = npy.read_column(source, reading)[: len(contents.vectors)]
        elif header.is_column and header.dtype.kind in "SUO":
            reading.notes.append(f"An array of {header.shape[0]:,} texts was left out: there are {rows:,} vectors.")
    if columns:
        contents.labels, contents.metadata = split_labels(pa.table(columns), reading)
    return contents
