"""The `embedding-explorer` command."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from explorer.errors import InputError, visible
from explorer.starting import spare_pandas

# Each is a module here with `describe(parser)` and `run(arguments)`. Only the one that is asked for is imported.
COMMANDS = {
    "info": "say what a vector file holds",
    "neighbours": "list the nearest rows to a label or an expression",
    "convert": "write a vector file in another format",
    "project": "lay the rows out, and write their coordinates or a picture of the map",
    "train": "learn word vectors from a text",
    "train-items": "learn item vectors from baskets, playlists or a click log",
    "recommend": "list the items that suit some liked ones, or a user",
    "embed": "make vectors from texts or photos with a pretrained model",
    "search": "rank the rows by their likeness to a sentence or a photo",
    "duplicates": "list groups of rows that are nearly the same",
    "evaluate": "score analogies and word similarity, and check a space's health",
    "bias": "run association tests, look along a direction, or count results by group",
    "compare": "say how the neighbours differ between two spaces",
    "install-desktop": "add the program to your Linux desktop's menus and file types",
}
PROGRAM = "embedding-explorer"
REFUSED, INTERRUPTED = 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if arguments is None:
        # Imports make many objects and no garbage.
        gc.disable()
        spare_pandas()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = _Parser(prog=f"{PROGRAM} {name}", description=f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}.")
    else:
        name = "window"
        parser = _Parser(
            prog=PROGRAM,
            description="Opens the window on the files, or on the sample.",
            epilog="commands:\n" + "\n".join(f"  {command:<17}{summary}" for command, summary in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    try:
        command = import_module(f"explorer.cli.{name.replace('-', '_')}")
        if arguments is None and name != "window":
            gc.freeze()
            gc.enable()
        command.describe(parser)
        command.run(parser.parse_args(words))
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would otherwise complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    # A bundle may have been built without the libraries for models.
    except (InputError, OSError, MemoryError, ModuleNotFoundError) as error:
        print(f"{PROGRAM}: {visible(str(error) or 'There is not enough memory.')}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0
