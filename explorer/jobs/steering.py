"""Lets the window change what a job does while it runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from explorer.progress import Progress


class Steer(NamedTuple):
    value: Any


@dataclass
class Steered:
    """A job with a `steering` keyword: a function that gives `value` as the window has last set it."""

    job: Callable[..., Any]
    value: Any
    # In a worker, which runs one job at a time.
    latest: ClassVar[Any] = None

    def __call__(self, *, progress: Progress) -> Any:
        return self.job(progress=progress, steering=lambda: Steered.latest)
