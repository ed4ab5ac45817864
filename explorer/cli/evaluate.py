from argparse import ArgumentParser, Namespace
from typing import Any

from explorer.cli.findings import add_outputs, put_out, require_outputs
from explorer.cli.options import add_vector_file, load_vector_file, user_path
from explorer.cli.terminal import print_notes, terminal_progress
from explorer.errors import InputError
from explorer.judging.analogies import USUAL_TOP, evaluate
from explorer.judging.health import health
from explorer.judging.sections import Judgement
from explorer.judging.similarity import word_similarity


def describe(parser: ArgumentParser) -> None:
    parser.epilog = "With none of the three, it runs the built-in analogies and checks the health."
    add_vector_file(parser)
    parser.add_argument("--analogies", type=user_path, metavar="F", help="questions in Google's format")
    parser.add_argument(
        "--top", type=int, default=USUAL_TOP, metavar="N", help="rows that analogies use (default: 30000)"
    )
    parser.add_argument(
        "--similarity", type=user_path, metavar="F", action="append", help="scored pairs; may be repeated"
    )
    parser.add_argument("--health", action="store_true", help="lengths, duplicates, anisotropy, dimension and hubs")
    add_outputs(parser)


def run(arguments: Namespace) -> None:
    require_outputs(arguments)
    is_unasked = not (arguments.analogies or arguments.similarity or arguments.health)
    findings: list[Judgement] = []
    document: dict[str, Any] = {}
    with terminal_progress() as progress:
        space = load_vector_file(arguments, progress)
        notes = space.notes
        if arguments.analogies or is_unasked:
            try:
                findings.append(evaluate(space, arguments.analogies, arguments.top, progress=progress))
                document |= findings[-1].as_json()
            except InputError as error:
                if arguments.analogies or arguments.top < 1:
                    raise
                notes.append(str(error))
        for path in arguments.similarity or ():
            findings.append(word_similarity(space, path, progress=progress))
            document.setdefault("similarity", []).append(findings[-1].as_json())
        if arguments.health or is_unasked:
            findings.append(health(space, progress=progress))
            document["health"] = findings[-1].as_json()
    print_notes(notes)
    put_out(arguments, [each.section() for each in findings], document)
