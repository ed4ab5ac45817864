"""All that training learned, of which a trained space shows one view."""

from dataclasses import dataclass

from explorer.arrays import Array, Floats, frozen
from explorer.errors import InputError, require_choice

METHODS = {"skipgram": "Skip-gram", "cbow": "CBOW", "glove": "GloVe"}
OBJECTIVES = {"negative": "Negative sampling", "hierarchical": "Hierarchical softmax", "softmax": "Full softmax"}
VIEWS = {"W": "W, input", "C": "C, output", "sum": "W + C"}


def loss_of(method: str, objective: str) -> str:
    """One of the objectives, or "glove", which has a loss of its own."""
    return method if method == "glove" else objective


def usual_view(method: str) -> str:
    return "sum" if method == "glove" else "W"


def require_view(view: str, loss: str) -> None:
    require_choice("vectors", view, tuple(VIEWS))
    if view != "W" and loss == "hierarchical":
        raise InputError("In hierarchical softmax the rows of C belong to a tree's nodes and not to words. Use W.")


@dataclass(frozen=True)
class Model:
    method: str
    loss: str
    # Which of VIEWS the space's vectors are.
    view: str
    # How often each word occurs, the most frequent first. The noise and the Huffman tree follow from these.
    counts: Array
    W: Floats
    # A row for each word or, in hierarchical softmax, for each inner node.
    C: Floats
    # GloVe only: each word's b and b', and the commonest pairs of words with their co-occurrence counts.
    biases: Floats | None = None
    pairs: Array | None = None
    pair_counts: Floats | None = None

    def vectors(self, rows: slice = slice(None)) -> Floats:
        return frozen(self.W[rows] + self.C[rows] if self.view == "sum" else getattr(self, self.view)[rows])
