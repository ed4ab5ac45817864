"""Times as people write them. A piece of a column is split at once; its few distinct dates are read at the end."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy from dateutil import parser

from explorer.arrays import Array
from explorer.errors import InputError, quoted
from explorer.formats.tables.cells import MISSING, is_number
from explorer.texts import as_text

DAY = 86400
EPOCH = date(1970, 1, 1)
CLOCK = (
    r"(?i)^(?P<before>|.*?\D)(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:[.,]\d+)?))?"
    r"[\s\x{a0}\x{202f}]*(?:(?P<half>[ap])\.?m\.?)?(?P<after>.*)$"
)
ZONE = re.compile(r"(?i)\s*(?:(?:gmt|utc)? ?([-+])(\d\d?):?(\d\d)?|([a-z]{1,4}))(?![\w/.])(?: ?\(.*\))?")
# Hours ahead of UTC. Abbreviations with several meanings are taken as North American.
ZONES = {"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "aest": 10}
ZONES |= {"aedt": 11, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
THREE_NUMBERS = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d\d|\d{4})")
# Above each of these, numbers count from 1970 in so many parts of a second.
EPOCH_UNITS = ((1e17, 1e9), (1e14, 1e6), (1e11, 1e3))
# A spreadsheet's day numbers from 1990 to 2100.
SERIAL_DAYS = (32874, 73051)
SPELLING = "Write times as 2024-05-31 14:30:00, or name another column with --time."


class Stamps(NamedTuple):
    """NaN where a cell is blank. Where dates were spelt out, `seconds` count from the start of each one's date."""

    seconds: Array
    are_numbers: bool = False
    date_numbers: Array | None = None
    # Each distinct date, with its zone after a line break, and the first cell that has it.
    dates: Sequence[str] = ()
    examples: Sequence[str] = ()


def stamps_of(column: pa.Array) -> Stamps:
    kind = column.type
    if is_number(kind):
        return Stamps(_floats(column), are_numbers=True)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        moments = column.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False)
        return Stamps(_floats(moments.cast(pa.int64())) / 1e6)
    texts = pc.ascii_trim_whitespace(column.cast(pa.large_string()))
    texts = pc.if_else(pc.is_in(texts, pa.array([*MISSING, "NaT", "NaN", "nan"])), None, texts)
    first = texts.drop_null()[:1]
    for exact in (pa.int64(), pa.timestamp("ns"), pa.timestamp("ns", "UTC")):
        # A cast that fails is slow, so the first cell is tried alone.
        with suppress(pa.ArrowInvalid):
            first.cast(exact)
            return stamps_of(texts.cast(exact))
    texts = as_text(texts)
    if pc.all(pc.match_substring_regex(texts, r"^\d{1,3}(?:[,. ]\d{3}){2,}$|^\d+$")).as_py():
        return Stamps(_floats(pc.replace_substring_regex(texts, r"\D", "")), are_numbers=True)
    if pc.all(pc.match_substring_regex(texts, r"^-?\d+(?:[.,]\d*)?(?:[eE]\+?\d+)?$")).as_py():
        for rounded in texts.filter(pc.match_substring_regex(texts, r"^\d[.,]\d{1,5}E\+\d+$"))[:1].to_pylist():
            raise InputError(f"a spreadsheet has rounded its times, as in {quoted(rounded)}. Export the log again.")
        return Stamps(_floats(pc.replace_substring(texts, ",", ".")), are_numbers=True)
    return _split(texts)


def _floats(numbers: pa.Array) -> Array:
    return numbers.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def _split(texts: pa.Array) -> Stamps:
    cells = texts.fill_null("").dictionary_encode()
    before, hour, minute, second, half, after = pc.extract_regex(cells.dictionary, CLOCK).flatten()
    hours, minutes, seconds = (
        np.nan_to_num(_floats(pc.if_else(pc.equal(part, ""), None, pc.replace_substring(part, ",", "."))))
        for part in (hour, minute, second)
    )
    half = pc.ascii_lower(half.fill_null("")).to_numpy(zero_copy_only=False)
    clock = np.where(half == "", hours, hours % 12 + 12 * (half == "p")) * 3600 + minutes * 60 + seconds
    clock[pc.equal(cells.dictionary, "").to_numpy(zero_copy_only=False)] = np.nan
    spelt = pc.binary_join_element_wise(before, after, pa.scalar("\n", before.type))
    dates = pc.coalesce(spelt, cells.dictionary).dictionary_encode()
    numbers, rows = dates.indices.to_numpy(), cells.indices.to_numpy()
    examples = cells.dictionary.take(np.unique(numbers, return_index=True)[1]).to_pylist()
    return Stamps(clock[rows], False, numbers[rows], dates.dictionary.to_pylist(), examples)


