"""GloVe's update: AdaGrad on f(X) (w.c + b + b' - log X)^2."""

import math
from typing import Any

from explorer.arrays import Array, Floats
from explorer.lanes import WIDTH, aligned_rows, compiled, inlined, load, prefetch_row, spread, square_root, store, total

FULL_WEIGHT_COUNT, WEIGHT_POWER = 100, 0.75
PREFETCH_AHEAD = 4


def new_table(vectors: Array, biases: Array, history: Array | float = 1.0) -> Floats:
    """Each row is a vector and its bias, padded, and then AdaGrad's sums of squared gradients for them."""
    rows, dims = vectors.shape
    half = aligned_rows(1, dims + 1).shape[1]
    table = aligned_rows(rows, 2 * half)
    table[:, half:] = 1
    for part, values in zip(table_parts(table, dims), (vectors, biases, history), strict=True):
        part[:] = values
    return table


def table_parts(table: Floats, dims: int) -> tuple[Floats, Floats, Floats]:
    """The vectors, the biases and AdaGrad's sums."""
    return table[:, :dims], table[:, dims], table[:, table.shape[1] // 2 :][:, : dims + 1]


@compiled
def weight_of(count: float) -> float:
    return min((count / FULL_WEIGHT_COUNT) ** WEIGHT_POWER, 1.0)


@inlined
def _descend(table: Floats, row: int, column: int, value: Any, gradient: Any, rate: float) -> None:
    half = table.shape[1] // 2
    squares = load(table, row, half + column) + gradient * gradient
    store(table, row, half + column, squares)
    store(table, row, column, value - spread(rate) * gradient / square_root(squares))


@compiled
def glove_update(
    W: Floats, C: Floats, marks: Floats, word: int, context: int, log_count: float, weight: float, rate: float
) -> float:
    """Returns w.c + b + b' - log X from before the step. `marks` is a row with 1 at the bias's place."""
    half, one, running = W.shape[1] // 2, spread(1), spread(0)
    for d in range(0, half, WIDTH):
        w, c, mark = load(W, word, d), load(C, context, d), load(marks, 0, d)
        running += w * c * (one - mark) + (w + c) * mark
    error = total(running) - log_count
    pull = spread(2 * weight * error)
    for d in range(0, half, WIDTH):
        w, c, mark = load(W, word, d), load(C, context, d), load(marks, 0, d)
        _descend(W, word, d, w, pull * (c * (one - mark) + mark), rate)
        _descend(C, context, d, c, pull * (w * (one - mark) + mark), rate)
    return error


@compiled
def train_pairs(W: Floats, C: Floats, marks: Floats, pairs: Array, mirrored: bool, rate: float) -> float:
    """Returns the summed loss. The pairs are the table's upper triangle, or if `mirrored` its lower one."""
    loss = 0.0
    words, contexts = (pairs["second"], pairs["first"]) if mirrored else (pairs["first"], pairs["second"])
    for at in range(len(pairs)):
        ahead = min(at + PREFETCH_AHEAD, len(pairs) - 1)
        prefetch_row(W, words[ahead])
        prefetch_row(C, contexts[ahead])
        if not (mirrored and words[at] == contexts[at]):
            count = pairs[at]["count"]
            weight = weight_of(count)
            error = glove_update(W, C, marks, words[at], contexts[at], math.log(count), weight, rate)
            loss += weight * error * error
    return loss


def bias_marks(dims: int) -> Floats:
    marks = aligned_rows(1, dims + 1)
    marks[0, dims] = 1
    return marks
