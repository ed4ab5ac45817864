"""Hides one item in each of some sequences, and has the vectors and the baselines find it.

Those sequences are held out whole: the vectors that are judged, and the baselines' counts, never see them.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import batched
from typing import NamedTuple

import numpy as np
from scipy import sparse

from explorer.arrays import Array, places_of
from explorer.errors import InputError
from explorer.items.taste import Taste, nearest_to
from explorer.items.verdict import DEPTH, LISTED, Scores, Verdict
from explorer.progress import Progress, Status
from explorer.search.neighbours import highest
from explorer.sequences import Sequences
from explorer.space import Space

SHARE, FEWEST, MOST = 0.1, 5, 2000
# In a sequence, so many items before the hidden one are given.
RECENT = 10
AT_ONCE = 250


class Trial(NamedTuple):
    rest: Sequences
    given: list[Array]
    hidden: list[int]
    split: str


def held_out(sequences: Sequences, *, by_time: bool, seed: int) -> Trial:
    random, able = np.random.default_rng(seed), np.flatnonzero(sequences.lengths > 1)
    count = min(int(SHARE * len(able)), MOST)
    if count < FEWEST:
        raise InputError(
            f"Only {len(able):,} sequences have two or more items, and holding some out needs {FEWEST / SHARE:.0f}. "
            "Cut them at a gap, or train without evaluating."
        )
    chosen = able[-count:] if by_time else np.sort(random.choice(able, count, replace=False))
    given, hidden = [], []
    for number in chosen.tolist():
        items = np.array(list(dict.fromkeys(sequences[number].tolist())))
        items = items[-RECENT - 1 :] if sequences.is_ordered else random.permutation(items)
        given.append(items[:-1])
        hidden.append(int(items[-1]))
    rest = np.arange(chosen[0]) if by_time else np.delete(np.arange(len(sequences)), chosen)
    which = "the last new item" if sequences.is_ordered else "one random item"
    noun = "sequences" if sequences.is_ordered else "baskets"
    split = f"{which} of each of {f'the latest {count:,}' if by_time else f'{count:,} random'} {noun}"
    return Trial(sequences.take(rest), given, hidden, split)


def judged(trial: Trial, space: Space, known: Array, items: int, progress: Progress) -> Verdict:
    """`known` has the item for each row of the space. A hidden item that has no row counts as a miss."""
    held = sparse.csr_array(
        (np.ones(len(trial.rest.items), np.float32), trial.rest.items, trial.rest.starts),
        copy=True,
        shape=(len(trial.rest), items),
    )
    held.sum_duplicates()
    held.data[:] = 1
    rankings = {
        "vectors": _by_vectors(trial, space, known, items),
        "cooccurrence": _by_cooccurrence(trial, held, np.ones(held.shape[0], np.float32)),
        "weighted_cooccurrence": _by_cooccurrence(trial, held, (1 / held.sum(axis=1).clip(1)).astype(np.float32)),
        "popularity": _by_popularity(trial, held),
    }
    scores = {}
    for method, (name, lists) in enumerate(rankings.items()):
        ranks, is_listed = np.full(len(trial.hidden), np.inf), np.zeros(items, bool)
        for at, found in enumerate(lists):
            progress(Status("Finding the held-out items", (method + at / len(ranks)) / len(rankings)))
            is_listed[found[:LISTED]] = True
            ranks[at] = min(np.flatnonzero(found == trial.hidden[at]) + 1, default=np.inf)
        scores[name] = Scores(*(float(each.mean()) for each in (ranks <= LISTED, 1 / ranks, is_listed)))
    return Verdict(len(trial.hidden), trial.split, scores)


def _by_vectors(trial: Trial, space: Space, known: Array, items: int) -> Iterator[Array]:
    rows = places_of(known, items)
    for given in trial.given:
        found = []
        # With no known item there is no taste, and so a miss.
        with suppress(InputError):
            found = [
                each.row for each in nearest_to(space, Taste(tuple(rows[given][rows[given] >= 0].tolist())), DEPTH)
            ]
        yield known[found]


def _by_cooccurrence(trial: Trial, held: sparse.csr_array, weights: Array) -> Iterator[Array]:
    """Only the rows of the items that are asked about are worked out, a few at a time."""
    unit = sparse.diags_array(np.sqrt(weights)) @ held
    unit = (unit @ sparse.diags_array(1 / np.sqrt(weights @ held).clip(1e-9))).tocsr()
    by_item = unit.T.tocsr()
    for some in batched(trial.given, AT_ONCE, strict=False):
        asked, places = np.unique(np.concatenate(some), return_inverse=True)
        starts = np.cumsum([0, *map(len, some)])
        scores = sparse.csr_array((np.ones(len(places), np.float32), places, starts)) @ (by_item[asked] @ unit)
        scores.sort_indices()
        for at, given in enumerate(some):
            span = slice(*scores.indptr[at : at + 2])
            yield _others(scores.indices[span][highest(scores.data[span], DEPTH + len(given))[0]], given)


def _by_popularity(trial: Trial, held: sparse.csr_array) -> Iterator[Array]:
    order = np.argsort(-held.sum(axis=0), kind="stable")
    return (_others(order[: DEPTH + len(given)], given) for given in trial.given)


def _others(ranked: Array, given: Array) -> Array:
    return ranked[~np.isin(ranked, given)][:DEPTH]
