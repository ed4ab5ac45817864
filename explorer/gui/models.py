"""Runs jobs that need a pretrained model, and asks before one is downloaded."""

from collections.abc import Callable
from functools import partial
from typing import Any

from explorer.errors import DownloadNeededError, quoted
from explorer.gui.runner import Runner
from explorer.gui.state import Notice, notice_of

Tell = Callable[[Notice | None], object]


def run_with_model(
    runner: Runner, job: partial[Any], done: Callable[[Any], object], tell: Tell, title: str, download: bool = False
) -> None:
    """The job takes a `download` keyword."""

    def failed(error: Exception) -> None:
        if isinstance(error, DownloadNeededError):
            text = f"The model {quoted(error.args[0])} is not on this computer. Download it from Hugging Face?"
            tell(Notice(text, offers={"Download": partial(run_with_model, runner, job, done, tell, title, True)}))
        else:
            tell(notice_of(error))

    runner.submit(partial(job, download=download), done, failed, title)
