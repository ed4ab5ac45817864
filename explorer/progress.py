"""How a long job says where it is."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Status(NamedTuple):
    text: str
    fraction: float | None = None
    partial: Any = None
    # Any other may be passed over when they come quickly.
    must_arrive: bool = False


# Called on the job's own thread. It may raise to stop the job.
Progress = Callable[[Status], None]


def silent(status: Status) -> None:
    """The `Progress` of a caller who does not want any."""


def within(progress: Progress, start: float, end: float) -> Progress:
    """For one stage of a job, whose own fractions run from 0 to 1."""

    def report(status: Status) -> None:
        progress(
            status if status.fraction is None else status._replace(fraction=start + (end - start) * status.fraction)
        )

    return report
