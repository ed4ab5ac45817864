from argparse import ArgumentParser, Namespace

from explorer.desktop_entry import install
from explorer.errors import visible


def describe(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take them out again")


def run(arguments: Namespace) -> None:
    for path in install(remove=arguments.remove):
        print(f"{'Removed' if arguments.remove else 'Wrote'} {visible(str(path))}")
