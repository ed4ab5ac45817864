"""The one thing that everything else makes or looks at."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from explorer.arrays import Array, Floats, frozen
from explorer.errors import InputError, counted, quoted
from explorer.labels import Labels
from explorer.search.neighbours import Neighbours, search

# Outside these lengths, products of float32 vectors overflow or vanish.
SHORTEST, LONGEST = 1e-18, 1e18


class Space:
    """Vectors with a label each. Immutable; a row's identity is its position, not its label."""

    def __init__(
        self,
        vectors: ArrayLike,
        labels: Iterable[object] | None = None,
        metadata: Any = None,
        *,
        notes: Iterable[str] = (),
        format: str | None = None,
    ) -> None:
        self._vectors = _checked(vectors)
        rows = len(self._vectors)
        self._labels = Labels(pa.array(np.arange(rows)) if labels is None else labels)
        self._metadata = pa.table({} if metadata is None else metadata)
        self._source_notes = tuple(notes)
        self._format = format
        if len(self._labels) != rows:
            raise InputError(
                f"there are {counted(len(self._labels), 'label')} for {counted(rows, 'vector')}. "
                "Give exactly one label for each vector."
            )
        if self._metadata.num_columns and self._metadata.num_rows != rows:
            raise InputError(f"the metadata has {counted(self._metadata.num_rows, 'row')}, but needs {rows:,}.")

    @property
    def vectors(self) -> Array:
        """N x D, read-only, with the values and type that were stored."""
        return self._vectors

    @property
    def labels(self) -> Labels:
        return self._labels

    @property
    def metadata(self) -> pa.Table:
        return self._metadata

    @property
    def format(self) -> str | None:
        """The kind of file that this space was read from."""
        return self._format

    @property
    def dims(self) -> int:
        return self._vectors.shape[1]

    @property
    def notes(self) -> list[str]:
        """What was odd about the file or its rows."""
        return [*self._source_notes, *self._row_notes]

    def __len__(self) -> int:
        return len(self._vectors)

    def __repr__(self) -> str:
        return f"<Space of {counted(len(self), 'row')} x {counted(self.dims, 'dimension')}>"

    @cached_property
    def working(self) -> Floats:
        """The vectors as contiguous float32, which all computation uses."""
        with np.errstate(over="ignore", invalid="ignore"):
            return frozen(np.ascontiguousarray(self._vectors, np.float32))

    @cached_property
    def norms(self) -> Floats:
        """Each row's length, or NaN for a row that has no direction: zero, NaN or infinite."""
        with np.errstate(over="ignore", invalid="ignore"):
            norms = np.sqrt(np.einsum("ij,ij->i", self.working, self.working))
        norms[~((norms > SHORTEST) & (norms < LONGEST))] = np.nan
        return frozen(norms)

    @property
    def usable_rows(self) -> Array:
        return np.flatnonzero(~np.isnan(self.norms))

    def unit(self, rows: Any) -> Floats:
        """Some rows scaled to unit length."""
        with np.errstate(invalid="ignore"):
            return self.working[rows] / self.norms[rows][..., np.newaxis]

    def neighbours(
        self,
        query: str | ArrayLike,
        k: int = 10,
        exclude_inputs: bool = True,
        *,
        metric: str = "cosine",
        method: str = "3cosadd",
    ) -> Neighbours:
        """The exact k nearest rows to a label, an expression such as `king - man + woman`, or a vector."""
        return search(self, query, k, metric=metric, method=method).ranking(exclude_inputs)

    @cached_property
    def _row_notes(self) -> list[str]:
        oddities: dict[str, Sequence[int]] = {
            "with a label that an earlier row has; a search by label finds the earliest": self.labels.repeats(),
            "with a zero, NaN or infinite vector, which is never a neighbour": np.flatnonzero(
                np.isnan(self.norms)
            ).tolist(),
            "with label bytes that are not UTF-8, shown as \ufffd": self.labels.containing("\ufffd"),
        }
        return [
            f"{counted(len(rows), 'row')} {oddity} (first: {quoted(self.labels[rows[0]])})."
            for oddity, rows in oddities.items()
            if rows
        ]


def _checked(vectors: ArrayLike) -> Array:
    try:
        array = np.asarray(vectors)
    except ValueError:
        raise InputError("the vectors differ in length. Give every row the same number of values.") from None
    if array.ndim != 2 or 0 in array.shape:
        raise InputError(f"vectors must be a table of rows x dimensions, not an array of shape {array.shape}.")
    if array.dtype.kind not in "fiub":
        raise InputError(f"vectors must be real numbers, not {array.dtype}.")
    # A caller's later change to their array must not reach the space.
    return frozen(array.copy()) if array.flags.writeable else array
