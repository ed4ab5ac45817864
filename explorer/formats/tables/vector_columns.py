"""Which of a table's columns are its vectors."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array
from explorer.columns import column_text
from explorer.errors import InputError, LooseNumbersError, NoVectorsError, counted, quoted, shortened
from explorer.formats.numerals import heading_rank
from explorer.formats.reading import Reading
from explorer.formats.tables import cells
from explorer.formats.tables.names import ID_NAME, INDEX_NAME, NUMBERED_NAME, OWN_DIMENSION, is_own_layout

SAMPLE_ROWS = 48
# With fewer columns of numbers than this, and no numbered names, a table may be metadata.
SURELY_DIMENSIONS = 16


@dataclass(frozen=True)
class VectorColumns:
    positions: list[int]
    dims: int
    # Whether one cell holds the whole vector.
    is_packed: bool = False
    is_whole: bool = False


class _Numbers(NamedTuple):
    are_whole: bool
    reach_ten: bool


def vector_columns(sample: pa.Table, reading: Reading, *, is_raw: bool, has_header: bool) -> VectorColumns:
    sample = sample.slice(0, SAMPLE_ROWS)
    _refuse_sparse(sample)
    names = sample.column_names
    numbers = _numbers(sample, is_raw)
    packed = {
        name: found
        for position, name in enumerate(names)
        if position not in numbers and (found := _packed(sample, position))
    }
    if reading.options.label_column in names:
        numbers.pop(names.index(reading.options.label_column), None)
    families = _families(names, numbers) if has_header else []
    loose = _loose(sample, numbers, has_header)
    spread = {_title(names, positions): VectorColumns(positions, len(positions)) for positions in loose + families}
    candidates = spread | packed

    wanted = reading.options.vector_column
    if wanted is not None and wanted not in candidates and (positions := _named(names, wanted)):
        candidates[wanted] = VectorColumns(positions, len(positions))
    is_sure = bool(packed or wanted or any(len(family) > 2 or is_own_layout(names) for family in families))
    if candidates and reading.may_be_metadata and not is_sure and len(numbers) < SURELY_DIMENSIONS:
        raise LooseNumbersError("its few columns of numbers could be vectors or metadata.")
    if not candidates:
        raise NoVectorsError(
            f"none of its columns ({shortened(', '.join(names), 200)}) holds vectors. "
            "A table needs a list of numbers in each row, or a column for each dimension."
        )
    default = _likeliest(names, candidates, families, loose)
    about = {title: counted(found.dims, "dimension") for title, found in (packed | candidates).items()}
    title = reading.choose("vector_column", "possible vector columns", about, default)
    chosen = candidates[title]
    if wanted is None and has_header and not chosen.is_packed and chosen.positions not in families:
        reading.mention_alternative("vector_column", f"The vectors are its columns of numbers, {quoted(title)}.")
    return chosen


def _likeliest(
    names: list[str], candidates: dict[str, VectorColumns], families: list[list[int]], loose: list[list[int]]
) -> str | None:
    if is_own_layout(names):
        own = [_title(names, family) for family in families if len(names) - 1 in family] or [names[-1]]
        if own[0] in candidates:
            return own[0]
    packed = [title for title, found in candidates.items() if found.is_packed]
    fractional = [title for title in packed if not candidates[title].is_whole]
    numbered = [_title(names, family) for family in families]
    # Token ids and map coordinates often stand beside the vectors, and are no rivals to them.
    wide = [title for title in fractional + numbered if candidates[title].dims > 3]
    if len(numbered) == 1 and loose and len(loose[0]) >= 2 * len(families[0]) and not wide:
        numbered += [_title(names, loose[0])]
    tiers = (wide, fractional, numbered, packed, [_title(names, positions) for positions in loose])
    best = next((tier for tier in tiers if tier), [])
    return best[0] if len(best) == 1 else None


def _numbers(sample: pa.Table, is_raw: bool) -> dict[int, _Numbers]:
    """The columns of numbers, by position."""
    positions = [position for position, kind in enumerate(sample.schema.types) if is_raw or cells.is_number(kind)]
    if not positions:
        return {}
    columns = sample.columns
    chunks = [chunk.cast(pa.large_string()) for position in positions for chunk in columns[position].chunks]
    texts = pa.concat_arrays(chunks).fill_null("")

    def matching(pattern: str) -> Array:
        return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False).reshape(len(positions), -1)

    filled = ~pc.is_in(texts, pa.array(cells.MISSING)).to_numpy(zero_copy_only=False).reshape(len(positions), -1)
    numeric, whole, large = matching(cells.NUMBER_CELL), matching(r"^\s*[-+]?\d+\s*$"), matching(r"^\s*[-+]?0*[1-9]\d")
    # A damaged cell must not turn a dimension into metadata: it is refused later, by row.
    is_numeric = 2 * numeric.sum(axis=1) > filled.sum(axis=1)
    are_whole = (whole == numeric).all(axis=1)
    types = sample.schema.types
    return {
        position: _Numbers(are_whole[index] and not pa.types.is_floating(types[position]), large[index].any())
        for index, position in enumerate(positions)
        if is_numeric[index] or not is_raw
    }


def _packed(sample: pa.Table, position: int) -> VectorColumns | None:
    column = sample.column(position)
    kind = getattr(column.type, "storage_type", column.type)
    if cells.is_text(kind):
        texts = column_text(column[:8])
        filled = texts.filter(pc.invert(pc.is_in(texts, pa.array((*cells.MISSING, "[]")))))
        if len(filled) < len(texts):
            texts = column_text(column)
            filled = texts.filter(pc.invert(pc.is_in(texts, pa.array((*cells.MISSING, "[]")))))[:8]
        matches = pc.match_substring_regex(filled, cells.VECTOR_CELL)
        if 2 * (pc.sum(matches).as_py() or 0) <= len(filled):
            return None
        column = pa.chunked_array([filled.filter(matches)])
        is_whole = not pc.any(pc.match_substring_regex(column, r"\d\.|\d[eE]|^[^,]*\d,\d+[; ]")).as_py()
    elif cells.is_list(kind) and cells.is_number(kind.value_type):
        is_whole = pa.types.is_integer(kind.value_type)
    else:
        return None
    lengths = Counter(filter(None, cells.list_lengths(cells.as_lists(column)).tolist()))
    dims, rows = lengths.most_common(1)[0] if lengths else (0, 0)
    # Token ids and tags come in lists of any length.
    return (
        VectorColumns([position], dims, True, is_whole)
        if dims and (not is_whole or 3 * rows >= 2 * lengths.total())
        else None
    )


def _families(names: list[str], numbers: dict[int, _Numbers]) -> list[list[int]]:
    """Columns whose names differ only by a number, such as d0, d1, d2, in the order of those numbers."""
    members: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for position, name in enumerate(names):
        if parts := NUMBERED_NAME.fullmatch(name):
            members[parts[1], parts[3]].append((int(parts[2]), position))
    return [
        [position for _, position in sorted(family)]
        for (prefix, _), family in members.items()
        if (len(family) > 1 or prefix == OWN_DIMENSION) and 2 * sum(at in numbers for _, at in family) > len(family)
    ]


def _loose(sample: pa.Table, numbers: dict[int, _Numbers], has_header: bool) -> list[list[int]]:
    """All the columns of numbers that are not ids; and before that, if some look like counts, the rest alone."""
    names = sample.column_names
    has_fractions = not all(column.are_whole for column in numbers.values())

    def is_id(position: int) -> bool:
        name, are_whole = names[position], numbers[position].are_whole
        if has_header:
            return heading_rank(name) is not None or (
                are_whole and bool(INDEX_NAME.fullmatch(name) or ID_NAME.fullmatch(name))
            )
        return position == 0 and are_whole and has_fractions and len(sample.column(0).unique()) == len(sample) > 1

    every = [position for position in numbers if not is_id(position)]
    # In a few rows, a dimension can be whole by chance.
    sure = [at for at in every if not (numbers[at].are_whole and (numbers[at].reach_ten or len(sample) >= 10))]
    return [positions for positions in ([sure, every] if sure != every else [every]) if positions]


def _title(names: list[str], positions: list[int]) -> str:
    if len(positions) > 1 and max(positions) - min(positions) == len(positions) - 1:
        return f"{names[min(positions)]}:{names[max(positions)]}"
    return ",".join(names[position] for position in positions)


def _named(names: list[str], title: str) -> list[int]:
    positions = {name: position for position, name in enumerate(names)}
    first, _, last = title.partition(":")
    if first in positions and last in positions:
        return list(range(positions[first], positions[last] + 1))
    wanted = title.split(",")
    return [positions[name] for name in wanted] if set(wanted) <= set(positions) else []


def _refuse_sparse(sample: pa.Table) -> None:
    for name in sample.column_names:
        parts = {name.removesuffix("indices") + part for part in ("type", "size", "indices", "values")}
        if name.endswith(".indices") and parts <= set(sample.column_names) and sample[name].null_count < len(sample):
            raise InputError("it holds Spark's sparse vectors. Convert them with pyspark.ml.functions.vector_to_array.")
