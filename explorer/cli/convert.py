from argparse import ArgumentParser, Namespace

from explorer import formats
from explorer.cli.options import add_vector_file, load_vector_file, user_path
from explorer.cli.terminal import print_notes, terminal_progress


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    parser.add_argument(
        "out", metavar="OUT", type=user_path, help=f"ends in {', '.join(formats.WRITERS)}; .gz packs it"
    )


def run(arguments: Namespace) -> None:
    formats.writer_for(arguments.out)
    with terminal_progress() as progress:
        space = load_vector_file(arguments, progress)
        changes = formats.write(space, arguments.out, progress=progress)
    print_notes(space.notes + changes)
