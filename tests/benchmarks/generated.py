import numpy as np

from explorer.arrays import frozen, row_blocks


def clustered(rows, dims):
    """Rows scattered round 2,000 centres, which lie in 30 broad groups."""
    random = np.random.default_rng(0)
    centres = random.standard_normal((2000, dims)) + 1.5 * random.standard_normal((30, dims))[np.arange(2000) % 30]
    vectors = np.empty((rows, dims), np.float32)
    for block in row_blocks(rows, dims):
        vectors[block] = random.standard_normal(vectors[block].shape, np.float32)
        vectors[block] += centres[random.integers(2000, size=block.stop - block.start)]
    return frozen(vectors)
