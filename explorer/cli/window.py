import signal
from argparse import ArgumentParser, Namespace
from pathlib import Path

from explorer.errors import InputError


def describe(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="*", type=Path, help="vectors to open, or a text to train on")


def run(arguments: Namespace) -> None:
    try:
        from explorer.gui.launch import run_window
    except ImportError as error:
        raise InputError(f"The window cannot start: {error}. The README lists the system libraries it needs.") from None
    # Qt's event loop would hold a KeyboardInterrupt back. The workers end with this process however it ends.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    run_window(paths=arguments.files)
