"""Splits a block of text into words. The costly rules run once for each distinct token, not for each occurrence."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array
from explorer.texts import as_text, unchecked_text

# Stands for a line break. Text holds no NUL, so no word can be mistaken for it.
BREAK_TOKEN = "\0"

CLEANING = (
    ("\u00ad", ""),
    ("’", "'"),
    # U+FFFD and the zero-width joiners stay, so that they do not cut a word in two.
    (r"[^\pL\pM\pN_'\-\x00\x{FFFD}\x{200C}\x{200D}]+|--+", " "),
    (r"['_-]* ['_ -]*|^['_-]+|['_-]+$", " "),
)


class Tokens(NamedTuple):
    words: list[str]
    # For each token in the block, its position in `words`.
    sequence: Array
    counts: Array


def split(data: bytes, tokenised: bool) -> Tokens:
    marked = data.replace(b"\r", b"\n").replace(b"\n", f" {BREAK_TOKEN} ".encode())
    raw = pc.ascii_split_whitespace(unchecked_text(marked)).values.dictionary_encode()
    distinct = as_text(raw.dictionary)
    parts = pc.ascii_split_whitespace(distinct if tokenised else _cleaned(distinct))
    words = parts.values.dictionary_encode()
    if len(parts.values) == len(parts):
        sequence = words.indices.take(raw.indices).to_numpy()
    else:
        sequence = pa.ListArray.from_arrays(parts.offsets, words.indices).take(raw.indices).flatten().to_numpy()
    return Tokens(words.dictionary.to_pylist(), sequence, np.bincount(sequence, minlength=len(words.dictionary)))


def _cleaned(tokens: pa.Array) -> pa.Array:
    """Lower case, with a space for punctuation. Apostrophes and hyphens inside a word stay."""
    needs_rules = pc.invert(pc.ascii_is_alnum(tokens))
    awkward = pc.utf8_lower(pc.utf8_normalize(tokens.filter(needs_rules), "NFC"))
    for pattern, replacement in CLEANING:
        awkward = pc.replace_substring_regex(awkward, pattern, replacement)
    return pc.replace_with_mask(pc.ascii_lower(tokens), needs_rules, awkward)
