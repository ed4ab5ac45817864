"""Fills numba's cache, so that nothing compiles at first use: python -m explorer.warm_up"""

import tempfile
from pathlib import Path

import numpy as np

from explorer.drawing.loading import load_kernels
from explorer.projection import project
from explorer.space import Space
from explorer.training.example import WORKED_EXAMPLE, WORKED_RATE
from explorer.training.step import sgd_step
from explorer.training.trainer import train

# umap-learn has separate kernels for small, middling and large inputs.
UMAP_SIZES = (300, 2_000, 40_000)


def warm_up() -> None:
    load_kernels()
    sgd_step(WORKED_EXAMPLE, WORKED_RATE)
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        text.write_text("warm up the trainer " * 50)
        train(text, epochs=1, sample=0)
    random = np.random.default_rng(0)
    for rows in UMAP_SIZES:
        project(Space(random.standard_normal((rows, 12), np.float32)), epochs=20)


if __name__ == "__main__":
    warm_up()
