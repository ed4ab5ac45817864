"""Plain keyword matching by BM25, to set beside a search by meaning."""

from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.analysis.descriptions import descriptions
from explorer.analysis.terms import terms_of
from explorer.arrays import Array
from explorer.columns import column_text
from explorer.search.neighbours import Neighbour, highest
from explorer.space import Space

# Lucene's values.
SATURATION, LENGTH_WEIGHT = 1.2, 0.75


class KeywordIndex:
    def __init__(self, texts: pa.Array) -> None:
        holders, words, counts, self._vocabulary = terms_of(texts)
        self._count, lengths = len(texts), np.bincount(holders, counts, len(texts))
        found_in = np.bincount(words, minlength=len(self._vocabulary))
        rarity = np.log1p((len(texts) - found_in + 0.5) / (found_in + 0.5))
        norm = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / (lengths.mean() or 1))
        order = np.argsort(words, kind="stable")
        self._starts, self._rows = np.append(0, np.cumsum(found_in)), holders[order].astype(np.int32)
        self._weights = (rarity[words] * counts / (counts + norm[holders]))[order].astype(np.float32)

    def scores(self, query: str) -> Array:
        """NaN for a text with none of the query's words."""
        scores = np.zeros(self._count, np.float32)
        wanted = terms_of(pa.array([query.encode(errors="replace").decode()], pa.large_string())).vocabulary
        for word in pc.indices_nonzero(pc.is_in(self._vocabulary, wanted)).to_pylist():
            some = slice(*self._starts[word : word + 2])
            scores[self._rows[some]] += self._weights[some]
        return np.where(scores > 0, scores, np.nan)


_indexes: WeakKeyDictionary[Space, KeywordIndex] = WeakKeyDictionary()


def keyword_matches(space: Space, query: str, k: int, among: Array | None = None) -> list[Neighbour]:
    if space not in _indexes:
        texts = descriptions(space)
        _indexes[space] = KeywordIndex(column_text(space.labels.arrow if texts is None else texts))
    scores = _indexes[space].scores(query)
    if among is not None:
        scores, allowed = np.full_like(scores, np.nan), scores[among]
        scores[among] = allowed
    rows, best = highest(scores, k)
    return list(map(Neighbour, space.labels.take(rows), best.tolist(), rows.tolist(), strict=True))
