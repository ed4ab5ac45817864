"""What every reader takes and gives."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.arrays import Array, frozen
from explorer.errors import InputError, counted, quoted, shortened, visible
from explorer.formats.options import Choice, ChoiceError, ReadOptions
from explorer.mapping import Store
from explorer.progress import Progress, Status, silent
from explorer.streams import Place, Source
from explorer.study import Study
from explorer.texts import as_text

MOST_DIMS = 1 << 18
MOST_LISTED = 8


@dataclass
class Contents:
    format: str
    vectors: Array
    labels: pa.Array | None = None
    metadata: pa.Table | None = None
    # Whether only the first rows were read, and then how many the file has, if that is known.
    is_partial: bool = False
    rows_in_file: int | None = None
    study: Study | None = None
    # The facts of an `Embedder`, from a format that has no study.
    embedder: dict[str, str] | None = None
    # Where the file itself says that its labels are.
    label_file: Place | None = None


@dataclass
class Reading:
    """One file being opened: what the reader was told, and what it has to tell."""

    options: ReadOptions = field(default_factory=ReadOptions)
    progress: Progress = silent
    # Where someone can be asked, a doubtful default raises a ChoiceError. Elsewhere it is taken, with a note.
    can_ask: bool = False
    # Unless set, a few columns of numbers such as `count` and `score` are taken for vectors.
    may_be_metadata: bool = False
    notes: list[str] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    # The options that a note says would open something else.
    alternatives: list[str] = field(default_factory=list)

    @property
    def distinct_notes(self) -> list[str]:
        """For many files read as one, which may each have had the same oddity."""
        return list(dict.fromkeys(self.notes))[:MOST_LISTED]

    def report(self, source: Source) -> None:
        self.progress(Status(f"Reading {visible(source.place.name)}", source.fraction_read))

    def with_options(self, **changes: Any) -> Reading:
        """For a file that this one depends on. Its notes and choices land here."""
        return replace(self, options=replace(self.options, **changes))

    def limit(self, rows: int) -> int:
        return min(rows, self.options.first_rows or rows)

    def choose(self, option: str, kind: str, values: Mapping[str, str], default: str | None = None) -> str:
        return self.pick(option, kind, values, getattr(self.options, option), default)

    def pick(self, option: str, kind: str, values: Mapping[str, str], wanted: str | None, default: str | None) -> str:
        """The value that was asked for, or else the default or the only one. `kind` names the values, in plural."""
        if wanted is None:
            chosen = next(iter(values)) if default is None and len(values) == 1 else default
        else:
            chosen = wanted if wanted in values else None
        self.choices.append(Choice(option, values, chosen))
        if chosen is None:
            first = itertools.islice(values.items(), MOST_LISTED)
            listed = ", ".join(
                f"“{shortened(value, 200)}”" + (f" ({about})" if about else "") for value, about in first
            )
            listed += f" and {len(values) - MOST_LISTED:,} more" if len(values) > MOST_LISTED else ""
            cause = f"it has {len(values):,} {kind}" if wanted is None else f"{quoted(wanted)} is not among its {kind}"
            flag = option.replace("_", "-")
            raise ChoiceError(f"{cause}: {listed}. Choose one with --{flag}, or {option}= in Python.")
        return chosen

    def mention_alternative(self, option: str, note: str) -> None:
        self.notes.append(f"{note} The option “{option.replace('_', ' ')}” changes that.")
        self.alternatives.append(option)


def require_dims(dims: int) -> None:
    if not 0 < dims <= MOST_DIMS:
        raise InputError(f"it has {dims:,} dimensions, and the limit is 1 to {MOST_DIMS:,}. It may be damaged.")


def shape_text(shape: Any) -> str:
    return " x ".join(f"{side:,}" for side in shape)


@contextmanager
def expecting(part: str) -> Iterator[None]:
    """For walking a structure that a file describes, in which anything may be missing or of the wrong type."""
    try:
        yield
    except InputError:
        raise
    except LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError:
        raise InputError(f"its {part} is damaged. Save or download it again.") from None


def read_matrix(format: str, source: Source, reading: Reading, dtype: np.dtype[Any], rows: int, dims: int) -> Contents:
    """Rows that lie one after another, from where the stream stands."""
    require_dims(dims)
    wanted = reading.limit(rows)
    size = wanted * dims * dtype.itemsize
    data = source.take(size, reading.report)
    if len(data) < size or size <= 0:
        raise InputError(f"it is cut short: {wanted:,} x {dims:,} values need {size:,} bytes, not {len(data):,}.")
    vectors = frozen(np.frombuffer(data, dtype).reshape(wanted, dims))
    return Contents(format, vectors, is_partial=wanted < rows, rows_in_file=rows)


def first_of(format: str, vectors: Array, reading: Reading) -> Contents:
    """For a format that can only be read whole."""
    require_dims(vectors.shape[1])
    rows, wanted = len(vectors), reading.limit(len(vectors))
    kept = frozen(vectors[:wanted].copy() if wanted < rows else vectors)
    return Contents(format, kept, is_partial=wanted < rows, rows_in_file=rows)


class RowCollector:
    """Gathers rows as they are read. A header's count can be wrong, so it never decides an allocation."""

    def __init__(self, dims: int, reading: Reading, dtype: Any = "<f4", room: int = 0) -> None:
        require_dims(dims)
        self.dims, self.dtype, self._reading = dims, np.dtype(dtype), reading
        self.is_full = False
        self._labels: list[pa.Array] = []
        self._values = Store(min(room, reading.limit(room) * dims * self.dtype.itemsize))

    def __len__(self) -> int:
        return self._values.size // (self.dtype.itemsize * self.dims)

    def add(self, values: Array, labels: pa.Array | None = None) -> None:
        rows = values.reshape(-1, self.dims)
        wanted = self._reading.limit(len(self) + len(rows)) - len(self)
        self.is_full = wanted < len(rows)
        self._values.add(np.ascontiguousarray(rows[:wanted], self.dtype).ravel().view(np.uint8))
        if labels is not None:
            self._labels.append(as_text(labels[:wanted]))

    def contents(self, format: str, promised_rows: int | None = None) -> Contents:
        if not self:
            raise InputError(f"it ends before its first vector of {counted(self.dims, 'number')} is complete.")
        if not self.is_full and promised_rows not in (None, len(self)):
            self._reading.notes.append(f"The header says {promised_rows:,} rows, but the file has {len(self):,}.")
        vectors = frozen(np.frombuffer(self._values.finish(), self.dtype).reshape(-1, self.dims))
        labels = pa.concat_arrays(self._labels) if self._labels else None
        return Contents(format, vectors, labels, is_partial=self.is_full, rows_in_file=promised_rows)
