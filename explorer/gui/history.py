"""Back and Forward through the questions asked of one space."""

from explorer.search.expression import Query


class History:
    def __init__(self) -> None:
        self._queries: list[Query] = []
        self._position = -1

    def visit(self, query: Query) -> None:
        if self._position < 0 or self._queries[self._position].terms != query.terms:
            self._position += 1
            self._queries[self._position :] = [query]

    def can_move(self, steps: int) -> bool:
        return 0 <= self._position + steps < len(self._queries)

    def move(self, steps: int) -> Query:
        self._position += steps
        return self._queries[self._position]
