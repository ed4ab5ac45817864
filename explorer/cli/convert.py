from argparse import ArgumentParser, Namespace

from explorer import formats
from explorer.cli.options import add_vector_file, load_vector_file, user_path
from explorer.cli.terminal import print_notes, terminal_progress
from explorer.errors import InputError, quoted
from explorer.formats.atomic import require_other_file
from explorer.space import Space
lazy from explorer.judging.reshaping import centred


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    parser.add_argument("out", metavar="OUT", type=user_path, help=f"ends in {', '.join(formats.WRITERS)}")
    parser.add_argument("--selection", metavar="NAME", help="write only this named selection of a project")
    centring = "subtract the mean row, and drop the N strongest components"
    parser.add_argument("--centre", "--center", type=int, nargs="?", const=0, metavar="N", help=centring)


def run(arguments: Namespace) -> None:
    formats.writer_for(arguments.out)
    if arguments.centre is not None or any(
        getattr(arguments, name) for name in ("selection", "first_rows", "member", "tensor")
    ):
        require_other_file(arguments.out, user_path(arguments.file))
    with terminal_progress() as progress:
        space = load_vector_file(arguments, progress)
        kept = space if arguments.selection is None else _selection(space, arguments.selection)
        kept = kept if arguments.centre is None else centred(kept, arguments.centre, progress=progress)
        changes = formats.write(kept, arguments.out, progress=progress)
    print_notes(space.notes + changes)


def _selection(space: Space, name: str) -> Space:
    selections = space.study.selections
    if name not in selections:
        known = ", ".join(map(quoted, selections)) or "none"
        raise InputError(f"There is no selection named {quoted(name)}. The file has {known}.")
    return space.take(selections[name])
