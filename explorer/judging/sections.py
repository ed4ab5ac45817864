"""A finding as figures, plots and tables. The window, the terminal and the report all show the same section."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from explorer.arrays import Array
from explorer.errors import shortened

# What a click does: select rows, look at one, ask an analogy or a query, or show the section with a detail.
ROWS, ROW, ANALOGY, QUERY, DETAIL = "rows", "row", "analogy", "query", "detail"
MOST_LISTED = 300
NOTHING = "–"


class Link(NamedTuple):
    action: str
    value: Any


class Figure(NamedTuple):
    value: str
    title: str
    meaning: str
    link: Link | None = None


class Column(NamedTuple):
    title: str
    # For numbers: how they are written and, if they have bars, the values at the ends of those.
    format: str = ""
    span: tuple[float, float] | None = None

    def text(self, value: Any) -> str:
        if isinstance(value, str):
            return value and shortened(value, 200)
        return NOTHING if value is None or np.isnan(value) else format(value, self.format).replace("-", "−")

    def bar(self, value: Any) -> tuple[float, float] | None:
        """Where a bar from zero starts and ends, as shares of its room."""
        if self.span is None or value is None or np.isnan(value):
            return None
        low, high = self.span
        start, end = np.clip((np.sort([0, value]) - low) / ((high - low) or 1), 0, 1).tolist()
        return start, end


class Line(NamedTuple):
    cells: Sequence[Any]
    link: Link | None = None
    # The positions of the cells that stand out.
    marked: Sequence[int] = ()


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    lines: Sequence[Line]
    is_wide: bool = False
    # Whether its marks say something that the cells do not.
    shows_differences: bool = False


@dataclass(frozen=True, eq=False)
class Plot:
    """Dots or, with one more x than y, a histogram."""

    title: str
    across: str
    up: str
    x: Array
    y: Array
    names: Sequence[str] = ()
    links: Sequence[Link] = ()
    # For dots: a share from 0 to 1, shown as a colour.
    shades: Array | None = None

    @property
    def is_histogram(self) -> bool:
        return len(self.x) > len(self.y)


@dataclass(frozen=True)
class Section:
    title: str
    caption: str
    figures: Sequence[Figure] = ()
    blocks: Sequence[Table | Plot] = ()
    notes: Sequence[str] = ()
    # For a page that cannot be clicked.
    footnotes: Sequence[str] = ()


class Judgement(Protocol):
    def section(self, detail: Any = None) -> Section: ...

    def as_json(self) -> Any: ...


def histogram(title: str, across: str, values: Array, bins: int | Array = 40) -> Plot:
    counts, edges = np.histogram(values, bins)
    return Plot(title, across, "Rows", edges, counts)


def some_of(title: str, count: int) -> str:
    return f"{title} ({count:,})" if count <= MOST_LISTED else f"{title} ({MOST_LISTED} of {count:,})"


def listed(words: Sequence[str], most: int = 12) -> str:
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(shortened(word, 30) for word in words[:most]) + more


def finite(value: float) -> float | None:
    """JSON has no NaN."""
    return float(value) if np.isfinite(value) else None
