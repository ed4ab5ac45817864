"""Text that is headed for a spreadsheet, where a label must never run as a formula."""

from collections.abc import Sequence
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import visible
from explorer.search.neighbours import Neighbour

FORMULA = r"""[\s"]*[-=+@\t\r]"""


def spreadsheet_safe(texts: pa.Array) -> pa.Array:
    """Puts an apostrophe before any text that a spreadsheet would run."""
    return pc.replace_substring_regex(texts, f"^('*{FORMULA})", r"'\1")


def as_written(texts: pa.Array) -> pa.Array:
    """Undoes `spreadsheet_safe`. A column that has a bare formula was never made safe, so its apostrophes are real."""
    if not pc.any(pc.starts_with(texts, "'")).as_py() or pc.any(pc.match_substring_regex(texts, f"^{FORMULA}")).as_py():
        return texts
    return pc.replace_substring_regex(texts, f"^'('*{FORMULA})", r"\1")


def as_table(results: Sequence[Neighbour]) -> str:
    """Tab-separated lines of label and score, for the clipboard."""
    return as_lines([(visible(found.label), Decimal(f"{found.score:.4f}")) for found in results])


def as_lines(records: Sequence[Sequence[object]]) -> str:
    """Tab-separated lines. The texts must hold no tab or line break."""
    texts = [cell for record in records for cell in record if isinstance(cell, str)]
    safe = iter(spreadsheet_safe(pa.array(texts, pa.large_string())).to_pylist())

    def written(cell: object) -> str:
        text = next(safe) if isinstance(cell, str) else str(cell)
        return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text

    return "".join("\t".join(map(written, record)) + "\n" for record in records)
