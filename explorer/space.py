"""The one thing that everything else makes or looks at."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from explorer.arrays import LONGEST, SHORTEST, Array, Floats, frozen, row_blocks
from explorer.columns import column_text, has_text, with_columns
from explorer.errors import InputError, counted, quoted
from explorer.item_names import KIND, names_of
from explorer.labels import Labels
from explorer.mapping import MappedFile, file_behind
from explorer.model import require_view
from explorer.search.neighbours import Neighbour, Neighbours, search
from explorer.study import ESTIMATED, ITEMS, Study
from explorer.threads import on_all_cores

if TYPE_CHECKING:
    from explorer.search.sketch import Sketch

# Fewer values than the first sit in the processor's cache, where a sketch of them saves nothing.
SKETCHED_VALUES, HUGE_VALUES = 1 << 23, 1 << 28
MOST_KINDS = 30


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
        study: Study | None = None,
    ) -> None:
        self._vectors = _checked(vectors)
        self._format, self._study = format, study or Study()
        self._was_searched = False
        self._describe(labels, metadata, notes)

    def _describe(self, labels: Iterable[object] | None, metadata: Any, notes: Iterable[str]) -> None:
        rows = len(self._vectors)
        self._given_labels = None if labels is None else Labels(labels)
        self._metadata = pa.table({} if metadata is None else metadata)
        self._source_notes = tuple(notes)
        if self._given_labels is not None and len(self._given_labels) != rows:
            raise InputError(
                f"there are {counted(len(self._given_labels), 'label')} for {counted(rows, 'vector')}. "
                "Give exactly one label for each vector."
            )
        if self._metadata.num_columns and self._metadata.num_rows != rows:
            raise InputError(f"the metadata has {counted(self._metadata.num_rows, 'row')}, but needs {rows:,}.")
        if self._given_labels is not None:
            names = names_of(self._given_labels.arrow, self._metadata, are_ids=self._study.last(ITEMS) is not None)
            self._given_labels = Labels(self._given_labels, names)

    @property
    def vectors(self) -> Array:
        """N x D, read-only, with the values and type that were stored."""
        if self._file is not None:
            self._file.require_unchanged()
        return self._vectors

    @property
    def labels(self) -> Labels:
        return self._row_numbers if self._given_labels is None else self._given_labels

    @property
    def is_numbered(self) -> bool:
        """Whether the rows came without labels, so that their numbers stand in."""
        return self._given_labels is None

    @property
    def study(self) -> Study:
        return self._study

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
    def source_notes(self) -> list[str]:
        """The notes that cannot be worked out again from the rows."""
        return list(self._source_notes)

    @property
    def notes(self) -> list[str]:
        """What was odd about the file or its rows."""
        return [*self._source_notes, *self._row_notes]

    def __len__(self) -> int:
        return len(self._vectors)

    def __repr__(self) -> str:
        return f"<Space of {counted(len(self), 'row')} x {counted(self.dims, 'dimension')}>"

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out what belongs to this process, or is large and quick to make again."""
        return {name: value for name, value in vars(self).items() if name not in ("_file", "_converted", "sketch")}

    @property
    def working(self) -> Floats:
        """The vectors as contiguous float32, which all computation uses."""
        vectors = self.vectors
        return vectors if vectors.dtype == np.float32 and vectors.flags.c_contiguous else self._converted

    @cached_property
    def norms(self) -> Floats:
        """Each row's length, or NaN for a row that has no direction: zero, NaN or infinite."""
        working, norms = self.working, np.empty(len(self), np.float32)

        def measure(rows: slice) -> None:
            with np.errstate(over="ignore", invalid="ignore"):
                norms[rows] = np.sqrt(np.einsum("ij,ij->i", working[rows], working[rows]))

        on_all_cores(measure, row_blocks(len(self), self.dims))
        norms[~((norms > SHORTEST) & (norms < LONGEST))] = np.nan
        return frozen(norms)

    def repays_a_sketch(self) -> bool:
        """Asked once for each search. A huge space gives its first answer without waiting for a sketch."""
        is_first, self._was_searched = not self._was_searched, True
        return self._vectors.size >= SKETCHED_VALUES and not (is_first and self._vectors.size >= HUGE_VALUES)

    @cached_property
    def sketch(self) -> Sketch:
        from explorer.search.sketch import Sketch

        return Sketch(self.working, self.norms)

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
        among: ArrayLike | None = None,
        kind: str | None = None,
    ) -> Neighbours:
        """The exact k nearest rows to a label, an expression such as `king - man + woman`, or a vector."""
        return search(self, query, k, metric=metric, method=method, among=among, kind=kind).ranking(exclude_inputs)

    @cached_property
    def kinds(self) -> list[str]:
        """The values of the column "kind", if it has only a few."""
        values = self._kind_column.dictionary
        return sorted(filter(None, values.to_pylist())) if len(values) <= MOST_KINDS else []

    def is_of_kind(self, kind: str) -> Array:
        values = self._kind_column.dictionary.to_pylist()
        if kind not in values:
            known = f"Its kinds are {', '.join(map(quoted, self.kinds))}" if self.kinds else "It has no column of kinds"
            raise InputError(f"No row of this space is of the kind {quoted(str(kind))}. {known}.")
        return self._kind_column.indices.to_numpy() == values.index(kind)

    @cached_property
    def is_estimated(self) -> Array:
        """Whether each row's vector was worked out from other rows, for want of a history."""
        if ESTIMATED not in (names := self._metadata.column_names):
            return np.zeros(len(self), bool)
        return has_text(self._metadata[names.index(ESTIMATED)], "true")

    @cached_property
    def _kind_column(self) -> pa.DictionaryArray:
        names = self._metadata.column_names
        return column_text(self._metadata[names.index(KIND)] if KIND in names else pa.nulls(0)).dictionary_encode()

    def take(self, rows: ArrayLike | Sequence[Neighbour]) -> Space:
        """A space of some rows: their numbers, a mask, or a list of neighbours, whose scores become a column."""
        found = [row for row in rows if isinstance(row, Neighbour)] if isinstance(rows, list | tuple) else []
        try:
            chosen = np.arange(len(self))[np.asarray([each.row for each in found] or rows)]
        except IndexError, ValueError:
            chosen = np.empty(0)
        if chosen.ndim != 1 or not len(chosen):
            raise InputError(f"rows must be one or more whole numbers below {len(self):,}, a mask, or neighbours.")
        metadata = self._metadata.take(chosen) if self._metadata.num_columns else self._metadata
        if found:
            metadata = with_columns(metadata, pa.table({"score": [each.score for each in found]}))
        labels, study = self.labels.arrow.take(chosen), self._study.of_rows(chosen).after("take", rows=len(chosen))
        return Space(frozen(self.vectors[chosen]), labels, metadata, study=study)

    def viewing(self, vectors: str) -> Space:
        """A space that was trained here, with other vectors for its words: "W", "C" or their "sum"."""
        if self._study.model is None:
            raise InputError("Only a space that was trained here, or its project file, has both W and C.")
        require_view(vectors, self._study.model.loss)
        model = replace(self._study.model, view=vectors)
        study = replace(self._study, model=model, layouts={}, view={}).after("view", vectors=vectors)
        return Space(model.vectors(), self._given_labels, self._metadata, notes=self._source_notes, study=study)

    def with_study(self, study: Study) -> Space:
        other = self._twin()
        other._study = study
        return other

    def with_column(self, heading: str, values: Array) -> Space:
        """In place of any column with that heading. NaN is no value."""
        kept = self._metadata.select([at for at, name in enumerate(self._metadata.column_names) if name != heading])
        metadata = with_columns(kept, pa.table({heading: pa.array(values, from_pandas=True)}))
        return self.relabelled(self._given_labels, metadata, self._source_notes)

    def relabelled(self, labels: Iterable[object] | None, metadata: Any, notes: Iterable[str]) -> Space:
        other = self._twin()
        for name in ("_row_notes", "kinds", "_kind_column", "is_estimated"):
            vars(other).pop(name, None)
        other._describe(labels, metadata, notes)
        return other

    def _twin(self) -> Space:
        """Shares the vectors and all that has been computed from them."""
        other = object.__new__(Space)
        vars(other).update(vars(self))
        return other

    @cached_property
    def _file(self) -> MappedFile | None:
        return file_behind(self._vectors)

    @cached_property
    def _row_numbers(self) -> Labels:
        return Labels(pa.array(np.arange(len(self))))

    @cached_property
    def _converted(self) -> Floats:
        vectors, working = self.vectors, np.empty(self._vectors.shape, np.float32)

        def convert(rows: slice) -> None:
            with np.errstate(over="ignore", invalid="ignore"):
                working[rows] = vectors[rows]

        on_all_cores(convert, row_blocks(len(self), self.dims))
        return frozen(working)

    @cached_property
    def _row_notes(self) -> list[str]:
        oddities: dict[str, Sequence[int]] = {
            "with a label that an earlier row has; a search by label finds the earliest": (
                [] if self.is_numbered else self.labels.repeats()
            ),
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
