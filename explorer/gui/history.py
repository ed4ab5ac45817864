"""A list of steps to go back and forward through."""


class History[Step]:
    def __init__(self, most: int = 1000) -> None:
        self._steps: list[Step] = []
        self._position, self._most = -1, most

    @property
    def current(self) -> Step | None:
        return self._steps[self._position] if self._steps else None

    def visit(self, step: Step, *, replacing: bool = False) -> None:
        self._steps = [*self._steps[: self._position + (not replacing)], step][-self._most :]
        self._position = len(self._steps) - 1

    def can_move(self, steps: int) -> bool:
        return 0 <= self._position + steps < len(self._steps)

    def move(self, steps: int) -> Step:
        self._position += steps
        return self._steps[self._position]

    def clear(self) -> None:
        self._steps, self._position = [], -1
