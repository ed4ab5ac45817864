"""The chances that follow from the words' counts."""

import numpy as np

from explorer.arrays import Array, Floats

NOISE_POWER = 0.75


def noise_shares(counts: Array) -> Array:
    weights = counts**NOISE_POWER
    return weights / weights.sum()


def keep_chance(counts: Array, sample: float) -> Floats:
    """The chance that subsampling keeps each word, by word2vec's formula. A `sample` of 0 keeps all."""
    ratio = (sample or 1) * counts.sum() / counts
    return np.minimum(np.sqrt(ratio) + ratio, 1).astype(np.float32)
