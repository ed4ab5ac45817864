"""The logistic update, and the loop that applies it along a text: all four variants of word2vec.

One set of targets serves a whole window, which makes the window a small dense block: every input row against
every target row. Threads share W and C without locks. The functions share a file because numba's cache
watches only the file of the function that it holds.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import Array, Floats
from explorer.lanes import (
    WIDTH,
    aligned_rows,
    compiled,
    inlined,
    larger,
    load,
    load_rows,
    prefetch_row,
    smaller,
    spread,
    store,
    totals,
)
from explorer.training.huffman import HuffmanTree

# Targets are taken six at a time, which fills the registers and is exactly a word with its usual five negatives.
GROUP = 6
LINE_BREAK = -1
LEFT_OUT = -2
# The loss is only reported, so one window in this many is enough.
LOSS_STRIDE = 64
# Rows are asked for this many windows before they are used.
AHEAD = 3
# Higher nodes are on so many paths that they are in the cache already.
DEEPEST_FETCHED = 8


class Block(NamedTuple):
    """One update's rows, labels and working space. `scores` and `errors` hold its results, a row for each input."""

    inputs: Array
    targets: Array
    labels: Floats
    scores: Floats
    errors: Floats
    target_gradients: Floats
    # For CBOW: the inputs' mean, and how far it moves.
    mean: Floats
    move: Floats
    # Rows of C that will soon be wanted.
    upcoming: Array


class Plan(NamedTuple):
    """How a text becomes examples. With no negatives, a word's targets are its path in the tree."""

    keep_chance: Floats
    window: int
    # CBOW: the window's mean is the one input.
    averaged: bool
    negatives: int
    noise: Array
    tree: HuffmanTree
    # For the nodes from this one up to the root, a thread has rows of its own, `own_copy` rows further on in C.
    first_copied: int
    own_copy: int
    # Baskets: each line is shuffled, so that a window draws a bounded number of contexts from all of it.
    unordered: bool = False
    # This share of negatives comes from the word's own group: from where in `group_noise` its span starts and ends.
    group_share: float = 0.0
    group_noise: Array = np.zeros(1, np.uint32)
    group_spans: Array = np.zeros((1, 2), np.int64)


