"""A job named by where it lives, so that the window's thread does not wait for its module to load."""

from functools import partial
from importlib import import_module
from typing import Any


def late(name: str, *arguments: Any, **keywords: Any) -> Any:
    """Calls a function such as "training.surveying.survey"."""
    module, _, function = name.rpartition(".")
    return getattr(import_module(f"explorer.{module}"), function)(*arguments, **keywords)


def job_named(name: str, *arguments: Any, **options: Any) -> partial[Any]:
    return partial(late, name, *arguments, **options)
