"""Reads an event log as sequences of items."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array
from explorer.columns import column_text
from explorer.errors import InputError, counted, quoted
from explorer.formats.events.ids import NOBODY, Ids, encoded, ids_in
from explorer.formats.events.opening import LogFile, open_log
from explorer.formats.events.ordering import in_sequences, times_vary
from explorer.formats.events.roles import AND, LogOptions, is_of_baskets, is_of_visits, require_roles
from explorer.formats.events.times import seconds_in, stamps_of
from explorer.formats.reading import Reading
from explorer.formats.tables.table_file import Piece, flattened
from explorer.item_names import KIND
from explorer.progress import Status
from explorer.sequences import Sequences
from explorer.streams import PathLike
from explorer.threads import map_ahead

# Kinds of event that are things done to an item. Any other kind, such as a query, has ids of its own.
ACTION = re.compile(
    r"(?i)(page|product|item|detail)?[ _-]?(view|pv|click|impression|purchase|buy|bought|order|transaction|checkout|"
    r"(add|remove)?[ _-]?(to|from)?[ _-]?(cart|basket|wishlist)|add|fav\w*|like|dislike|save|share|book|play|skip|"
    r"listen|watch|read|rate|rating|review|return|download|\d+)(s|e?d|ing)?([ _-]?(item|product))?|"
)


@dataclass(frozen=True)
class EventLog:
    ids: pa.Array
    # A row for each item, with its commonest kind and group if the log has those.
    facts: pa.Table
    sequences: Sequences
    # The heading of each role that has one.
    roles: dict[str, str]
    has_times: bool


def read_log(path: PathLike, options: LogOptions, reading: Reading) -> EventLog:
    with open_log(path, options, reading) as file:
        require_roles(file.roles, file.sample.column_names)
        roles = {role: AND.join(headings) for role, headings in file.roles.items()}
        if options.gap is not None and "time" not in roles:
            raise InputError("it has no times, so it cannot be cut at a gap. Name their column with --time.")
        pieces = list(map_ahead(partial(_read_piece, file), file.pieces))
        reading.progress(Status("Putting the events in order"))

        def merged(role: str) -> Any:
            parts = [piece.pop(role) for piece in pieces]
            if role == "time":
                return seconds_in(parts, roles[role], options.dates, has_gap=options.gap is not None)
            return ids_in(parts, reading, is_raw=file.is_raw, blanks=("",) if role == "item" else NOBODY)

        columns = dict(zip(roles, map_ahead(merged, list(roles)), strict=True))
        pa.default_memory_pool().release_unused()
        return _log_of(columns, roles, options, reading)


def _read_piece(file: LogFile, piece: Piece) -> dict[str, Any]:
    table, result = flattened(piece()), {}
    for role, headings in file.roles.items():
        names = [file.piece_names[file.sample.column_names.index(heading)] for heading in headings]
        first, *rest = (
            table[name].combine_chunks() if name in table.column_names else pa.nulls(len(table)) for name in names
        )
        if rest:
            first = pc.binary_join_element_wise(*map(column_text, (first, *rest, pa.repeat(" ", len(table)))))
        result[role] = stamps_of(first) if role == "time" else encoded(first)
    return result


def _log_of(columns: dict[str, Any], roles: dict[str, str], options: LogOptions, reading: Reading) -> EventLog:
    key = "session" if "session" in roles else "user"
    sessions, items, times = columns[key].numbers, columns["item"], columns.get("time", np.empty(0))
    for role, is_blank in (("item", items.numbers < 0), (key, sessions < 0), ("time", np.isnan(times))):
        if blanks := int(is_blank.sum()):
            if blanks == len(sessions):
                raise InputError(f"the column {quoted(roles[role])} is empty. Name another with --{role}.")
            reading.notes.append(f"Left out {counted(blanks, 'event')} with nothing under {quoted(roles[role])}.")
            sessions[is_blank] = -1
    if "kind" in columns:
        items = _apart_by_kind(items, columns["kind"])
    if options.order:
        is_ordered = options.order == "sequences"
    elif is_of_baskets(roles[key]):
        is_ordered = False
    else:
        is_ordered = is_of_visits(roles[key]) or (len(times) > 0 and times_vary(sessions, times))
    kept, starts, firsts = in_sequences(sessions, items.numbers, times, options.gap_seconds, not is_ordered)
    if np.diff(starts).max(initial=0) < 2:
        cut = f", or a gap longer than {options.gap}" if options.gap is not None else ""
        raise InputError(
            "every sequence has only one item, so none is ever seen with another. "
            f"They come from the column {quoted(roles[key])}; choose one that events share with --session{cut}."
        )
    owners = columns.get("user", columns[key])
    owned = owners.numbers[firsts]
    sequences = Sequences(kept, starts, owners.texts.take(pa.array(owned, mask=owned < 0)).fill_null(""), is_ordered)
    if len(times):
        sequences = sequences.take(np.argsort(times[firsts], kind="stable"))
    headings = {"kind": KIND, "group": roles.get("group")}
    facts = {heading: _commonest(items, columns[role]) for role, heading in headings.items() if role in columns}
    return EventLog(items.texts, pa.table(facts), sequences, roles, len(times) > 0)


def _apart_by_kind(items: Ids, kinds: Ids) -> Ids:
    """Query 12 is not advert 12, but an item that is viewed is the one that is bought."""
    own = [0 if ACTION.fullmatch(kind) else number + 1 for number, kind in enumerate(kinds.texts.to_pylist())]
    if not any(own):
        return items
    pairs = np.array([*own, 0])[kinds.numbers] * len(items.texts) + items.numbers
    found = pa.array(pairs, mask=items.numbers < 0).dictionary_encode()
    return Ids(found.indices.fill_null(-1).to_numpy(), items.texts.take(found.dictionary.to_numpy() % len(items.texts)))


def _commonest(items: Ids, values: Ids) -> pa.Array:
    """For each item. Of two that are as common, the one that the log has first."""
    width = max(len(values.texts), 1)
    pairs = items.numbers.astype(np.int64) * width + values.numbers
    tally = pc.value_counts(pairs[(items.numbers >= 0) & (values.numbers >= 0)])
    pairs, counts = (part.to_numpy() for part in tally.flatten())
    owners, found = np.divmod(pairs[np.argsort(-counts, kind="stable")], width)
    chosen: Array = np.full(len(items.texts), -1)
    firsts = np.unique(owners, return_index=True)[1]
    chosen[owners[firsts]] = found[firsts]
    return values.texts.take(pa.array(chosen, mask=chosen < 0))
