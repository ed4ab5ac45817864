"""Events into sequences."""

import numpy as np
from numba import njit

from explorer.arrays import Array


@njit(cache=True, nogil=True)
def in_sequences(
    sessions: Array, items: Array, times: Array, gap: float, unordered: bool
) -> tuple[Array, Array, Array]:
    """The items in order, where each sequence starts, and each one's first event. With no times, `times` is empty.

    Events at the same time keep the file's order. A repeat is left out if it is in the same basket, or straight
    after itself. An event whose session or item is -1 is left out too.
    """
    ends = np.zeros(sessions.max() + 2, np.int64)
    for event in range(len(sessions)):
        ends[sessions[event] + 1] += sessions[event] >= 0 and items[event] >= 0
    ends = np.cumsum(ends)
    order, places = np.empty(ends[-1], np.int32), ends.copy()
    for event in range(len(sessions)):
        if sessions[event] >= 0 and items[event] >= 0:
            order[places[sessions[event]]] = event
            places[sessions[event]] += 1

    kept, starts, firsts = np.empty_like(order), np.empty(len(order) + 1, np.int64), np.empty_like(order)
    last_seen, count, sequences = np.full(items.max() + 1, -1, np.int64), 0, 0
    for session in range(len(ends) - 1):
        events = order[ends[session] : ends[session + 1]]
        for at in range(1, len(events) if len(times) else 0):
            if times[events[at]] < times[events[at - 1]]:
                events[:] = events[np.argsort(times[events], kind="mergesort")]
                break
        for at, event in enumerate(events):
            if at == 0 or (gap > 0 and times[event] - times[events[at - 1]] > gap):
                starts[sequences], firsts[sequences] = count, event
                sequences += 1
            seen = last_seen[items[event]]
            if seen < starts[sequences - 1] or not (unordered or seen == count - 1):
                kept[count], last_seen[items[event]] = items[event], count
                count += 1
    starts[sequences] = count
    return kept[:count], starts[: sequences + 1].copy(), firsts[:sequences].copy()


@njit(cache=True, nogil=True)
def times_vary(sessions: Array, times: Array) -> bool:
    """Whether most events that follow another of their session have a time of their own."""
    last, later, moved = np.full(sessions.max() + 2, np.nan), 0, 0
    for event, session in enumerate(sessions):
        if not np.isnan(last[session]):
            later += 1
            moved += times[event] != last[session]
        last[session] = times[event]
    return 10 * moved > later
