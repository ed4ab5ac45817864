from argparse import ArgumentParser, Namespace

from explorer import formats
from explorer.cli.options import add_vector_file, load_vector_file, user_path
from explorer.cli.terminal import print_notes, print_ranking, terminal_progress
from explorer.formats.atomic import require_other_file
from explorer.search.neighbours import METHODS, METRICS, search


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    parser.add_argument("query", metavar="QUERY", help="a label, or an expression such as 'king - man + woman'")
    parser.add_argument("-k", type=int, default=10, metavar="N", help="how many to list (default: 10)")
    parser.add_argument("--keep-inputs", action="store_true", help="let the query's own labels be answers")
    parser.add_argument("--metric", choices=METRICS, default=METRICS[0])
    parser.add_argument("--method", type=str.lower, choices=METHODS, default=METHODS[0])
    parser.add_argument("--kind", help="list only rows of this kind, such as advert")
    parser.add_argument("-o", "--out", type=user_path, help="also save the results' rows, in any written format")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> None:
    if arguments.out:
        formats.writer_for(arguments.out)
        require_other_file(arguments.out, user_path(arguments.file))
    with terminal_progress() as progress:
        space = load_vector_file(arguments, progress)
    options = {name: getattr(arguments, name) for name in ("metric", "method", "kind")}
    answer = search(space, arguments.query, arguments.k, once=True, **options)
    found = answer.ranking(not arguments.keep_inputs)
    if arguments.out:
        found.notes += formats.write(space.take(found), arguments.out)
    print_notes(space.notes + found.notes)
    print_ranking(space.labels, found, "distance" if arguments.metric == "euclidean" else "score", arguments.json)
