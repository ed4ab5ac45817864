"""A column of ids as numbers. Tidying is done once for each distinct id, not for each event."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array
from explorer.columns import column_text
from explorer.errors import InputError, quoted
from explorer.formats.encoding import encoding_of
from explorer.formats.reading import Reading
from explorer.formats.spreadsheet import as_written
from explorer.texts import as_text

# What databases and data frames write for a user who is not known.
NOBODY = ("", "NA", "N/A", "#N/A", "null", "NULL", "None", "nan", "NaN", r"\N")


class Ids(NamedTuple):
    # For each event, its place among the texts, or -1.
    numbers: Array
    texts: pa.Array


def encoded(column: pa.Array) -> pa.DictionaryArray:
    """One piece of a column."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if not pa.types.is_integer(column.type):
        column = column if pa.types.is_string(column.type) else column_text(column)
    found = column.dictionary_encode(null_encoding="encode")
    return pa.DictionaryArray.from_arrays(found.indices, column_text(found.dictionary), safe=False)


def ids_in(pieces: list[pa.DictionaryArray], reading: Reading, *, is_raw: bool, blanks: tuple[str, ...]) -> Ids:
    spellings = pa.chunked_array([piece.dictionary for piece in pieces]).dictionary_encode().combine_chunks()
    texts = spellings.dictionary
    if is_raw:
        texts = as_text(texts, reading.options.encoding or encoding_of([texts.cast(pa.large_binary())], reading))
    texts = tidied(texts, is_raw=is_raw)
    distinct = pc.if_else(pc.is_in(texts, pa.array(blanks, texts.type)), None, texts).dictionary_encode()
    places = distinct.indices.fill_null(-1).to_numpy()[spellings.indices.to_numpy()]
    numbers, done, used = np.empty(sum(map(len, pieces)), np.int32), 0, 0
    for piece in pieces:
        numbers[done : done + len(piece)] = places[used:][piece.indices.to_numpy()]
        done, used = done + len(piece), used + len(piece.dictionary)
    return Ids(numbers, distinct.dictionary)


def tidied(texts: pa.Array, *, is_raw: bool) -> pa.Array:
    """Without stray spaces, or the ways of keeping a spreadsheet from taking an id for a number."""
    texts = pc.utf8_trim_whitespace(texts)
    if not is_raw:
        return texts
    if pc.any(pc.match_substring(texts, "E+")).as_py():
        for rounded in texts.filter(pc.match_substring_regex(texts, r"^\d([.,]\d{1,5})?E\+\d\d$"))[:1].to_pylist():
            raise InputError(
                f"a spreadsheet has rounded its long ids, as in {quoted(rounded)}. Export it again with ids as text."
            )
    if pc.any(pc.is_in(pc.utf8_slice_codeunits(texts, 0, 1), pa.array(["=", "'"], texts.type))).as_py():
        texts = as_written(pc.replace_substring_regex(texts, r"""^="(.*)"$|^'(\d+)$""", r"\1\2"))
    return texts
