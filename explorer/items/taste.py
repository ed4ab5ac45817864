"""A person's taste as one vector, and the items nearest to it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from explorer.arrays import Array
from explorer.errors import InputError, quoted, shortened
from explorer.search.expression import Query, Term
from explorer.search.neighbours import Neighbours, search
from explorer.space import Space

# The disliked items' mean counts this much against the liked ones'.
DISLIKE_WEIGHT = 0.5
MOST_OF_A_HISTORY = 50


@dataclass(frozen=True)
class Taste:
    """Rows, with the latest last."""

    liked: tuple[int, ...] = ()
    disliked: tuple[int, ...] = ()

    @property
    def query(self) -> Query:
        if not self.liked:
            raise InputError("Name at least one liked item, or a user of the log.")
        terms = [Term(row, 1 / len(self.liked)) for row in self.liked]
        return Query(
            (*terms, *(Term(row, -DISLIKE_WEIGHT / len(self.disliked)) for row in self.disliked)), phrase="taste"
        )

    def without(self, row: int) -> Taste:
        return Taste(*(tuple(each for each in rows if each != row) for rows in (self.liked, self.disliked)))

    def adding(self, row: int, *, liked: bool) -> Taste:
        rest = self.without(row)
        return Taste((*rest.liked, row), rest.disliked) if liked else Taste(rest.liked, (*rest.disliked, row))


def row_of(space: Space, item: object) -> int:
    """For an id or a name."""
    text = str(item)
    row = space.labels.find(text)
    if row is None and (row := space.labels.find_named(text.strip())) is None:
        close = ", ".join(map(shortened, space.labels.close_spellings(text)))
        raise InputError(
            f"{quoted(text)} is not an item of this space." + (f" Did you mean: {close}?" if close else "")
        )
    return row


def taste_of(space: Space, liked: Iterable[object], disliked: Iterable[object] = (), user: object = None) -> Taste:
    against = dict.fromkeys(row_of(space, item) for item in disliked)
    rows = [*(() if user is None else history(space, str(user))), *(row_of(space, item) for item in liked)]
    return Taste(tuple(row for row in dict.fromkeys(rows) if row not in against), tuple(against))


def history(space: Space, user: str) -> tuple[int, ...]:
    """A user's latest distinct items. In a log without users, a session's id stands for one."""
    if (log := space.study.log) is None:
        raise InputError("This space has no log to find a user in. Open the project that training saved.")
    numbers = pc.indices_nonzero(pc.equal(log.owners, user.strip().encode(errors="replace").decode())).to_numpy()
    if not len(numbers) or not user.strip():
        raise InputError(
            f"{quoted(user)} is not a user of the log. They are named like {quoted(log.owners[-1].as_py())}."
        )
    if not (latest := list(dict.fromkeys(log.take(numbers).items[::-1].tolist()))):
        raise InputError(f"The items of {quoted(user)} were all too rare to get vectors.")
    return tuple(latest[:MOST_OF_A_HISTORY][::-1])


def some_user(space: Space) -> str:
    """At random, and with a few items if any has."""
    assert space.study.log
    lengths, owners = space.study.log.lengths, space.study.log.owners
    merit = (lengths.clip(0, 3) - (lengths > 12) / 2) * pc.not_equal(owners, "").to_numpy(zero_copy_only=False)
    return owners[int(np.random.default_rng().choice(np.flatnonzero(merit == merit.max())))].as_py()


def nearest_to(
    space: Space, taste: Taste, k: int, *, kind: str | None = None, among: Array | None = None
) -> Neighbours:
    return search(space, taste.query, k, kind=kind, among=among).ranking(exclude_inputs=True)


def reasons(space: Space, taste: Taste, rows: list[int]) -> list[int]:
    """For each row, the liked item that adds most to its score."""
    liked = list(taste.liked)
    return [liked[best] for best in (space.unit(rows) @ space.unit(liked).T).argmax(axis=1)]