def new_block(most_inputs: int, most_targets: int, dims: int) -> Block:
    slots = -(-most_targets // GROUP) * GROUP
    return Block(
        inputs=np.zeros(most_inputs, np.uint32),
        targets=np.zeros(slots, np.uint32),
        labels=aligned_rows(1, slots + WIDTH),
        scores=aligned_rows(most_inputs, slots + WIDTH),
        errors=aligned_rows(most_inputs, slots + WIDTH),
        target_gradients=aligned_rows(slots, dims),
        mean=aligned_rows(1, dims),
        move=aligned_rows(1, dims),
        upcoming=np.zeros(slots, np.uint32),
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
def _group(values: Array, start: int) -> Any:
    # A slice and constant indices spare numba's test for a negative index.
    v = values[np.uintp(start) :]
    return v[0], v[1], v[2], v[3], v[4], v[5]


@inlined
def _spread_group(table: Floats, row: int, start: int) -> Any:
    v = _group(table[np.uintp(row)], start)
    return spread(v[0]), spread(v[1]), spread(v[2]), spread(v[3]), spread(v[4]), spread(v[5])


@inlined
def _zeros() -> Any:
    return spread(0), spread(0), spread(0), spread(0), spread(0), spread(0)


@inlined
def _plus_scaled(s: Any, x: Any, v: Any) -> Any:
    return s[0] + x * v[0], s[1] + x * v[1], s[2] + x * v[2], s[3] + x * v[3], s[4] + x * v[4], s[5] + x * v[5]


@inlined
def _plus_both(first: Any, second: Any, x: Any, y: Any, v: Any) -> Any:
    """`_plus_scaled` twice, in the order that finishes with each of v soonest, so that sixteen registers are enough."""
    a0, b0 = first[0] + x * v[0], second[0] + y * v[0]
    a1, b1 = first[1] + x * v[1], second[1] + y * v[1]
    a2, b2 = first[2] + x * v[2], second[2] + y * v[2]
    a3, b3 = first[3] + x * v[3], second[3] + y * v[3]
    a4, b4 = first[4] + x * v[4], second[4] + y * v[4]
    a5, b5 = first[5] + x * v[5], second[5] + y * v[5]
    return (a0, a1, a2, a3, a4, a5), (b0, b1, b2, b3, b4, b5)


@inlined
def _weighted_sum(e: Any, u: Any) -> Any:
    return e[0] * u[0] + e[1] * u[1] + e[2] * u[2] + e[3] * u[3] + e[4] * u[4] + e[5] * u[5]


@inlined
def _add(table: Floats, row: int, column: int, change: Any) -> None:
    store(table, row, column, load(table, row, column) + change)


@inlined
def _add_row(table: Floats, row: int, source: Floats, source_row: int, factor: float) -> None:
    for d in range(0, table.shape[1], WIDTH):
        _add(table, row, d, spread(factor) * load(source, source_row, d))


@inlined
def _keep_errors(block: Block, i: int, j: int, products: Any) -> None:
    scores = totals(products)
    store(block.scores, i, j, scores)
    store(block.errors, i, j, _sigmoid(scores) - load(block.labels, 0, j))


@inlined
def _fetch_one(C: Floats, block: Block, left: int) -> int:
    """Asked for all at once, the rows would hold up the processor. One by one, they arrive while it works."""
    if left > 0:
        prefetch_row(C, block.upcoming[np.uintp(left - 1)])
    return left - 1


@inlined
def _descend(
    H: Floats, moved: Floats, inputs: Array, C: Floats, block: Block, targets: int, rate: float, upcoming: int
) -> None:
    """Reads the inputs from H, and adds their steps to `moved`. Two are taken at once, to load each target less."""
    width, errors, last, step = H.shape[1], block.errors, len(inputs) - 1, spread(-rate)
    for j in range(0, targets, GROUP):
        rows = _group(block.targets, j)
        for i in range(0, last, 2):
            a, b, upcoming = inputs[i], inputs[i + 1], _fetch_one(C, block, upcoming)
            first = second = _zeros()
            for d in range(0, width, WIDTH):
                first, second = _plus_both(first, second, load(H, a, d), load(H, b, d), load_rows(C, rows, d))
            _keep_errors(block, i, j, first)
            _keep_errors(block, i + 1, j, second)
        if last % 2 == 0:
            first = _zeros()
            for d in range(0, width, WIDTH):
                first = _plus_scaled(first, load(H, inputs[last], d), load_rows(C, rows, d))
            _keep_errors(block, last, j, first)
    if targets % GROUP:
        for i in range(len(inputs)):
            store(errors, i, targets, spread(0))

    for j in range(0, targets, GROUP):
        for d in range(0, width, 2 * WIDTH):
            beside, upcoming = min(d + WIDTH, width - WIDTH), _fetch_one(C, block, upcoming)
            first = second = _zeros()
            for i, row in enumerate(inputs):
                x, y = load(H, row, d), load(H, row, beside)
                first, second = _plus_both(first, second, x, y, _spread_group(errors, i, j))
            for k in range(GROUP):
                store(block.target_gradients, j + k, d, first[k])
                store(block.target_gradients, j + k, beside, second[k])

    for j in range(0, targets, GROUP):
        rows = _group(block.targets, j)
        for i in range(0, last, 2):
            upcoming = _fetch_one(C, block, upcoming)
            a, b, first, second = inputs[i], inputs[i + 1], _spread_group(errors, i, j), _spread_group(errors, i + 1, j)
            for d in range(0, width, WIDTH):
                u = load_rows(C, rows, d)
                x, y = _weighted_sum(first, u), _weighted_sum(second, u)
                _add(moved, a, d, step * x)
                _add(moved, b, d, step * y)
        if last % 2 == 0:
            a, first = inputs[last], _spread_group(errors, last, j)
            for d in range(0, width, WIDTH):
                _add(moved, a, d, step * _weighted_sum(first, load_rows(C, rows, d)))

    for j in range(targets):
        upcoming = _fetch_one(C, block, upcoming)
        _add_row(C, block.targets[j], block.target_gradients, j, -rate)


@compiled
def logistic_update(
    W: Floats, C: Floats, block: Block, inputs: int, targets: int, rate: float, averaged: bool, upcoming: int
) -> None:
    """One SGD step on the summed logistic loss of the block's first `inputs` x `targets` pairs.

    For each pair of an input h and a target u with label y: e = sigmoid(h.u) - y, h -= rate e u, u -= rate e h,
    all from the values before the step. If `averaged`, the one h is the inputs' mean, and each input moves as h does.
    """
    rows = block.inputs[:inputs]
    if not averaged:
        _descend(W, W, rows, C, block, targets, rate, upcoming)
        return
    for d in range(0, W.shape[1], WIDTH):
        running = spread(0)
        for row in rows:
            running += load(W, row, d)
        store(block.mean, 0, d, running * spread(1 / inputs))
        store(block.move, 0, d, spread(0))
    _descend(block.mean, block.move, (0,), C, block, targets, rate, upcoming)
    for row in rows:
        _add_row(W, row, block.move, 0, 1)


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


@inlined
def _thin(words: Array, keep_chance: Floats, state: Any) -> tuple[Array, Any]:
    """Moves the words that subsampling keeps to the front."""
    kept = 0
    for word in words:
        state = _next_random(state)
        words[kept] = word
        kept += (word == LINE_BREAK) | ((word >= 0) & (_below(state, 1 << 24) < keep_chance[max(word, 0)] * (1 << 24)))
    return words[:kept], state


@inlined
def _shuffle_lines(words: Array, state: Any) -> Any:
    start = 0
    for position in range(len(words)):
        if words[position] == LINE_BREAK:
            start = position + 1
        else:
            state = _next_random(state)
            other = start + _below(state, position - start + 1)
            words[position], words[other] = words[other], words[position]
    return state


@inlined
def _group_negative(plan: Plan, word: int, usual: int, state: Any) -> tuple[int, Any]:
    state = _next_random(state)
    start, end = plan.group_spans[word, 0], plan.group_spans[word, 1]
    if start == end or _below(state, 1 << 24) >= plan.group_share * (1 << 24):
        return usual, state
    state = _next_random(state)
    return plan.group_noise[start + _below(state, end - start)], state


@compiled
def gather_window(words: Array, position: int, reach: int, found: Array) -> int:
    """Puts the words within `reach` of a position, on its line, into `found`, and counts them."""
    count = 0
    if words[position] != LINE_BREAK:
        for direction in (-1, 1):
            for distance in range(1, reach + 1):
                other = position + direction * distance
                if other < 0 or other >= len(words) or words[np.uintp(other)] == LINE_BREAK:
                    break
                found[np.uintp(count)] = words[np.uintp(other)]
                count += 1
    return count


@compiled
def list_windows(words: Array, keep_chance: Floats, seed: int, centres: Array, contexts: Array) -> int:
    """The windows that `train_chunk` learns from, a row of `contexts` each, for an update that runs elsewhere."""
    words, state = _thin(words, keep_chance, np.uint64(seed))
    listed = 0
    for position in range(len(words)):
        state = _next_random(state)
        centres[listed] = words[position]
        listed += gather_window(words, position, 1 + _below(state, contexts.shape[1] // 2), contexts[listed]) > 0
    return listed


@compiled
def train_chunk(
    W: Floats, C: Floats, block: Block, words: Array, plan: Plan, first_rate: float, last_rate: float, seed: int
) -> tuple[float, int]:
    """Trains on vocabulary rows, which it overwrites. Returns the summed loss of some examples, and their number."""
    words, state = _thin(words, plan.keep_chance, np.uint64(seed))
    if plan.unordered:
        state = _shuffle_lines(words, state)
    noise, negatives, tree, last = plan.noise, plan.negatives, plan.tree, len(words) - 1
    draw = _below(_next_random(state), len(noise))
    loss, examples = 0.0, 0
    for position in range(len(words)):
        state = _next_random(state)
        inputs = gather_window(words, position, 1 + _below(state, plan.window), block.inputs)
        word, following = words[position], max(words[min(position + AHEAD, last)], 0)
        prefetch_row(W, max(words[min(position + plan.window + AHEAD, last)], 0))
        if not inputs:
            continue

        if negatives:
            draw = draw + negatives if draw + (AHEAD + 2) * negatives <= len(noise) else 0
            block.targets[0], block.labels[0, 0], targets = word, 1, 1
            for k in range(negatives):
                negative = noise[draw + k]
                if plan.group_share:
                    negative, state = _group_negative(plan, word, negative, state)
                block.targets[targets] = negative
                targets += negative != word
                block.upcoming[k] = noise[draw + AHEAD * negatives + k]
            block.upcoming[negatives], upcoming = following, negatives + 1
        else:
            end = tree.starts[following + 1]
            upcoming = min(end - tree.starts[following], DEEPEST_FETCHED)
            for k in range(upcoming):
                block.upcoming[k] = tree.nodes[end - 1 - k]
            start = tree.starts[word]
            targets = tree.starts[word + 1] - start
            for j in range(targets):
                node = tree.nodes[start + j]
                block.targets[j] = node + plan.own_copy * (node >= plan.first_copied)
                block.labels[0, j] = 1 - tree.bits[start + j]

        rate = first_rate + (last_rate - first_rate) * position / len(words)
        logistic_update(W, C, block, inputs, targets, rate, plan.averaged, upcoming)
        if position % LOSS_STRIDE == 0 or examples < LOSS_STRIDE:
            for i in range(1 if plan.averaged else inputs):
                examples += 1
                for j in range(targets):
                    loss += pair_loss(block.scores[i, j], block.labels[0, j])
    return loss, examples
