"""What the user has chosen to show. Attributes go by keys, which are plain text and so can be saved."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from explorer.search.expression import Query, Term

REGIONS, KEPT, NONE, LABEL = "regions", "kept", "none", "label"
COLUMN, SIMILARITY = "column:", "similarity:"
BUILT_IN = {
    REGIONS: "Regions",
    "groups": "Groups",
    KEPT: "Neighbours kept",
    "order": "Row order",
    "length": "Vector length",
}
LAYERS = {"labels": "Labels", "names": "Names of regions", "relief": "Density shading"}


@dataclass(frozen=True)
class Condition:
    """A row must meet each part that is given."""

    # Names of categories.
    among: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    containing: str = ""

    def __bool__(self) -> bool:
        return self != Condition()

    def toggled(self, name: str) -> Condition:
        others = tuple(each for each in self.among if each != name)
        return replace(self, among=others if name in self.among else (*others, name))


@dataclass(frozen=True)
class Style:
    colour: str = REGIONS
    size: str = NONE
    filters: Mapping[str, Condition] = field(default_factory=dict)
    hidden_layers: tuple[str, ...] = ()

    @property
    def keys(self) -> list[str]:
        return [key for key in dict.fromkeys([self.colour, self.size, *self.filters]) if key != NONE]

    def filtered(self, key: str, condition: Condition | None) -> Style:
        """None removes the filter."""
        filters = {**self.filters, key: condition}
        return replace(self, filters={name: each for name, each in filters.items() if each is not None})

    def without(self, keys: set[str]) -> Style:
        return Style(
            REGIONS if self.colour in keys else self.colour,
            NONE if self.size in keys else self.size,
            {key: condition for key, condition in self.filters.items() if key not in keys},
            self.hidden_layers,
        )

    def as_view(self) -> dict[str, Any]:
        filters = {key: asdict(condition) for key, condition in self.filters.items()}
        return {"colouring": self.colour, "size": self.size, "filters": filters, "hidden": list(self.hidden_layers)}


def style_of_view(view: Mapping[str, Any]) -> Style:
    def condition(parts: Mapping[str, Any]) -> Condition:
        low, high = (None if parts[end] is None else float(parts[end]) for end in ("low", "high"))
        return Condition(tuple(map(str, parts["among"])), low, high, str(parts["containing"]))

    filters = {str(key): condition(parts) for key, parts in dict(view.get("filters", {})).items()}
    hidden = tuple(map(str, view.get("hidden", ())))
    return Style(str(view.get("colouring", REGIONS)), str(view.get("size", NONE)), filters, hidden)


def similarity_key(query: Query) -> str:
    """It holds rows rather than labels, which may repeat."""
    return SIMILARITY + json.dumps([[(term.row, term.weight) for term in query.terms], query.vector, query.phrase])


def similarity_query(key: str, rows: int) -> Query:
    terms, vector, phrase = json.loads(key.removeprefix(SIMILARITY))
    checked = tuple(Term(range(rows).index(row), float(weight)) for row, weight in terms)
    return Query(checked, vector=tuple(map(float, vector)), phrase=str(phrase))
