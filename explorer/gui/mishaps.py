"""An error that nothing expected becomes a message in the window, which goes on with all that was open."""

import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import format_exception
from types import TracebackType

from PySide6.QtCore import QTimer

from explorer.gui.state import State
from explorer.jobs.outcomes import JobFailedError


@contextmanager
def reporting_errors(state: State) -> Iterator[None]:
    """Qt hands an exception in a slot or an event to `sys.excepthook`."""
    usual, last = sys.excepthook, ""

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        nonlocal last
        details = f"{platform.platform()}, Python {platform.python_version()}\n{''.join(format_exception(error))}"
        # An error in painting would come again with the message that reports it.
        if details != last or "paintEvent" not in details:
            last, text = (
                details,
                f"Something went wrong ({kind.__name__}). Your work is still open; save it to be safe.",
            )
            usual(kind, error, trace)
            QTimer.singleShot(0, state, lambda: state.complain(JobFailedError(text, details)))

    sys.excepthook = report
    try:
        yield
    finally:
        sys.excepthook = usual
