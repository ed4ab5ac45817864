"""Something that every row has, sorted into the classes that a legend shows."""

import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array, evenly_spaced
from explorer.columns import column_text
from explorer.drawing.inks import FIRST_CATEGORY, FIRST_OF_SCALE, HUES, SCALE_STEPS, SHADES, SIZES, UNKNOWN
from explorer.errors import InputError, quoted, shortened

MOST_CATEGORIES = 1000
# A column of whole numbers with no more values than this holds categories.
MOST_NUMBERED_CATEGORIES = 12
NO_VALUE, OTHERS = "(no value)", "(all others)"


@dataclass(frozen=True, eq=False)
class Attribute:
    title: str
    # Each row's class. 0 is for no value; on a scale the others are its steps.
    codes: Array
    # Each class's place in the palette.
    inks: Array
    # Each class's name, for categories.
    names: tuple[str, ...] = ()
    # For numbers: each row's value or NaN. A scale also has the values between its steps.
    values: Array | None = None
    edges: Array | None = None
    # The values are seconds since 1970.
    is_time: bool = False
    # Each row's place in the palette, where that is finer than its class.
    row_inks: Array | None = None

    def counts(self, rows: Array | None = None) -> Array:
        return np.bincount(self.codes if rows is None else self.codes[rows], minlength=len(self.inks))

    def colours(self) -> Array:
        return self.inks[self.codes] if self.row_inks is None else self.row_inks

    def sizes(self) -> Array:
        """Numbers give sizes by their value, and categories by how common they are."""
        if self.names and self.values is None:
            shares = (counts := np.log1p(self.counts())) / (counts[1:].max(initial=0) or 1)
        else:
            shares = (np.arange(len(self.inks)) - 1) / max(len(self.inks) - 2, 1)
        sizes = 1 + np.rint(shares.clip(0, 1) * (len(SIZES) - 2)).astype(np.uint16)
        sizes[0] = 1
        return sizes[self.codes]

    def size_text(self) -> str:
        return f"Size: {self.title}" if self.values is not None else f"Size: how common the {self.title} is"

    def row_text(self, row: int) -> str:
        if self.names or not self.codes[row] or self.values is None:
            return shortened(self.names[self.codes[row]]) if self.names else NO_VALUE
        return self.value_text(self.values[row])

    def exact_text(self, value: float) -> str:
        return self.value_text(value) if self.is_time else f"{value:.10g}"

    def parsed(self, text: str, *, is_upper: bool) -> float | None:
        """One end of a range. A date alone stands for the whole of its day."""
        if not (text := text.strip().replace("−", "-")):
            return None
        with suppress(ValueError):
            if self.is_time:
                moment = datetime.fromisoformat(text)
                return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() + 86399 * (is_upper and len(text) <= 10)
            if math.isfinite(value := float(text)):
                return value
        example = "a date such as 2024-05-31" if self.is_time else "a number such as 1250.5"
        raise InputError(f"{quoted(text)} is not {example}.")

    def value_text(self, value: float) -> str:
        if self.is_time and -6e10 < value < 2e11:
            is_brief = self.edges is not None and self.edges[-1] - self.edges[0] < 5 * 86400
            return f"{datetime.fromtimestamp(value, UTC):{'%Y-%m-%d %H:%M' if is_brief else '%Y-%m-%d'}}"
        if 1000 <= abs(value) < 1e12:
            return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.0f}"
        return f"{value:.3g}"


def category_ink(hue: Array | int, shade: Array | int) -> Array:
    return np.asarray(FIRST_CATEGORY + hue % HUES * SHADES + shade % SHADES, np.uint8)


def categories(title: str, codes: Array, names: list[str], values: Array | None = None) -> Attribute:
    """Code -1 is for no value."""
    numbers = np.arange(len(names))
    inks = np.append(np.uint8(UNKNOWN), category_ink(numbers, numbers // HUES))
    return Attribute(title, (codes + 1).astype(np.uint16), inks, (NO_VALUE, *names), values)


def scale(title: str, values: Array, ends: tuple[float, float] | None = None, *, is_time: bool = False) -> Attribute:
    """By default it spans all but the extreme values, so that one outlier does not take the whole range."""
    known = np.isfinite(values)
    sample = evenly_spaced(values if known.all() else values[known], 100_000).astype(np.float64).clip(-1e300, 1e300)
    low, middle, high = np.percentile(sample, (1, 50, 99), method="nearest") if len(sample) else (0, 0, 0)
    low, high = ends or ((low, high) if low < high or not len(sample) else (sample.min(), sample.max()))
    # Counts and prices are mostly small, and would all get the first colour.
    is_skewed = not ends and low >= 0 and middle > low and high - low > 20 * (middle - low)
    steps = np.linspace(0, 1, SCALE_STEPS + 1)
    with np.errstate(all="ignore"):
        shares = (values - values.dtype.type(low)) / values.dtype.type(high - low) if high > low else known * 0.5
        if is_skewed:
            bend = min(4 * (high - low) / (middle - low), 1e30)
            shares, steps = np.log1p(shares.clip(0) * bend) / math.log1p(bend), np.expm1(steps * np.log1p(bend)) / bend
        codes = np.where(known, 1 + (shares * SCALE_STEPS).clip(0, SCALE_STEPS - 1), 0).astype(np.uint16)
    inks = np.append(UNKNOWN, FIRST_OF_SCALE + np.arange(SCALE_STEPS)).astype(np.uint8)
    return Attribute(title, codes, inks, values=values, edges=low + steps * (high - low), is_time=is_time)


def column_attribute(title: str, column: pa.ChunkedArray) -> Attribute:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    kind = column.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        seconds = column.cast(pa.timestamp("s", getattr(kind, "tz", None)), safe=False).cast(pa.int64())
        return scale(title, _numbers(seconds), is_time=True)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        values = _numbers(column)
        if pa.types.is_integer(kind) and pc.count_distinct(column).as_py() <= MOST_NUMBERED_CATEGORIES:
            distinct = column.unique().drop_null().sort()
            codes = pc.index_in(column, distinct).fill_null(-1).to_numpy()
            return categories(title, codes, column_text(distinct).to_pylist(), values)
        return scale(title, values)
    return _commonest_first(title, column_text(column))


def _numbers(column: pa.ChunkedArray) -> Array:
    return column.cast(pa.float64(), safe=False).fill_null(math.nan).to_numpy()


def _commonest_first(title: str, texts: pa.Array) -> Attribute:
    encoded = texts.dictionary_encode()
    numbers = encoded.indices.to_numpy()
    counts = np.bincount(numbers) * pc.not_equal(encoded.dictionary, "").to_numpy(zero_copy_only=False)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    places = np.full(len(counts), -1, np.int32)
    places[order] = np.minimum(np.arange(len(order)), MOST_CATEGORIES)
    names = encoded.dictionary.take(order[:MOST_CATEGORIES]).to_pylist() + [OTHERS] * (len(order) > MOST_CATEGORIES)
    attribute = categories(title, places[numbers], names)
    attribute.inks[MOST_CATEGORIES + 1 :] = UNKNOWN
    return attribute
