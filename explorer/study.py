"""What has been worked out about a space. A project file keeps it; other formats hold the rows alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import Array, Floats
from explorer.errors import shortened
from explorer.model import Model


class Layout(NamedTuple):
    points: Floats
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class Study:
    """`provenance`, `view` and the layouts' settings hold only what JSON can."""

    # How the space was made, as a list of steps, each with a "step" name.
    provenance: tuple[Mapping[str, Any], ...] = ()
    layouts: Mapping[str, Layout] = field(default_factory=dict)
    # Row numbers, by name.
    selections: Mapping[str, Array] = field(default_factory=dict)
    view: Mapping[str, Any] = field(default_factory=dict)
    # Only a space that was trained here, and has all its rows, has one.
    model: Model | None = None

    def after(self, step: str, **facts: Any) -> Study:
        return replace(self, provenance=(*self.provenance, {"step": step, **facts}))

    def with_layout(self, name: str, layout: Layout) -> Study:
        """The view is dropped, since it was of the earlier layout."""
        return replace(self, layouts={**self.layouts, name: layout}, view={})

    def of_rows(self, rows: Array) -> Study:
        """For a space of some of the rows. They keep their places on the map."""
        layouts = {name: Layout(layout.points[rows], layout.settings) for name, layout in self.layouts.items()}
        selections = {name: np.flatnonzero(np.isin(rows, chosen)) for name, chosen in self.selections.items()}
        kept = {name: chosen for name, chosen in selections.items() if len(chosen)}
        return Study(self.provenance, layouts, kept)


def step_text(step: Mapping[str, Any]) -> str:
    """One step of a provenance, as a line."""
    facts = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in step.items() if name != "step")
    return shortened(f"{str(step.get('step')).capitalize()}: {facts}", 400)
