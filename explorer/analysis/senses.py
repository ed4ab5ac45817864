"""Sorts a word's occurrences into senses, and names each by the words around it."""

import numpy as np
import pyarrow as pa
lazy from sklearn.cluster import KMeans
lazy from sklearn.metrics import silhouette_score

from explorer.analysis.terms import distinctive_terms, terms_of
from explorer.arrays import Floats

MOST_SENSES = 6
# A split is kept only if its silhouette by cosine is above this.
LEAST_SILHOUETTE = 0.15


def senses(vectors: Floats, contexts: pa.Array) -> list[str]:
    """By k-means on directions, with the number of senses that has the best silhouette."""
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    best, groups = LEAST_SILHOUETTE, np.zeros(len(unit), int)
    fewest = max(min(len(unit) // 4, 5), len(unit) // 40, 2)
    for count in range(2, min(MOST_SENSES, len(np.unique(unit, axis=0)) // fewest) + 1):
        split = KMeans(count, n_init=5, random_state=0).fit_predict(unit)
        # A handful of odd sentences is not a sense.
        if np.bincount(split).min() >= fewest and (score := silhouette_score(unit, split, metric="cosine")) > best:
            best, groups = score, split
    groups = np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups]
    terms = distinctive_terms(terms_of(contexts), groups, 3)
    return [f"{group + 1}: {', '.join(terms.get(group, ['sense']))}" for group in groups.tolist()]
