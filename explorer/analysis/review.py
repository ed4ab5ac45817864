"""What the user has decided about a space's duplicates. It is kept by row, so it outlasts a change of threshold."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.arrays import Array

if TYPE_CHECKING:
    from explorer.analysis.duplicates import Links


@dataclass
class Review:
    # The links, and the vectors that they were found in.
    links: Links | None = None
    vectors: Any = None
    threshold: float | None = None
    _keepers: set[int] = field(default_factory=set)
    _spared: set[int] = field(default_factory=set)

    def keep(self, row: int, group: Array) -> None:
        self._keepers = self._keepers.difference(group.tolist()) | {row}

    def spare(self, group: Array, is_spared: bool) -> None:
        self._spared = (self._spared.union if is_spared else self._spared.difference)(group.tolist())

    def spares(self, group: Array) -> bool:
        return bool(self._spared) and not self._spared.isdisjoint(group.tolist())

    def keeper_first(self, group: Array) -> Array:
        chosen = self._keepers.intersection(group.tolist()) if self._keepers else None
        return np.append(min(chosen), group[group != min(chosen)]) if chosen else group

    def applied(self, groups: list[Array]) -> list[Array]:
        if not (self._spared or self._keepers):
            return groups
        return [self.keeper_first(group) for group in groups if not self.spares(group)]
