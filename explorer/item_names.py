"""The names that stand in for labels that are only ids."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import evenly_spaced
from explorer.columns import column_text

NAME, KIND = "name", "kind"
NAME_HEADING = re.compile(r"(?i)(item|product|track|song|movie|article|listing|page)?[ _]?(name|title|description)")
ID_PATTERN = r"^\S*\d\S*$"


def name_column(headings: list[str]) -> str | None:
    found = [heading for heading in headings if NAME_HEADING.fullmatch(heading)]
    return min(found, key=lambda heading: (heading != NAME, "description" in heading.lower()), default=None)


def names_of(labels: pa.Array, metadata: pa.Table, *, are_ids: bool) -> pa.Array | None:
    """None unless the labels are, or look like, ids. A missing name is the id, and a repeated one gains it."""
    if (heading := name_column(metadata.column_names)) is None:
        return None
    sample = labels.take(evenly_spaced(np.arange(len(labels)), 200))
    if not are_ids and pc.mean(pc.match_substring_regex(sample, ID_PATTERN)).as_py() < 0.9:
        return None
    names = pc.utf8_trim_whitespace(column_text(metadata.column(metadata.column_names.index(heading))))
    encoded = pc.if_else(pc.equal(names, ""), labels, names).dictionary_encode()
    # A column that repeats itself names classes.
    if not are_ids and 2 * len(encoded.dictionary) < len(labels):
        return None
    numbers, names = encoded.indices.to_numpy(), encoded.dictionary_decode()
    is_shared = pc.and_(pa.array(np.bincount(numbers)[numbers] > 1), pc.not_equal(names, labels))
    opening, closing, nothing = (pa.scalar(text, labels.type) for text in (" (", ")", ""))
    return pc.if_else(is_shared, pc.binary_join_element_wise(names, opening, labels, closing, nothing), names)
