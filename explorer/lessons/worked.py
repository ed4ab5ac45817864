"""Examples small enough to check with a pencil. Their numbers are starting points, chosen so the arrows stay apart."""

from dataclasses import replace

import numpy as np

from explorer.arrays import frozen
from explorer.lessons.example import Example
from explorer.lessons.extraction import Source
from explorer.model import Model

RATE, GLOVE_RATE = 0.5, 0.3
INPUTS = {"skipgram": {"running": (0.2, 0.1)}, "cbow": {"went": (0.36, 0.08), "today": (-0.06, 0.22)}}
OUTPUTS = {"jogging": (0.1, 0.3), "invoice": (0.3, -0.1)}
SPARE_NEGATIVES = {
    "volcano": (-0.25, 0.2),
    "teapot": (0.1, -0.3),
    "senate": (-0.3, -0.05),
    "violin": (0.35, 0.3),
    "gravel": (-0.15, -0.3),
}
TREE_COUNTS = {"the": 40, "park": 13, "jogging": 9, "invoice": 6, "volcano": 2}
TREE_VECTORS = ((-0.25, -0.2), (0.1, 0.3), (0.3, -0.15), (-0.25, 0.2))
GLOVE_COUNT = 20.0


def worked_example(method: str, loss: str) -> Example:
    inputs = INPUTS.get(method, INPUTS["skipgram"])
    if loss == "hierarchical":
        words, counts = [*TREE_COUNTS, *inputs], np.array(list(TREE_COUNTS.values()))
        W = np.array([(0, 0)] * len(counts) + list(inputs.values()))
        source = Source(Model(method, loss, "W", counts, W, np.array(TREE_VECTORS)), words)
        return source.example(range(len(counts), len(words)), words.index("jogging"), np.random.default_rng(0))
    outputs = list({**OUTPUTS, **SPARE_NEGATIVES}.items())[: {"negative": 2, "softmax": 5, "glove": 1}[loss]]
    names, vectors = zip(*inputs.items(), *outputs, strict=True)
    targets = range(len(outputs))
    example = Example(
        loss, names, frozen(np.array(vectors)), len(inputs), tuple(targets), tuple(j == 0 for j in targets)
    )
    return replace(example, count=GLOVE_COUNT, biases=np.array([0.5, 0.4])) if loss == "glove" else example


def spare_negative(example: Example) -> str | None:
    return next((word for word in SPARE_NEGATIVES if word not in example.names), None)