def seconds_in(pieces: list[Stamps], heading: str, order: str | None, *, has_gap: bool) -> Array:
    """`order` is "day-first", "month-first" or None. Without a gap, only which time is earlier matters."""
    examples: dict[str, tuple[str, Stamps, int, int]] = {}
    start = 0
    for piece in pieces:
        for number, text in enumerate(piece.dates):
            examples.setdefault(text, (piece.examples[number], piece, number, start))
        start += len(piece.seconds)

    def where(text: str) -> str:
        example, piece, number, first_row = examples[text]
        row = first_row + int(np.argmax(piece.date_numbers == number)) + 1
        return f"row {row:,} has {quoted(example)} in the column {quoted(heading)}"

    readings: dict[str, tuple[float | None, float | None]] = {}
    for text in examples:
        readings[text] = _readings(text)
        if readings[text] == (None, None):
            raise InputError(f"{where(text)}, which is not a time. {SPELLING}")
    unfit = [next((text for text in readings if readings[text][way] is None), None) for way in range(2)]
    way = int(order == "month-first" if order else unfit[0] is not None)
    if (wrong := unfit[way]) is not None:
        cause = f"is not {order}" if order else f"puts the day first, but {where(str(unfit[0]))}, which does not"
        raise InputError(f"{where(wrong)}, which {cause}. {SPELLING}")
    if order is None and unfit == [None, None] and readings:
        both = np.array(list(readings.values()), float)
        in_turn = np.diff(both[np.argsort(both[:, 0])], axis=0)
        if (in_turn[:, 0] != in_turn[:, 1]).any() if has_gap else (in_turn[:, 1] < 0).any():
            doubtful = next(text for text, (one, other) in readings.items() if one != other)
            raise InputError(
                f"{where(doubtful)}, which may put the day or the month first. "
                "Say which with --dates day-first or month-first, or dates= in Python."
            )
    kinds = {piece.are_numbers for piece in pieces if not np.isnan(piece.seconds).all()}
    if len(kinds) != 1:
        raise InputError(
            f"the column {quoted(heading)} {'mixes numbers with dates' if kinds else 'is empty'}. {SPELLING}"
        )
    seconds = np.concatenate(
        [
            piece.seconds + np.array([readings[text][way] for text in piece.dates])[piece.date_numbers]
            if piece.dates
            else piece.seconds
            for piece in pieces
        ]
    )
    return _counted_seconds(seconds) if kinds == {True} and has_gap else seconds


def _readings(text: str) -> tuple[float | None, float | None]:
    """The start of a date in seconds, with the day first and with the month first."""
    spelt, _, after = text.partition("\n")
    ahead = 0.0
    if (zone := ZONE.match(after)) and (zone[1] or zone[4].lower() in ZONES):
        ahead = ZONES[zone[4].lower()] if zone[4] else int(zone[1] + "1") * (int(zone[2]) + int(zone[3] or 0) / 60)
        after = after[zone.end() :]
    spelt = f"{re.sub(r'(?<=\d)[T:_]$| at $', '', spelt)} {after}".strip(" ,[]")
    if not spelt:
        days: list[date | None] = [EPOCH, EPOCH]
    elif numbers := THREE_NUMBERS.fullmatch(spelt):
        one, other, year = int(numbers[1]), int(numbers[3]), int(numbers[4])
        year += 0 if year > 99 else 1900 if year >= 69 else 2000
        days = [_date(year, other, one), _date(year, one, other)]
        # Nobody who writes dots puts the month first.
        days = days[:1] * 2 if numbers[2] == "." else days
    else:
        days = [_spelt_date(spelt)] * 2
    first, second = (None if day is None else (day - EPOCH).days * DAY - ahead * 3600 for day in days)
    return first, second


def _date(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(year, month, day)
    return None


def _spelt_date(text: str) -> date | None:
    """dateutil fills in whatever is missing, so a whole date is one that two sets of defaults leave the same."""
    with suppress(ValueError, OverflowError, ArithmeticError):
        one, other = (parser.parse(text[:80], default=datetime(n, n, n), ignoretz=True) for n in (1, 2))
        return one.date() if one == other and one.time() == datetime.min.time() else None
    return None


def _counted_seconds(numbers: Array) -> Array:
    """The size of the numbers tells their unit. Small ones are seconds."""
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    for clock in (1, 10**4, 10**6):
        if 1990_01_01 * clock <= low and high < 2100_00_00 * clock:
            days, rest = np.divmod(np.nan_to_num(numbers, nan=low).astype(np.int64) * (10**6 // clock), 10**6)
            distinct, places = np.unique(days, return_inverse=True)
            dates = [_date(day // 10**4, day // 100 % 100, day % 100) for day in distinct.tolist()]
            if all(dates):
                starts = np.array(dates, "datetime64[s]").astype(float)[places]
                return starts + rest // 10**4 * 3600 + rest // 100 % 100 * 60 + rest % 100 + 0 * numbers
    if SERIAL_DAYS[0] <= low and high < SERIAL_DAYS[1]:
        return (numbers * DAY).round(3)
    return numbers / next((parts for least, parts in EPOCH_UNITS if high > least), 1)
