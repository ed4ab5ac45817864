"""The labels of a space: a sequence of text that can be searched without a Python object for each row."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, overload

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array
from explorer.errors import InputError

# Python strings are made this many at a time, so that no one call holds the interpreter lock for long.
BATCH = 16_384


def _fold(texts: pa.Array) -> pa.Array:
    if pc.all(pc.string_is_ascii(texts)).as_py():
        return pc.ascii_lower(texts)
    return pc.utf8_normalize(pc.utf8_lower(texts), "NFKC")


def fold(text: str) -> str:
    """The text without differences of case or of Unicode spelling."""
    return text.lower() if text.isascii() else _fold(pa.array([text]))[0].as_py()


def _as_arrow(texts: list[Any]) -> pa.Array:
    if set(map(type, texts)) == {str}:
        # A lone surrogate is the one thing that Arrow refuses.
        with suppress(UnicodeError):
            return pa.array(texts, pa.large_string())
    raw = (text if isinstance(text, bytes) else str(text).encode(errors="replace") for text in texts)
    return pa.array([text.decode(errors="replace") for text in raw], pa.large_string())


class _Finder:
    """Finds a text among many. A dict would take long to build, and hold the interpreter lock throughout.

    Instead each text has a four-byte mark, and only the few with the right mark are compared.
    """

    def __init__(self, texts: pa.Array) -> None:
        self._texts, self._marks = texts, self._marks_of(texts)

    def first_row(self, text: str) -> int | None:
        wanted = pa.array([text.encode(errors="replace").decode()], pa.large_string())
        rows = np.flatnonzero(self._marks == self._marks_of(wanted))
        position = pc.index(self._texts.take(rows), wanted[0]).as_py() if len(rows) else -1
        return None if position < 0 else int(rows[position])

    @staticmethod
    def _marks_of(texts: pa.Array) -> Array:
        """The length and the first, middle and last bytes."""
        _, offsets, data = texts.buffers()
        bounds = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
        starts, lengths = bounds[:-1], np.diff(bounds)
        marks: Array = lengths.astype(np.uint32)
        if lengths.any():
            for place in (starts, starts + lengths // 2, bounds[1:] - 1):
                marks = marks << 8 | np.frombuffer(data, np.uint8).take(place, mode="clip")
        return np.where(lengths, marks, 0)


class Labels(Sequence[str]):
    arrow: pa.Array

    def __init__(self, texts: Iterable[object], names: pa.Array | None = None) -> None:
        self._names = None if names is None else Labels(names)
        if isinstance(texts, Labels):
            texts = texts.arrow
        if isinstance(texts, str | bytes):
            raise InputError("labels must be a sequence with one label for each row, not a single text.")
        if isinstance(texts, pa.ChunkedArray):
            texts = texts.combine_chunks()
        if isinstance(texts, pa.Array):
            self.arrow = texts.cast(pa.large_string()).fill_null("")
        else:
            self.arrow = _as_arrow(list(texts))

    @property
    def names(self) -> Labels:
        """What people are shown: the labels themselves, unless they are ids that have names."""
        return self._names or self

    @property
    def has_names(self) -> bool:
        return self._names is not None

    def __len__(self) -> int:
        return len(self.arrow)

    @overload
    def __getitem__(self, row: int) -> str: ...
    @overload
    def __getitem__(self, row: slice) -> list[str]: ...
    def __getitem__(self, row: int | slice) -> str | list[str]:
        return self.arrow[row].to_pylist() if isinstance(row, slice) else self.arrow[row].as_py()

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), BATCH):
            yield from self[start : start + BATCH]

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and self.find(text) is not None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Labels | list | tuple) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"Labels({self[:5]}{f' and {len(self) - 5:,} more' if len(self) > 5 else ''})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Labels, (self.arrow, self._names and self._names.arrow)

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        start, stop, _ = slice(start, stop).indices(len(self))
        row = pc.index(self.arrow, value, start, stop).as_py()
        if row < 0:
            raise ValueError(f"{value!r} is not a label")
        return row

    def take(self, rows: Iterable[int]) -> list[str]:
        return self.arrow.take(np.fromiter(rows, np.int64)).to_pylist()

    @cached_property
    def folded(self) -> pa.Array:
        return _fold(self.arrow)

    @cached_property
    def _exact(self) -> _Finder:
        return _Finder(self.arrow)

    @cached_property
    def _caseless(self) -> _Finder:
        return _Finder(self.folded)

    def find(self, text: str) -> int | None:
        """The first row with exactly this label."""
        return self._exact.first_row(text)

    def find_folded(self, text: str) -> int | None:
        """The first row with this label, in any case if none has it exactly."""
        row = self.find(text)
        return self._caseless.first_row(fold(text)) if row is None else row

    def find_named(self, text: str) -> int | None:
        """The first row with this label or, failing that, this name."""
        row = self.find_folded(text)
        return self._names.find_folded(text) if row is None and self._names else row

    def names_with(self, text: str, most: int) -> list[str]:
        """The names that hold every word of the text."""
        if not self._names or not text.strip():
            return []
        rows = pa.array(np.arange(len(self)))
        for word in fold(text).split():
            rows = rows.filter(pc.match_substring(self._names.folded.take(rows), word))
        return self._names.take(rows[:most].to_pylist())

    def completions(self, prefix: str, most: int = 12) -> list[str]:
        """Labels that start with the prefix. Row order is kept, because word files list frequent words first."""
        rows = pc.indices_nonzero(pc.starts_with(self.folded, fold(prefix)))[:most].to_pylist()
        exact = self.find_folded(prefix)
        found = self.names.take(([] if exact is None else [exact]) + rows)
        return list(dict.fromkeys(found + self.names_with(prefix, most)))[:most]

    def close_spellings(self, text: str, most: int = 5) -> list[str]:
        """Labels within a typing slip or two of the text, nearest first."""
        from rapidfuzz import distance, process

        if self._names and (named := self.names_with(text, most) or self._names.close_spellings(text, most)):
            return named
        wanted = fold(text)
        slips = 1 if len(wanted) <= 4 else 2 if len(wanted) <= 10 else 3
        lengths = pc.utf8_length(self.folded).to_numpy()
        candidates = np.flatnonzero(np.abs(lengths - len(wanted)) <= slips)
        found = []
        for start in range(0, len(candidates), BATCH):
            rows = candidates[start : start + BATCH]
            spellings = self.folded.take(rows).to_pylist()
            matches = process.extract(wanted, spellings, scorer=distance.OSA.distance, score_cutoff=slips, limit=most)
            found += [(edits, int(rows[position])) for _, edits, position in matches]
        return list(dict.fromkeys(self[row] for _, row in sorted(found)))[:most]

    def containing(self, pattern: str) -> list[int]:
        """The rows whose label matches a regular expression."""
        return pc.indices_nonzero(pc.match_substring_regex(self.arrow, pattern)).to_pylist()

    def repeats(self) -> list[int]:
        """The rows whose label an earlier row already has."""
        numbers = self.arrow.dictionary_encode().indices.to_numpy()
        # Labels are numbered in order of first appearance, so a new one always raises the running maximum.
        return (np.flatnonzero(numbers[1:] <= np.maximum.accumulate(numbers)[:-1]) + 1).tolist()
