"""The Huffman tree of a vocabulary, which gives frequent words short paths."""

from typing import NamedTuple

import numpy as np
from numba import njit

from explorer.arrays import Array


class HuffmanTree(NamedTuple):
    """V words are the nodes 0 to V - 1. Inner node i, which owns row i of C, is node V + i, and the root is last."""

    # For each inner node, the nodes that bit 0 and bit 1 lead to.
    children: Array
    # Every word's way down from the root, one after another: word w's lies from starts[w] to starts[w + 1].
    starts: Array
    nodes: Array
    bits: Array

    def path(self, word: int) -> tuple[Array, Array]:
        steps = slice(self.starts[word], self.starts[word + 1])
        return self.nodes[steps], self.bits[steps]


def huffman_tree(counts: Array) -> HuffmanTree:
    """`counts` must fall from first to last."""
    children = _join_lightest(np.array(counts, np.int64))
    return HuffmanTree(children, *_paths(children))


@njit(cache=True, nogil=True)
def _join_lightest(counts: Array) -> Array:
    """Joined nodes are made in order of weight, so the lightest node is always at the head of one of two queues."""
    size = len(counts)
    weights, children = np.zeros(2 * size - 1, np.int64), np.empty((size - 1, 2), np.int64)
    weights[:size] = counts
    word, joined = size - 1, size
    for node in range(size, 2 * size - 1):
        for bit in range(2):
            if word >= 0 and (joined == node or weights[word] <= weights[joined]):
                lightest, word = word, word - 1
            else:
                lightest, joined = joined, joined + 1
            children[node - size, bit] = lightest
            weights[node] += weights[lightest]
    return children


@njit(cache=True, nogil=True)
def _paths(children: Array) -> tuple[Array, Array, Array]:
    size = len(children) + 1
    parents, depths = np.zeros(2 * size - 1, np.int64), np.zeros(2 * size - 1, np.int64)
    for inner in range(size - 2, -1, -1):
        for child in children[inner]:
            parents[child], depths[child] = inner, depths[size + inner] + 1
    starts = np.zeros(size + 1, np.int64)
    for word in range(size):
        starts[word + 1] = starts[word] + depths[word]
    nodes, bits = np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.uint8)
    for word in range(size):
        node = word
        for at in range(starts[word + 1] - 1, starts[word] - 1, -1):
            nodes[at], bits[at] = parents[node], children[parents[node], 1] == node
            node = size + parents[node]
    return starts, nodes, bits
