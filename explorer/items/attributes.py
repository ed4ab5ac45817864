"""Which of a space's columns can say what a new item is like."""

import re

from explorer.columns import row_texts
from explorer.item_names import name_column
from explorer.space import Space
from explorer.study import ESTIMATED, ITEMS

# The columns that training and estimating add.
EVENTS, BASIS = "events", "estimated from"
LATITUDE, LONGITUDE = re.compile(r"(?i)(.*[ _.])?lat(itude)?"), re.compile(r"(?i)(.*[ _.])?(lon|lng|long|longitude)")


def attributes_of(space: Space) -> dict[str, str]:
    """Each with an example."""
    examples = row_texts(space.metadata, 0, 100)
    return {heading: text for heading, text in examples.items() if heading not in (EVENTS, ESTIMATED, BASIS)}


def place_in(headings: list[str]) -> list[str]:
    """The headings of latitude and longitude, if there are both."""
    found = [heading for pattern in (LATITUDE, LONGITUDE) for heading in [*filter(pattern.fullmatch, headings)][:1]]
    return found if len(found) == 2 else []


def usual_attributes(space: Space) -> list[str]:
    headings = list(attributes_of(space))
    group = [each for each in headings if each == (space.study.last(ITEMS) or {}).get("group")]
    return place_in(headings) or group or [name_column(headings) or "".join(headings[:1])]
