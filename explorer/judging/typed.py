"""Lists of words and of pairs, as they are typed on one line."""

import re
from collections.abc import Iterable, Sequence


def typed_words(text: str) -> list[str]:
    """Parted by commas or lines if there are any, so that a label can hold a space, and otherwise by spaces."""
    parts = re.split(r"[,\n]", text) if re.search(r"[,\n]", text.strip()) else text.split()
    return [part.strip() for part in parts if part.strip()]


def typed_pairs(text: str) -> list[list[str]]:
    """Such as `she he, new york / los angeles`."""
    parts = filter(str.strip, re.split(r"[,;\n]", text))
    return [[word.strip() for word in part.split("/")] if "/" in part else part.split() for part in parts]


def pairs_text(pairs: Iterable[Sequence[str]]) -> str:
    return ", ".join(" / ".join(pair) for pair in pairs)
