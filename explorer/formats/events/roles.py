"""Which of a log's columns is which."""

import re
from dataclasses import dataclass, fields

from explorer.errors import InputError, quoted, require_choice, shortened
from explorer.formats.options import ReadOptions, option

ORDERS = {"sequences": "In order", "baskets": "Unordered baskets"}
# Joins the headings of a date and a time of day.
AND = " + "
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
GAP = re.compile(r"(\d+\.?\d*|\.\d+) *(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?)?")

_ID = "(id|no|nr|num|number|key|uuid|code)"
_BASKET = "basket|cart|invoice|order|transaction|receipt|bill"
_VISIT = "(user)?session|visit|playlist|sequence|trip"
_ITEM = "item|product|sku|stock|track|song|movie|article|listing|book|video|content|asin"
_HAPPENED = "(event|invoice|order|transaction|purchase|click|created|played|log|server|client|unix)?"
# Patterns for a heading in lower case without punctuation, the likeliest first.
HEADINGS = {
    "session": (f"({_VISIT}){_ID}?", f"({_BASKET}){_ID}", f"{_BASKET}|sid|pid|playlistname"),
    "user": (f"(user|customer|visitor|client|member|account|listener|shopper)({_ID}|name)?|uid",),
    "item": (f"({_ITEM})({_ID}|uri)?", f"({_ITEM})(name|title|description)|(page|url|ad|artist|object){_ID}?"),
    "time": (
        f"{_HAPPENED}(timestamp|datetime|ts)(ms|utc)?|(created|played|occurred)at|when",
        f"{_HAPPENED}time",
        f"{_HAPPENED}(date|day)",
        "position|pos|step|addtocartorder",
    ),
    "kind": ("(event|item|action|behaviou?r)?(kind|type)|event|action|behaviou?r",),
    "group": (f"(group|city|category|market|genre|department|aisle|region)({_ID}|name)?",),
}


@dataclass(frozen=True)
class LogOptions:
    """For a column, None asks for a guess and "" for none."""

    session: str | None = option("the column that says which basket, playlist or visit an event is in")
    user: str | None = option("the column of users; without sessions, each user's events are one sequence")
    item: str | None = option("the column of item ids")
    time: str | None = option("the column of times or positions, or two as 'date + time'")
    kind: str | None = option("the column that tells queries, adverts, links and the like apart")
    group: str | None = option("the log's or the catalogue's column of groups, such as a city or a category")
    gap: str | float | None = option("start a new session after this long a pause: minutes, or as 45s, 2h or 1d")
    order: str | None = option("sequences or baskets: whether the order of a session's events counts")
    dates: str | None = option("day-first or month-first, for dates such as 01/02/2024")
    encoding: str | None = option("the encoding of files that are not UTF-8, such as cp1250")

    def __post_init__(self) -> None:
        ReadOptions(encoding=self.encoding)
        if self.order is not None:
            require_choice("order", self.order, tuple(ORDERS))
        if self.dates is not None:
            require_choice("dates", self.dates, ("day-first", "month-first"))
        if self.gap is not None and not self.gap_seconds:
            raise InputError(f"gap must be a number of minutes, or a time such as 45s, 2h or 1d, not {self.gap!r}.")

    @property
    def gap_seconds(self) -> float:
        found = GAP.fullmatch(str(self.gap).strip().lower())
        return float(found[1]) * SECONDS[(found[2] or "m")[0]] if found else 0.0


LOG_MEANINGS: dict[str, str] = {each.name: each.metadata["meaning"] for each in fields(LogOptions)}


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.lower())


def headed_as(role: str, headings: list[str]) -> list[str]:
    return [each for pattern in HEADINGS[role] for each in headings if re.fullmatch(pattern, _plain(each))]


def is_of_baskets(heading: str) -> bool:
    return bool(re.match(_BASKET, _plain(heading)))


def is_of_visits(heading: str) -> bool:
    return bool(re.match(_VISIT, _plain(heading)))


def heading_for(wanted: str, headings: list[str]) -> str | None:
    """Case, spaces and underscores need not match."""
    return wanted if wanted in headings else next((each for each in headings if _plain(each) == _plain(wanted)), None)


def listed(headings: list[str]) -> str:
    return shortened(", ".join(headings), 300)


def roles_in(headings: list[str], options: LogOptions) -> dict[str, list[str]]:
    """The heading for each role that has one; a time may have two. A group may be left for the catalogue."""
    roles: dict[str, list[str]] = {}
    for role in HEADINGS:
        if wanted := getattr(options, role):
            parts = wanted.split(AND, 1) if role == "time" and wanted not in headings else [wanted]
            found = [heading for part in parts if (heading := heading_for(str(part), headings))]
            if len(found) == len(parts):
                roles[role] = found
            elif role != "group":
                raise InputError(f"it has no {role} column {quoted(str(wanted))}. Its columns are: {listed(headings)}.")
    for role in HEADINGS:
        free = [each for each in headings if not any(each in taken for taken in roles.values())]
        if getattr(options, role) is None and (found := headed_as(role, free)):
            dates = [each for each in found if _plain(each).endswith(("date", "day"))]
            is_split = dates and _plain(found[0]).endswith("time") and not _plain(found[0]).endswith("datetime")
            roles[role] = [dates[0], found[0]] if is_split else found[:1]
    return roles


def require_roles(roles: dict[str, list[str]], headings: list[str]) -> None:
    for role, what, is_found in (
        ("item", "items", "item" in roles),
        ("session", "sessions or users", "session" in roles or "user" in roles),
    ):
        if not is_found:
            raise InputError(
                f"no column of {what} was found among: {listed(headings)}. "
                f"Name one with --{role}, or {role}= in Python."
            )
    if roles["item"] in (roles.get("session"), roles.get("user")):
        raise InputError(f"the column {quoted(roles['item'][0])} cannot hold both the items and their sessions.")
