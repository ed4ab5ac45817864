"""Vectors for items with no history, from the known items that are most like them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.spatial import KDTree

from explorer.analysis.keywords import KeywordIndex
from explorer.arrays import Array, Floats, frozen
from explorer.columns import category_numbers, column_text
from explorer.errors import InputError, counted, quoted
from explorer.formats.events.catalogue import catalogue_of, read_catalogue
from explorer.formats.events.roles import heading_for, listed
from explorer.formats.reading import Reading
from explorer.formats.tables import cells
from explorer.formats.tables.table_file import stacked
from explorer.item_names import KIND, NAME, name_column
from explorer.items.attributes import BASIS, place_in
from explorer.progress import Progress, Status, silent
from explorer.search.neighbours import highest
from explorer.space import Space
from explorer.streams import PathLike
from explorer.study import ESTIMATED, Layout

NEAREST = 3


def cold_start(
    space: Space,
    items: PathLike | Mapping[str, Any] | pa.Table,
    by: str | Iterable[str],
    *,
    progress: Progress = silent,
) -> Space:
    """The space with a row for each of the items that it lacks, marked as estimated.

    Columns of categories among `by` must be equal. Numbers, places or names then pick the nearest three; with
    none of those, the whole group counts.
    """
    progress(Status("Estimating the new items"))
    reading, known = Reading(), space.labels.arrow
    if isinstance(items, str | Path):
        catalogue = read_catalogue(items, known, reading, may_be_new=True)
    else:
        catalogue = catalogue_of(pa.table(items), known, reading, "The table", may_be_new=True)
    is_new = pc.invert(pc.is_in(catalogue.ids, known))
    if not pc.any(is_new).as_py():
        raise InputError("Every one of those items has a vector already. Give items with new ids.")
    ids, facts = catalogue.ids.filter(is_new), catalogue.attributes.filter(is_new)
    facts = _headed_like(facts, space.metadata)
    headings = _headings([by] if isinstance(by, str) else list(by), space.metadata, facts)

    # An estimate is never built on another.
    is_learnt = ~np.isnan(space.norms) & ~space.is_estimated
    sources = _sources(space.metadata, facts, headings, is_learnt)
    kept = [at for at, rows in enumerate(sources) if len(rows)]
    if not kept:
        raise InputError(
            f"No known item is like {quoted(ids[0].as_py())} in {listed(headings)}. Check its values there."
        )
    notes = [*space.source_notes, *reading.notes]
    if lost := [at for at, rows in enumerate(sources) if not len(rows)]:
        notes.append(
            f"Left out {counted(len(lost), 'new item')} like no known one (first: {quoted(ids[lost[0]].as_py())})."
        )
    sources = [sources[at] for at in kept]

    def extended(values: Array, middle: Any) -> Floats:
        # A whole group is shared by its new items, and worked out once.
        distinct = {id(rows): rows for rows in sources}
        means = {key: middle(values[rows], axis=0) for key, rows in distinct.items()}
        return frozen(np.vstack([values, [means[id(rows)] for rows in sources]], dtype=np.float32))

    basis = [
        ", ".join(space.labels.take(rows)) if len(rows) <= NEAREST else counted(len(rows), "item") for rows in sources
    ]
    facts = _with(
        _with(facts.take(kept), ESTIMATED, pa.repeat(True, len(kept))), BASIS, pa.array(basis, pa.large_string())
    )
    if KIND in space.metadata.column_names and KIND not in facts.column_names:
        facts = _with(facts, KIND, space.metadata[KIND].take([rows[0] for rows in sources]))
    metadata = stacked([_with(space.metadata, ESTIMATED, pa.array(space.is_estimated)), facts]).combine_chunks()
    layouts = {
        name: Layout(extended(each.points, np.median), each.settings) for name, each in space.study.layouts.items()
    }
    study = replace(space.study, layouts=layouts, model=None).after(ESTIMATED, items=len(kept), by=headings)
    labels = pa.concat_arrays([known, ids.take(kept)])
    return Space(extended(space.working, np.mean), labels, metadata, notes=notes, study=study)


def _with(table: pa.Table, heading: str, column: pa.Array) -> pa.Table:
    return pa.table({**dict(zip(table.column_names, table.columns, strict=True)), heading: column})


def _headed_like(facts: pa.Table, known: pa.Table) -> pa.Table:
    """The new items' columns, under the known ones' headings and as numbers where those are."""
    columns = {}
    for heading, column in zip(facts.column_names, facts.columns, strict=True):
        ours = (
            name_column(known.column_names) if heading == NAME else heading_for(heading, known.column_names)
        ) or heading
        if ours in known.column_names and cells.is_number(known[ours].type) and not cells.is_number(column.type):
            column = cells.typed(column_text(column))
            texts = column_text(column)
            for wrong in texts.filter(pc.invert(pc.match_substring_regex(texts, f"^$|{cells.NUMBER_CELL}")))[:1]:
                raise InputError(f"{quoted(wrong.as_py())} under {quoted(heading)} is not a number.")
            column = column if cells.is_number(column.type) else pa.array(_numbers(column), from_pandas=True)
        columns[ours] = column
    return pa.table(columns)


def _headings(wanted: list[str], known: pa.Table, new: pa.Table) -> list[str]:
    shared = [each for each in known.column_names if each in new.column_names]
    found = [heading_for(str(each).strip(), shared) for each in wanted]
    if not found or None in found:
        cause = (
            f"They do not both have a column {quoted(str(wanted[found.index(None)]))}"
            if found
            else "No column was named"
        )
        raise InputError(f"New items are compared with known ones by a column. {cause}. They share: {listed(shared)}.")
    return list(dict.fromkeys(filter(None, found)))


def _numbers(column: pa.ChunkedArray) -> Array:
    texts = pc.replace_substring(pc.ascii_trim_whitespace(column_text(column)), ",", ".")
    usable = pc.if_else(pc.match_substring_regex(texts, r"^[-+]?[\d.]*\d(e[-+]?\d+)?$"), texts, None)
    return usable.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _sources(known: pa.Table, new: pa.Table, headings: list[str], is_learnt: Array) -> list[Array]:
    """For each new item, the known rows that its vector is the mean of."""
    both = stacked([known.select(headings), new.select(headings)])
    place = place_in(headings)
    # A category's id is a number, but not an amount.
    amounts = [
        each
        for each in headings
        if (each in place or cells.is_number(both[each].type))
        and not re.search(r"(?i)(^|[ _])id$|group|category|city", each)
    ]
    wording = name_column(headings)
    if wording and amounts:
        raise InputError(f"Compare new items by {quoted(wording)} or by numbers, but not by both.")
    classes = np.zeros(len(both), np.int64)
    for heading in (each for each in headings if each not in amounts and each != wording):
        codes = category_numbers(pc.utf8_lower(pc.utf8_trim_whitespace(column_text(both[heading]))))
        classes = np.where(
            (codes < 0) | (classes < 0), -1, np.unique(classes * len(both) + codes, return_inverse=True)[1]
        )
    points = _points({each: _numbers(both[each]) for each in amounts}, place, len(known)) if amounts else None
    if points is not None:
        classes[~np.isfinite(points).all(axis=1)] = -1
    classes[: len(known)][~is_learnt] = -1

    sources = [np.empty(0, np.int64)] * len(new)
    order = np.argsort(classes, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(classes[order])) + 1):
        rows, askers = members[members < len(known)], members[members >= len(known)]
        if classes[members[0]] < 0 or not len(rows) or not len(askers):
            continue
        if points is not None:
            found = list(rows[KDTree(points[rows]).query(points[askers], range(1, min(NEAREST, len(rows)) + 1))[1]])
        elif wording:
            index, texts = KeywordIndex(column_text(both[wording].take(rows))), column_text(both[wording].take(askers))
            found = [rows[highest(index.scores(text), NEAREST)[0]] for text in texts.to_pylist()]
        else:
            found = [rows] * len(askers)
        for asker, nearest in zip(askers - len(known), found, strict=True):
            sources[asker] = nearest
    return sources


def _points(amounts: dict[str, Array], place: list[str], known: int) -> Array:
    """Each attribute in units of its spread. A place is a point on a sphere, whose chords rank as great circles do."""
    parts = [values[:, np.newaxis] for heading, values in amounts.items() if heading not in place]
    if place:
        north, east = (np.radians(amounts[heading]) for heading in place)
        if (np.abs(north) > np.pi / 2).any():
            raise InputError(f"The column {quoted(place[0])} has a value beyond 90 degrees. Is it the longitude?")
        parts.append(np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]))
    spreads = [np.ma.masked_invalid(part[:known]).var(axis=0).filled(0).sum() ** 0.5 for part in parts]
    return np.hstack([part / (spread or 1) for part, spread in zip(parts, spreads, strict=True)])
