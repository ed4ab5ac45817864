"""Embedding Explorer's Python interface. Each name is imported on first use, so `import explorer` is quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.analysis.repeats import duplicates
    from explorer.encoders.contexts import in_context
    from explorer.encoders.embedding import embed
    from explorer.encoders.tokens import token_table
    from explorer.errors import InputError
    from explorer.formats import load, save
    from explorer.gui.launch import show
    from explorer.gui.offscreen import draw
    from explorer.projection import neighbours_kept, place, project
    from explorer.search.neighbours import Neighbour
    from explorer.searching import score_search, semantic_search, with_model
    from explorer.space import Space
    from explorer.training.trainer import train

__all__ = [
    "InputError",
    "Neighbour",
    "Space",
    "draw",
    "duplicates",
    "embed",
    "in_context",
    "load",
    "neighbours_kept",
    "place",
    "project",
    "save",
    "score_search",
    "semantic_search",
    "show",
    "token_table",
    "train",
    "with_model",
]

_HOMES = {
    "InputError": "errors",
    "Neighbour": "search.neighbours",
    "Space": "space",
    "draw": "gui.offscreen",
    "duplicates": "analysis.repeats",
    "embed": "encoders.embedding",
    "in_context": "encoders.contexts",
    "score_search": "searching",
    "semantic_search": "searching",
    "token_table": "encoders.tokens",
    "with_model": "searching",
    "load": "formats",
    "neighbours_kept": "projection",
    "place": "projection",
    "project": "projection",
    "save": "formats",
    "show": "gui.launch",
    "train": "training.trainer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(f"explorer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
