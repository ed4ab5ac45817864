"""Asks before a model is downloaded."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Callable

from explorer.cli.terminal import terminal_progress
from explorer.errors import DownloadNeededError, InputError, quoted
from explorer.progress import Progress


def add_download_option(parser: ArgumentParser) -> None:
    meaning = "whether a model that is not on this computer may be fetched from Hugging Face (default: ask)"
    parser.add_argument("--download", action=BooleanOptionalAction, help=meaning)


def with_consent[Result](job: Callable[[bool, Progress], Result], allowed: bool | None, *, unasked: bool) -> Result:
    """`unasked` is the answer where there is no terminal to ask at."""
    try:
        with terminal_progress() as progress:
            return job(bool(allowed), progress)
    except DownloadNeededError as error:
        model = quoted(error.args[0])
        if allowed is None and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
            print(f"Download the model {model} from Hugging Face? [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise InputError("Nothing was downloaded. Name a folder that holds a model with --model.") from None
        elif allowed is None and unasked:
            print(f"Downloading the model {model} from Hugging Face.", file=sys.stderr)
        else:
            raise
    with terminal_progress() as progress:
        return job(True, progress)
