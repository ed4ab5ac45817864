"""Public data kept beside the checkout. Whatever reads it is skipped when it is absent."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
GLOVE = DATA / "vectors" / "glove-50d.npy"
needs_real_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public data sets are not beside the checkout")


def as_gensim(space):
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(space.dims)
    vectors.add_vectors(list(space.labels), space.working)
    return vectors
