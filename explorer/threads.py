"""Threads for work that releases the interpreter lock: Arrow calls and `nogil` kernels."""

import itertools
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_ahead[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], threads: int = CORES
) -> Iterator[Result]:
    """`map` on threads. Unlike `Executor.map` it takes only a few items ahead, so a huge input is never all held."""
    items = iter(items)
    first_two = list(itertools.islice(items, 2))
    if len(first_two) < 2:
        yield from map(work, first_two)
        return
    items = itertools.chain(iter(first_two), items)
    del first_two
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def on_all_cores[Item](work: Callable[[Item], object], items: Iterable[Item]) -> None:
    """Does the work for its effect. Threads take items as they come free, and one item starts no thread."""
    waiting = deque(items)

    def drain() -> None:
        while waiting:
            try:
                item = waiting.popleft()
            except IndexError:
                return
            work(item)

    with ThreadPoolExecutor(CORES) as pool:
        others = [pool.submit(drain) for _ in range(min(CORES, len(waiting)) - 1)]
        try:
            drain()
        finally:
            waiting.clear()
    for other in others:
        other.result()
