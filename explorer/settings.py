"""Numeric settings declared once, with the limits and words that Python, the command line and the window all use."""

from dataclasses import field, fields
from typing import Any, NamedTuple

from explorer.errors import require_number


class Setting(NamedTuple):
    name: str
    # None stands for a value chosen to suit the data.
    default: float | None
    low: float
    high: float
    title: str
    meaning: str

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int)


def setting(default: float | None, low: float, high: float, title: str, meaning: str) -> Any:
    """A dataclass field. It takes whole numbers if `low` is an int."""
    return field(default=default, metadata={"low": low, "high": high, "title": title, "meaning": meaning})


def settings_of(kind: Any) -> list[Setting]:
    declared: Any = fields(kind)
    return [Setting(each.name, each.default, **each.metadata) for each in declared if each.metadata]


def require_within_limits(settings: Any) -> None:
    for each in settings_of(settings):
        value = getattr(settings, each.name)
        if value is not None or each.default is not None:
            require_number(each.name, value, each.low, each.high, whole=each.is_whole)
