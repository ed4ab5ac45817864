"""What a column's name says about it."""

import re

# What this program calls the columns that it writes.
OWN_LABEL, OWN_VECTOR, OWN_DIMENSION = "label", "vector", "dim_"
# What pandas and R call a column of row names.
INDEX_NAME = re.compile(r"|Unnamed: 0(\.\d+)?|__index_level_0__|\.\.\.1")
ID_NAME = re.compile(r"(?i:(.*[_ .])?(id|idx|index|row))|.*[a-z]I[dD]|X")
NUMBERED_NAME = re.compile(r"(.*?)(\d{1,9})(\D*)", re.DOTALL)


def is_own_layout(names: list[str]) -> bool:
    return names[0] == OWN_LABEL and (names[-1] == OWN_VECTOR or f"{OWN_DIMENSION}0" in names)


def numbered_names(count: int) -> list[str]:
    """For a table that has no header."""
    return [f"column {position + 1}" for position in range(count)]
