"""The baskets, playlists or visits of a log, as lists of item numbers."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from explorer.arrays import Array


@dataclass(frozen=True, eq=False)
class Sequences:
    # One after another, from the earliest if the log has times.
    items: Array
    # Where each sequence starts, and where the last ends.
    starts: Array
    # Each sequence's user or, in a log without users, its own id.
    owners: pa.Array
    is_ordered: bool

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, number: int) -> Array:
        return self.items[self.starts[number] : self.starts[number + 1]]

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    @property
    def lists(self) -> pa.Array:
        return pa.LargeListArray.from_arrays(self.starts, self.items)

    def take(self, numbers: Array) -> Sequences:
        lists = self.lists.take(numbers)
        return Sequences(lists.values.to_numpy(), lists.offsets.to_numpy(), self.owners.take(numbers), self.is_ordered)

    def renumbered(self, numbers: Array) -> Sequences:
        """An item whose new number is negative is left out."""
        items = numbers.astype(np.int32)[self.items]
        lost = np.flatnonzero(items < 0)
        return replace(self, items=np.delete(items, lost), starts=self.starts - np.searchsorted(lost, self.starts))
