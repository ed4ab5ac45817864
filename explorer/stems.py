"""How alike two names begin."""

from itertools import takewhile


def shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other, strict=False)))
