"""Refusals, and the wording that their messages share."""

import re
from numbers import Integral, Real
from typing import Any

QUOTED_LENGTH = 60
# Emoji, Persian and the Indic scripts are spelt with joiners, whose effect is plain to see.
JOINER = re.compile("(?<=[^\\0-\u05ff\u200b-\u200f])[\u200c\u200d](?=[^\\0-\u05ff\u200b-\u200f])")


class InputError(ValueError):
    """A refusal. Its message is one line that names the cause and the cure."""


class NoVectorsError(InputError):
    """The file is sound but holds no vectors. It may hold labels or metadata for other vectors."""


class LooseNumbersError(NoVectorsError):
    """A table has a few columns of numbers, which may be vectors or may be counts and scores."""


class PlainTextError(NoVectorsError):
    """The file holds running text rather than vectors, so it can be trained on."""


class EventLogError(InputError):
    """The table holds events rather than vectors, so it can be trained on."""


class BenchmarkError(InputError):
    """The file holds a test for vectors, whose kind is the one argument."""


class PhotosError(InputError):
    """The folder holds photos rather than vectors, so it can be embedded."""


class DownloadNeededError(InputError):
    """Its one argument is the name of a model that is not on this computer."""

    def __str__(self) -> str:
        return f"The model {quoted(self.args[0])} is not on this computer. Allow it with --download, or download=True."


class NumberInLabelError(InputError):
    """A row has surplus numbers, which may be damage or the end of a label such as `windows 98`."""


def visible(text: str) -> str:
    """The text with its invisible characters written as escapes, safe for one line of a terminal or a widget."""
    if text and text.isprintable() and text == text.strip():
        return text
    joins = {match.start() for match in JOINER.finditer(text)}
    shown = "".join(
        c if c.isprintable() or at in joins else c.encode("unicode_escape").decode() for at, c in enumerate(text)
    )
    return shown if shown and shown == shown.strip() else f'"{shown}"'


def shortened(text: str, length: int = QUOTED_LENGTH) -> str:
    return visible(f"{text[:length]}…" if len(text) > length else text)


def quoted(text: str) -> str:
    return f"“{shortened(text)}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def require_number(name: str, value: Any, low: float, high: float, *, whole: bool = False) -> None:
    if not isinstance(value, Integral if whole else Real) or not low <= float(value) <= high:
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{name} must be {kind} from {low:,} to {high:,}, not {value!r}.")


def require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be {' or '.join(choices)}, not {value!r}.")
