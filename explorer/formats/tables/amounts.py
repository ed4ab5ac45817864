"""Numbers as a spreadsheet shows them: with currencies, thousands and other minus signs."""

import pyarrow as pa
import pyarrow.compute as pc

from explorer.formats.tables.cells import MISSING

# A pattern for each decimal mark.
SPELLINGS = {
    mark: rf"^-?(?:[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+|0|[1-9]\d{{0,14}})(?:[{mark}]\d+)?$"
    for mark, other in (".,", ",.")
}
TIDYING = (("[−–]", "-"), (r"^(-?)\s*\p{Sc}\s*|\s*\p{Sc}$", r"\1"), (r"^\((?:\p{Sc})?(.*)\)$|^([^-].*)-$", r"-\1\2"))


def as_amounts(texts: pa.Array) -> pa.Array | None:
    """None unless every cell is a number or missing, and there is only one way to read them: 1,234 has two."""
    cells = pc.utf8_trim_whitespace(pc.utf8_normalize(texts, "NFKC"))
    is_missing = pc.or_(pc.is_in(cells, pa.array(MISSING)), pc.match_substring_regex(cells, r"(?i)^(n/a|-|#.*[!?])$"))
    cells = pc.if_else(is_missing, None, cells)
    for pattern, replacement in TIDYING:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    readings = [
        pc.replace_substring(pc.replace_substring_regex(cells, rf"[^-\d{mark}]", ""), ",", ".").cast(pa.float64())
        for mark, pattern in SPELLINGS.items()
        if pc.all(pc.match_substring_regex(cells, pattern)).as_py()
    ]
    return readings[0] if readings and readings[0].equals(readings[-1]) else None
