"""Fills numba's cache, so that nothing compiles at first use: python -m explorer.warm_up"""

import tempfile
from pathlib import Path

import numpy as np

from explorer.analysis.repeats import duplicates
from explorer.charting.chart import chart_of, with_regions
from explorer.drawing.loading import load_kernels
from explorer.formats.subwords import word_vectors
from explorer.items.training import train_items
from explorer.judging.analogies import evaluate
from explorer.labels import Labels
from explorer.lessons.loading import first_text
from explorer.progress import silent
from explorer.projection import neighbours_kept, project
from explorer.space import Space
from explorer.training.reports import Steering
from explorer.training.trainer import train

# umap-learn has separate kernels for small, middling and large inputs, and pynndescent for wide ones and each metric.
UMAP_INPUTS = (
    (300, 12, "cosine"),
    (2_000, 12, "cosine"),
    (40_000, 12, "cosine"),
    (5_000, 12, "euclidean"),
    (5_000, 1024, "cosine"),
)


def warm_up() -> None:
    load_kernels()
    first_text()
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        text.write_text("warm up the trainer " * 50)
        train(text, "glove", epochs=1, steering=Steering)
        log = Path(folder, "log.csv")
        log.write_text("user,time,item\na,1,up\na,2,down\n")
        train_items(log, epochs=1)
        train(text, objective="softmax", epochs=1, sample=0)
    Space(np.eye(2)).sketch.ceilings(np.ones(2, np.float32), 0.0)
    word_vectors(Labels(["a"]).arrow, np.ones((1, 2)), np.ones((1, 2)), 1, 2, whole_words=(), progress=silent)
    random = np.random.default_rng(0)
    for rows, dims, metric in UMAP_INPUTS:
        space = Space(random.standard_normal((rows, dims), np.float32))
        chart = with_regions(space, chart_of(project(space, metric=metric, epochs=20)))
        neighbours_kept(space, chart.points)
    evaluate(Space(np.eye(4), ["man", "woman", "king", "queen"]))
    duplicates(Space(np.ones((2, 2))))


if __name__ == "__main__":
    warm_up()
