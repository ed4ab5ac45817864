"""Text that is headed for a spreadsheet, where a label must never run as a formula."""

from collections.abc import Sequence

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
    labels = spreadsheet_safe(pa.array([visible(found.label) for found in results], pa.string())).to_pylist()
    cells = ('"' + label.replace('"', '""') + '"' if label.startswith('"') else label for label in labels)
    return "".join(f"{cell}\t{found.score:.4f}\n" for cell, found in zip(cells, results, strict=True))
