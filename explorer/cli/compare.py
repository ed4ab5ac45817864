from argparse import ArgumentParser, Namespace

from explorer.cli.findings import add_outputs, put_out, require_outputs
from explorer.cli.options import add_vector_file, load_vector_file, user_path
from explorer.cli.terminal import print_notes, terminal_progress
from explorer.errors import visible
from explorer.formats import load
from explorer.judging.comparison import USUAL_TOP, compare


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    parser.add_argument(
        "other", metavar="FILE", type=user_path, help="the second; the reading options are for the first"
    )
    parser.add_argument("-k", type=int, default=10, metavar="N", help="neighbours for each label (default: 10)")
    parser.add_argument(
        "--top", type=int, default=USUAL_TOP, metavar="N", help="shared labels to compare (default: 10000)"
    )
    parser.add_argument("--word", help="list this label's neighbours (default: the one that changed most)")
    add_outputs(parser)


def run(arguments: Namespace) -> None:
    require_outputs(arguments)
    names = visible(user_path(arguments.file).name), visible(arguments.other.name)
    with terminal_progress() as progress:
        spaces = load_vector_file(arguments, progress), load(arguments.other, progress=progress)
        found = compare(
            *spaces, arguments.k, arguments.top, names=names, maps=bool(arguments.report), progress=progress
        )
    chosen = None if arguments.word is None else found.position_of(arguments.word)
    print_notes(f"{name}: {note}" for name, space in zip(names, spaces, strict=True) for note in space.notes)
    put_out(arguments, [found.section(chosen)], found.as_json(chosen))
