"""The logistic update, and the loop that applies it along a text.

One set of negatives serves a whole window, which makes the window a small dense block: every input row against
every target row. Threads share W and C without locks. The two functions share a file because numba's cache
watches only the file of the function that it holds.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats
from explorer.lanes import WIDTH, aligned_rows, larger, load, prefetch, smaller, spread, store, total

# Targets are taken six at a time, which fills the registers and is exactly a word with its usual five negatives.
GROUP = 6
LINE_BREAK = -1
LEFT_OUT = -2
# The loss is only reported, so one window in this many is enough.
LOSS_STRIDE = 32

# No reference counts: the kernel allocates nothing, and threads would fight over the counts of W and C.
inlined = njit(forceinline=True, error_model="numpy", _nrt=False)
compiled = njit(cache=True, nogil=True, forceinline=True, error_model="numpy", _nrt=False)


class Block(NamedTuple):
    """One update's rows, labels and working space. `scores` and `errors` hold its results, an input after another."""

    inputs: Array
    targets: Array
    labels: Floats
    old_inputs: Floats
    old_targets: Floats
    scores: Floats
    errors: Floats


def new_block(most_inputs: int, most_targets: int, dims: int) -> Block:
    slots = -(-most_targets // GROUP) * GROUP
    return Block(
        inputs=np.zeros(most_inputs, np.uint32),
        targets=np.zeros(slots, np.uint32),
        labels=np.zeros(slots, np.float32),
        old_inputs=aligned_rows(most_inputs, dims),
        old_targets=aligned_rows(slots, dims),
        scores=aligned_rows(1, most_inputs * slots),
        errors=aligned_rows(1, most_inputs * slots),
    )


@inlined
def _sigmoid(x: Any) -> Any:
    """1 / (1 + e^-x) to within 2e-6, as (a short series for e^(-x/64))^64; libm's exp takes one lane at a time."""
    one = spread(1)
    t = larger(smaller(x, spread(20)), spread(-20)) * spread(-1 / 64)
    power = one + t * (one + t * (spread(1 / 2) + t * (spread(1 / 6) + t * spread(1 / 24))))
    for _ in range(6):
        power *= power
    return one / (one + power)


@inlined
def _everywhere(array: Floats, index: int) -> Any:
    # An unsigned index spares numba's test for a negative one.
    return spread(array[np.uintp(index)])


@inlined
def _add(array: Floats, row: int, column: int, change: Any) -> None:
    store(array, row, column, load(array, row, column) + change)


@inlined
def _copy_rows(source: Floats, rows: Array, count: int, destination: Floats) -> None:
    for i in range(count):
        row = rows[i]
        for d in range(0, source.shape[1], WIDTH):
            store(destination, i, d, load(source, row, d))


@inlined
def _prefetch_row(array: Floats, row: int) -> None:
    for d in range(0, array.shape[1], WIDTH):
        prefetch(array, row, d)


@compiled
def logistic_update(W: Floats, C: Floats, block: Block, inputs: int, targets: int, rate: float) -> None:
    """One SGD step on the summed logistic loss of the block's first `inputs` x `targets` pairs.

    For each pair of an input h and a target u with label y: e = sigmoid(h.u) - y, h -= rate e u, u -= rate e h,
    all from the values before the step.
    """
    H, U, scores, errors = block.old_inputs, block.old_targets, block.scores[0], block.errors[0]
    width, slots = W.shape[1], len(block.targets)
    _copy_rows(W, block.inputs, inputs, H)
    _copy_rows(C, block.targets, targets, U)
    for j in range(targets, slots):
        for d in range(0, width, WIDTH):
            store(U, j, d, spread(0))

    for j in range(0, targets, GROUP):
        for i in range(inputs):
            s0 = s1 = s2 = s3 = s4 = s5 = spread(0)
            for d in range(0, width, WIDTH):
                h = load(H, i, d)
                s0 += h * load(U, j, d)
                s1 += h * load(U, j + 1, d)
                s2 += h * load(U, j + 2, d)
                s3 += h * load(U, j + 3, d)
                s4 += h * load(U, j + 4, d)
                s5 += h * load(U, j + 5, d)
            for offset, lanes in enumerate((s0, s1, s2, s3, s4, s5)):
                scores[np.uintp(i * slots + j + offset)] = total(lanes)

    for pair in range(0, inputs * slots, WIDTH):
        store(block.errors, 0, pair, _sigmoid(load(block.scores, 0, pair)))
    for j in range(targets):
        if block.labels[j]:
            for i in range(inputs):
                errors[np.uintp(i * slots + j)] -= block.labels[j]

    step = spread(-rate)
    for j in range(0, targets, GROUP):
        for d in range(0, width, WIDTH):
            u0, u1, u2 = load(U, j, d), load(U, j + 1, d), load(U, j + 2, d)
            u3, u4, u5 = load(U, j + 3, d), load(U, j + 4, d), load(U, j + 5, d)
            g0 = g1 = g2 = g3 = g4 = g5 = spread(0)
            for i in range(inputs):
                at = i * slots + j
                e0, e1, e2 = _everywhere(errors, at), _everywhere(errors, at + 1), _everywhere(errors, at + 2)
                e3, e4, e5 = _everywhere(errors, at + 3), _everywhere(errors, at + 4), _everywhere(errors, at + 5)
                _add(W, block.inputs[i], d, step * (e0 * u0 + e1 * u1 + e2 * u2 + e3 * u3 + e4 * u4 + e5 * u5))
                h = load(H, i, d)
                g0, g1, g2, g3, g4, g5 = g0 + e0 * h, g1 + e1 * h, g2 + e2 * h, g3 + e3 * h, g4 + e4 * h, g5 + e5 * h
            for offset, gradient in enumerate((g0, g1, g2, g3, g4, g5)):
                if j + offset < targets:
                    _add(C, block.targets[j + offset], d, step * gradient)


@compiled
def pair_loss(score: float, label: float) -> float:
    """-log sigmoid(score) for a true neighbour and -log sigmoid(-score) for a negative, without overflow."""
    against = np.float64(-score if label else score)
    return max(against, 0.0) + math.log1p(math.exp(-abs(against)))


@inlined
def _next_random(state: Any) -> Any:
    """Knuth's 64-bit linear congruential generator, whose high half is the random part."""
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@inlined
def _below(state: Any, limit: int) -> Any:
    return np.intp(((state >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@compiled
def train_chunk(
    W: Floats,
    C: Floats,
    block: Block,
    words: Array,
    keep_chance: Floats,
    noise: Array,
    window: int,
    negatives: int,
    first_rate: float,
    last_rate: float,
    seed: int,
) -> tuple[float, int]:
    """Skip-gram with negative sampling over vocabulary rows, which it overwrites.

    Returns the summed loss of a sample of the (word, neighbour) pairs, and their number.
    """
    state = np.uint64(seed)
    kept = 0
    for word in words:
        state = _next_random(state)
        words[kept] = word
        kept += (word == LINE_BREAK) | ((word >= 0) & (_below(state, 1 << 24) < keep_chance[max(word, 0)] * (1 << 24)))

    draw = _below(_next_random(state), len(noise))
    loss, pairs = 0.0, 0
    block.labels[0] = 1
    for position in range(kept):
        word = words[position]
        if word == LINE_BREAK:
            continue
        state = _next_random(state)
        reach = 1 + _below(state, window)
        inputs = 0
        for direction in (-1, 1):
            for distance in range(1, reach + 1):
                other = position + direction * distance
                if other < 0 or other >= kept or words[other] == LINE_BREAK:
                    break
                block.inputs[inputs] = words[other]
                inputs += 1

        if draw + 2 * negatives > len(noise):
            draw = 0
        block.targets[0] = word
        targets = 1
        for _ in range(negatives):
            block.targets[targets] = noise[draw]
            targets += noise[draw] != word
            _prefetch_row(C, noise[draw + negatives])
            draw += 1
        _prefetch_row(C, max(words[min(position + 1, kept - 1)], 0))
        _prefetch_row(W, max(words[min(position + window + 1, kept - 1)], 0))

        if inputs:
            logistic_update(W, C, block, inputs, targets, first_rate + (last_rate - first_rate) * position / kept)
            if position % LOSS_STRIDE == 0 or pairs < LOSS_STRIDE:
                pairs += inputs
                for i in range(inputs):
                    for j in range(targets):
                        loss += pair_loss(block.scores[0, i * len(block.targets) + j], block.labels[j])
    return loss, pairs
