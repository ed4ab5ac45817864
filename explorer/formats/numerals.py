"""Numbers written as text: telling them from words, and turning many into floats at once."""

import re
from collections.abc import Sequence

import pyarrow as pa

from explorer.arrays import Floats
from explorer.errors import quoted

NUMBER_PATTERN = r"[-+]?(?:(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)"
NUMBER = re.compile(NUMBER_PATTERN.encode(), re.IGNORECASE)
INTEGER = re.compile(rb"[-+]?\d+")
# In the order in which they are taken for a table's label column.
LABEL_HEADINGS = ("label", "word", "token", "text", "name", "title", "sentence", "document", "term", "key", "id")


class NotANumberError(ValueError):
    def __init__(self, position: int, text: str) -> None:
        super().__init__(f"has {quoted(text)} where a number belongs.")
        self.position = position


def floats(numbers: pa.Array) -> Floats:
    try:
        return _cast(numbers)
    except pa.ArrowInvalid:
        # Arrow does not say where a cast failed, so halve the range until it is found.
        low, high = 0, len(numbers)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            _cast(numbers[low:middle])
            low = middle
        except pa.ArrowInvalid:
            high = middle
    raise NotANumberError(low, numbers.cast(pa.large_binary())[low].as_py().decode(errors="replace"))


def _cast(numbers: pa.Array) -> Floats:
    return numbers.cast(pa.float32()).to_numpy(zero_copy_only=False)


def heading_rank(heading: str) -> int | None:
    """A heading's place among those that mean a label."""
    word = heading.strip().lower().removesuffix("s")
    return LABEL_HEADINGS.index(word) if word in LABEL_HEADINGS else None


def numbers_the_columns(first: Sequence[bytes], second: Sequence[bytes]) -> bool:
    """Whether a first row is the headings 0, 1, 2, ... of unnamed columns, rather than a vector of those numbers."""
    numbers = [int(cell) for cell in first if cell.isdigit() and len(cell) < 9]
    words = [cell.decode("latin-1") for cell in first if not cell.isdigit()]
    if len(numbers) < 2 or numbers[0] > 1 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return False
    if any(NUMBER.fullmatch(cell) and not cell.isdigit() for cell in first):
        return False
    if any(not word or heading_rank(word) is not None for word in words):
        return True
    has_fractions = any(NUMBER.fullmatch(cell) and not INTEGER.fullmatch(cell) for cell in second)
    return has_fractions and len(numbers) >= (5 if words or numbers[0] else 2)
