"""A table of items: their ids, names and attributes."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.columns import column_text, distinct_names
from explorer.errors import InputError, counted, quoted, visible
from explorer.formats.documents import read_table
from explorer.formats.events.ids import tidied
from explorer.formats.events.roles import headed_as, listed
from explorer.formats.join import positions_in
from explorer.formats.reading import Reading
from explorer.formats.tables import cells
from explorer.formats.tables.amounts import as_amounts
from explorer.formats.tables.label_column import split_at
from explorer.formats.tables.names import ID_NAME, INDEX_NAME
from explorer.formats.tables.rows import with_header_as_row
from explorer.item_names import NAME, name_column
from explorer.streams import PathLike, naming

# What a spreadsheet or a data frame does to an id that it takes for a number.
AS_NUMBER = r"^0*(\d+?)(?:\.0)?$"


@dataclass(frozen=True)
class Catalogue:
    # Distinct, and spelt as the log spells them.
    ids: pa.Array
    attributes: pa.Table

    def describing(self, ids: pa.Array) -> pa.Table:
        return self.attributes.take(pc.index_in(ids, self.ids)) if self.attributes.num_columns else self.attributes


def read_catalogue(path: PathLike, known: pa.Array, reading: Reading, *, may_be_new: bool = False) -> Catalogue:
    """Its ids are the column with the most `known` ones. With `may_be_new` it need not have any."""
    place = Path(path).expanduser()
    found = read_table(place, reading)
    with naming(place):
        if found is None:
            raise InputError("it is not a table. Save the catalogue as CSV, TSV, JSONL or Parquet.")
        table, is_raw = found
        if is_raw and not headed_as("item", table.column_names):
            is_item = pc.is_in(pa.array(table.column_names, known.type), known)
            table = with_header_as_row(table) if pc.any(is_item).as_py() else table
        return catalogue_of(table, known, reading, visible(place.name), is_raw=is_raw, may_be_new=may_be_new)


def catalogue_of(
    table: pa.Table, known: pa.Array, reading: Reading, title: str, *, is_raw: bool = False, may_be_new: bool = False
) -> Catalogue:
    headings, known = table.column_names, known.unique()
    headed = [each for each in headings if each == "label"] + headed_as("item", headings)
    headed += [each for each in headings if each.lower() == "id"]
    simple = [each for each in headings if not pa.types.is_nested(table[each].type) and not INDEX_NAME.fullmatch(each)]
    matches = {
        each: _respelt(pc.utf8_trim_whitespace(column_text(table[each])), known)
        for each in dict.fromkeys(headed + simple)
    }
    counts = {each: pc.sum(pc.is_in(known, ids), min_count=0).as_py() for each, ids in matches.items()}
    # A price or a count may equal an id by chance, so a heading that says "id" comes first.
    key = max([each for each in headed if counts[each] or may_be_new] or counts, key=counts.__getitem__, default="")
    if may_be_new and key not in headed:
        key = next((each for each in simple if ID_NAME.fullmatch(each)), key)
    spelt = tidied(column_text(table[key]), is_raw=is_raw) if key else pa.array([], known.type)
    ids = _respelt(spelt, known)
    if not key or not (may_be_new or pc.any(pc.is_in(ids, known)).as_py()):
        raise InputError(
            f"none of its columns ({listed(headings)}) holds the log's ids, such as {quoted(known[0].as_py())}."
        )
    for row in pc.indices_nonzero(pc.not_equal(ids, spelt))[:1].to_pylist():
        reading.notes.append(
            f"{title} writes ids otherwise: its {quoted(spelt[row].as_py())} was taken for {quoted(ids[row].as_py())}."
        )
    firsts = np.sort(np.unique(ids.dictionary_encode().indices.to_numpy(), return_index=True)[1])
    firsts = firsts[pc.not_equal(ids.take(firsts), "").to_numpy(zero_copy_only=False)]
    if repeats := pc.sum(pc.not_equal(ids, ""), min_count=0).as_py() - len(firsts):
        reading.notes.append(f"{title} repeats an id {counted(repeats, 'time')}; the first was used.")
    table = table.take(firsts)
    attributes = split_at(table, headings.index(key), is_raw=is_raw)[1]
    if is_raw:
        attributes = pa.table(list(map(_plain, attributes.columns)), names=attributes.column_names)
    return Catalogue(ids.take(firsts), _with_names_first(attributes))


def _plain(column: pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    if not cells.is_text(column.type):
        return column
    texts = pc.utf8_trim_whitespace(pc.replace_substring(column_text(column), "\xa0", " "))
    # The first cells settle most columns.
    amounts = None if as_amounts(texts[:100]) is None else as_amounts(texts)
    return texts if amounts is None else amounts


def _respelt(ids: pa.Array, known: pa.Array) -> pa.Array:
    """`007` is not `7`. But where only one side has any leading zeros, the other has lost them."""
    positions = positions_in(known, ids)
    sides = [pc.replace_substring_regex(texts, AS_NUMBER, r"\1") for texts in (ids, known)]
    if sides[0].equals(ids) != sides[1].equals(known) and len(sides[1].unique()) == len(known):
        is_clear = len(sides[0].unique()) == len(ids.unique())
        positions = pc.coalesce(positions, pc.index_in(sides[0], sides[1])) if is_clear else positions
    return pc.coalesce(known.take(positions), ids)


def _with_names_first(table: pa.Table) -> pa.Table:
    """The names are the column that is headed as such, or else the first of mostly distinct words."""
    heading = name_column(table.column_names) or next(
        (each for each in table.column_names if _are_names(table[each])), None
    )
    if heading is None:
        return table
    others = table.drop_columns(heading)
    names = distinct_names([NAME, *others.column_names])
    return pa.table([column_text(table[heading]), *others.columns], names=names)


def _are_names(column: pa.ChunkedArray) -> bool:
    if not cells.is_text(column.type) or not len(sample := column_text(column[:1000])):
        return False
    is_wordy = pc.mean(pc.match_substring_regex(sample, r"(^|\s)\pL{2,}(\s|$)")).as_py() > 0.5
    return is_wordy and len(sample.unique()) > max(0.8 * len(sample), 10)
