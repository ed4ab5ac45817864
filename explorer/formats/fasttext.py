"""fastText's `.bin`: settings, a dictionary, and a matrix with a row for each word and each n-gram bucket."""

import re
import struct

import numpy as np
import pyarrow as pa

from explorer.errors import InputError
from explorer.formats.reading import Contents, Reading, read_matrix
from explorer.streams import BLOCK_BYTES, LONGEST_RUN, Source
from explorer.texts import as_text

MAGIC = b"\xba\x16\x4f\x2f"
HEADER = struct.Struct("<4xi12i8x3i8xq")
MATRIX_HEADER = struct.Struct("<?qq")
# A word, then its count and its kind. The second branch takes an incomplete entry.
ENTRY = re.compile(rb"([^\0]*+)\0.{9}|(.+)", re.DOTALL)
ENTRY_OVERHEAD = 10
SUPERVISED = 3
QUANTISED = (
    "it is a quantised fastText model (.ftz). Open its .vec file, or write one with `fasttext print-word-vectors`."
)


def recognises(source: Source) -> bool:
    return source.head.startswith(MAGIC)


def read(source: Source, reading: Reading) -> Contents:
    from explorer.formats.subwords import word_vectors

    version, dims, *settings, entries, word_count, _, pruned = HEADER.unpack(source.stream.read(HEADER.size))
    model, bucket_count, shortest, longest = settings[6:10]
    if version not in (11, 12):
        raise InputError(f"it is a fastText model of version {version}, and 11 and 12 are read. Open its .vec file.")
    if pruned >= 0:
        raise InputError(QUANTISED)
    words = _dictionary(source, reading, entries)
    quantised, rows, columns = MATRIX_HEADER.unpack(source.stream.read(MATRIX_HEADER.size))
    if quantised:
        raise InputError(QUANTISED)
    if not 0 < word_count <= entries or bucket_count < 0 or (rows, columns) != (word_count + bucket_count, dims):
        raise InputError("its matrix does not fit its dictionary. Save or download it again.")

    matrix = read_matrix("", source, reading.with_options(first_rows=None), np.dtype("<f4"), rows, dims).vectors
    wanted = reading.limit(word_count)
    if version == 11 and model == SUPERVISED:
        longest = 0
    own, buckets = matrix[:wanted], matrix[word_count:]
    vectors = word_vectors(
        words[:wanted], own, buckets, shortest, longest, whole_words=[b"</s>"], progress=reading.progress
    )
    labels = as_text(words[:wanted])
    return Contents("fasttext-bin", vectors, labels, is_partial=wanted < word_count, rows_in_file=word_count)


def _dictionary(source: Source, reading: Reading, entries: int) -> pa.Array:
    words: list[bytes] = []
    rest = b""
    while len(words) < entries:
        # No more than the remaining entries must fill, so that the stream stops exactly where they end.
        incomplete = rest.find(b"\0")
        least = ENTRY_OVERHEAD * (entries - len(words)) - (0 if incomplete < 0 else len(rest) - incomplete)
        data = source.stream.read(min(least, BLOCK_BYTES))
        if not data or len(rest) > LONGEST_RUN >> 8:
            raise InputError("its dictionary is damaged or cut short. Save or download it again.")
        found = ENTRY.findall(rest + data)
        rest = found.pop()[1] if found[-1][1] else b""
        words += [entry[0] for entry in found]
        reading.report(source)
    return pa.array(words, pa.large_binary())
