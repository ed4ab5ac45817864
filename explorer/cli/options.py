"""Arguments that several commands share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from explorer.formats import load
from explorer.progress import Progress
from explorer.settings import settings_of
from explorer.space import Space


def user_path(text: str) -> Path:
    return Path(text).expanduser()


def add_vector_file(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="word2vec, GloVe, fastText .vec or .npy vectors")
    parser.add_argument("--metadata", "--labels", metavar="FILE", help="a label file, with a line for each vector")
    parser.add_argument(
        "--numbers-in-labels", action="store_true", help="read a row's surplus numbers as its label, as in 'windows 98'"
    )


def load_vector_file(arguments: Namespace, progress: Progress) -> Space:
    return load(arguments.file, arguments.metadata, numbers_in_labels=arguments.numbers_in_labels, progress=progress)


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
