"""Arguments that several commands share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from explorer.formats import load
from explorer.formats.options import MEANINGS
from explorer.progress import Progress
from explorer.settings import settings_of
from explorer.space import Space


def user_path(text: str) -> Path:
    return Path(text).expanduser()


def add_vector_file(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="vectors in any known format, or a folder or a zip of them")
    group = parser.add_argument_group("reading the file")
    group.add_argument(
        "--metadata", "--labels", metavar="FILE", action="append", help="labels, or a table to join; may be repeated"
    )
    kinds: dict[str, Any] = {"first_rows": {"type": int, "metavar": "N"}, "numbers_in_labels": {"action": "store_true"}}
    for name, meaning in MEANINGS.items():
        group.add_argument(f"--{name.replace('_', '-')}", help=meaning, **kinds.get(name, {"metavar": "NAME"}))


def load_vector_file(arguments: Namespace, progress: Progress) -> Space:
    options = {name: getattr(arguments, name) for name in MEANINGS}
    return load(arguments.file, arguments.metadata, progress=progress, **options)


def add_settings(parser: ArgumentParser, kind: type) -> None:
    for setting in settings_of(kind):
        default = "suits the data" if setting.default is None else setting.default
        parser.add_argument(
            *dict.fromkeys((f"--{setting.name.replace('_', '-')}", f"--{setting.name}")),
            type=int if setting.is_whole else float,
            default=setting.default,
            metavar="N" if setting.is_whole else "X",
            help=f"{setting.meaning} (default: {default})",
        )


def chosen_settings(arguments: Namespace, kind: type) -> dict[str, Any]:
    return {setting.name: getattr(arguments, setting.name) for setting in settings_of(kind)}
