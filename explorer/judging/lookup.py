"""The rows of many words at once."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array
from explorer.labels import Labels
from explorer.space import Space


def _first_rows(wanted: pa.Array, labels: pa.Array) -> Array:
    """Hashes the few wanted words and not the many labels."""
    rows = pc.indices_nonzero(pc.is_in(labels, wanted))
    return rows.take(pc.index_in(wanted, labels.take(rows))).cast(pa.int64()).fill_null(-1).to_numpy()


def caseless_rows(space: Space, words: Iterable[str], top: int | None = None) -> Array:
    """The first row with each word in any case, as gensim's benchmarks take it; -1 if none has a usable vector."""
    return _usable(space, _first_rows(Labels(words).folded, Labels(space.labels.arrow[:top]).folded))


def word_rows(space: Space, words: Iterable[str]) -> Array:
    """The exact label if there is one, and otherwise a label or a name in any case."""
    wanted, labels = Labels(words), space.labels
    rows = _first_rows(wanted.arrow, labels.arrow)
    for others in (labels, labels.names)[: 1 + labels.has_names]:
        if (rows < 0).any():
            rows = np.where(rows < 0, _first_rows(wanted.folded, others.folded), rows)
    return _usable(space, rows)


def _usable(space: Space, rows: Array) -> Array:
    return np.where(np.isnan(space.norms[rows]), -1, rows)
