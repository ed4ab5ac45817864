"""The ways in which a job can end without a result, other than a refusal."""

from traceback import format_exception


class Cancelled(BaseException):
    """Raised inside a job by its `progress`. Not an Exception, so that no library handler swallows it."""


class JobFailedError(Exception):
    """A job crashed. The message is for the user, and `details` for a bug report."""

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message)
        self.details = details


def failure_from(error: BaseException) -> JobFailedError:
    cause = "there is not enough memory" if isinstance(error, MemoryError) else f"{type(error).__name__}: {error}"
    return JobFailedError(f"The job failed: {cause}", "".join(format_exception(error)))
