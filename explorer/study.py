"""What has been worked out about a space. A project file keeps it; other formats hold the rows alone."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import Array, Floats
from explorer.errors import shortened
from explorer.model import Model
from explorer.sequences import Sequences

TEXTS, PHOTOS, CONTEXTS, TOKENS = "texts", "photos", "contexts", "tokens"
# Steps of a provenance that others look for.
ITEMS, CATALOGUE, HELD_OUT, ESTIMATED = "train items", "catalogue", "held out", "estimated"
DEFAULT_MODELS = {
    TEXTS: "sentence-transformers/all-MiniLM-L6-v2",
    PHOTOS: "facebook/dinov2-small",
    CONTEXTS: "distilbert/distilbert-base-uncased",
    TOKENS: "distilbert/distilgpt2",
}


class Layout(NamedTuple):
    points: Floats
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class Embedder:
    """The pretrained model that made a space's vectors, and so can place a query among them."""

    # A Hugging Face name, or a folder.
    model: str
    kind: str = TEXTS
    query_prefix: str = ""
    # For photos, the folder that the labels are paths in.
    folder: str = ""

    @property
    def facts(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}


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
    # What a space of items was trained on, as its rows. Some of the rows alone do not have it.
    log: Sequences | None = None

    @property
    def embedder(self) -> Embedder | None:
        """From the last step that names one, unless the vectors have been changed since."""
        for step in reversed(self.provenance):
            if step.get("changes_vectors"):
                break
            if step.get("step") in ("embed", "model") and step.get("model"):
                return Embedder(**{each.name: str(step[each.name]) for each in fields(Embedder) if each.name in step})
        return None

    def last(self, step: str) -> Mapping[str, Any] | None:
        return next((each for each in reversed(self.provenance) if each.get("step") == step), None)

    def after(self, step: str, /, **facts: Any) -> Study:
        return replace(self, provenance=(*self.provenance, {"step": step, **facts}))

    def made_by(self, embedder: Embedder) -> Study:
        folder = self.embedder.folder if self.embedder else ""
        return self.after("model", **replace(embedder, folder=folder).facts)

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
