"""Skip-gram and CBOW, with negative sampling or hierarchical softmax."""

import math
from collections.abc import Generator
from queue import SimpleQueue
from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import Array
from explorer.lanes import aligned_rows
from explorer.model import Model
from explorer.threads import map_ahead
from explorer.training.chances import keep_chance
from explorer.training.corpus import Corpus
from explorer.training.huffman import huffman_tree
from explorer.training.kernel import Plan, new_block, train_chunk
from explorer.training.learning import HOPELESS_FACTOR, Chunk, Stride, chunks, small_random
from explorer.training.vocabulary import Vocabulary

# Every path passes through the top of the tree. Threads that shared its rows would spend their time handing them
# over, so each works on a copy of them for the length of a chunk.
MOST_COPIED_NODES, COPIED_SHARE = 128, 1 / 32


class Draws(NamedTuple):
    """How contexts and negatives are drawn. The defaults are those for running text."""

    unordered: bool = False
    group_share: float = 0.0
    # For each row of the vocabulary, or -1.
    groups: Array | None = None


AS_IN_TEXT = Draws()


class Word2Vec:
    def __init__(self, corpus: Corpus, vocabulary: Vocabulary, settings: Any, draws: Draws = AS_IN_TEXT) -> None:
        self._corpus, self._vocabulary, self._settings = corpus, vocabulary, settings
        self._random = np.random.default_rng(settings.seed)
        size, has_tree = len(vocabulary.words), settings.objective == "hierarchical"
        self._outputs = size - 1 if has_tree else size
        copied = min(MOST_COPIED_NODES, int(size * COPIED_SHARE)) if has_tree and settings.threads > 1 else 0
        self._W = small_random(size, settings.dims, self._random)
        self._C = aligned_rows(self._outputs + copied * settings.threads, settings.dims)
        plan = Plan(
            keep_chance=keep_chance(vocabulary.counts, settings.sample),
            window=int(settings.window),
            averaged=settings.method == "cbow",
            negatives=0 if has_tree else int(settings.negatives),
            noise=np.zeros(1, np.uint32) if has_tree else vocabulary.noise_table(self._random),
            tree=huffman_tree(vocabulary.counts if has_tree else vocabulary.counts[:2]),
            first_copied=self._outputs - copied,
            own_copy=0,
            unordered=draws.unordered,
        )
        if draws.group_share and draws.groups is not None:
            table, spans = vocabulary.group_noise(draws.groups)
            plan = plan._replace(group_share=float(draws.group_share), group_noise=table, group_spans=spans)
        self._plans: SimpleQueue[Plan] = SimpleQueue()
        for thread in range(settings.threads):
            self._plans.put(plan._replace(own_copy=copied * (thread + 1)))
        self._most_targets = max(1 + plan.negatives, int(np.diff(plan.tree.starts).max()))
        self.hopeless_loss = HOPELESS_FACTOR * self._most_targets * math.log(2)

    def strides(self) -> Generator[Stride]:
        every = chunks(self._corpus, self._vocabulary, self._settings.epochs, self._random)
        yield from map_ahead(self._learn, every, self._settings.threads)

    def model(self) -> Model:
        settings = self._settings
        W, C = self._W[:, : settings.dims], self._C[: self._outputs, : settings.dims]
        return Model(settings.method, settings.loss, settings.vectors, self._vocabulary.counts, W, C)

    def _learn(self, chunk: Chunk) -> Stride:
        plan, settings = self._plans.get(), self._settings
        try:
            block = new_block(2 * plan.window, self._most_targets, settings.dims)
            shared = self._C[plan.first_copied : self._outputs]
            own, before = self._C[plan.first_copied + plan.own_copy :][: len(shared)], shared.copy()
            own[:] = before
            first, last = (chunk.rate(settings.rate, share) for share in (0, 1))
            loss, examples = train_chunk(self._W, self._C, block, chunk.words, plan, first, last, chunk.seed)
            # Each copy has gone most of the way to the same place, so the sum of their moves would overshoot.
            with np.errstate(all="ignore"):
                shared += (own - before) / settings.threads
        finally:
            self._plans.put(plan)
        return Stride(chunk.end, loss, examples)
