"""Embedding Explorer's Python interface. Each name is imported on first use, so `import explorer` is quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.errors import InputError
    from explorer.formats import load, save
    from explorer.gui.launch import show
    from explorer.gui.offscreen import draw
    from explorer.projection import neighbours_kept, place, project
    from explorer.search.neighbours import Neighbour
    from explorer.space import Space
    from explorer.training.trainer import train

__all__ = [
    "InputError",
    "Neighbour",
    "Space",
    "draw",
    "load",
    "neighbours_kept",
    "place",
    "project",
    "save",
    "show",
    "train",
]

_HOMES = {
    "InputError": "errors",
    "Neighbour": "search.neighbours",
    "Space": "space",
    "draw": "gui.offscreen",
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
