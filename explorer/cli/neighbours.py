import json
from argparse import ArgumentParser, Namespace

from explorer.cli.options import add_vector_file, load_vector_file
from explorer.cli.terminal import print_notes, terminal_progress
from explorer.errors import visible
from explorer.search.neighbours import METHODS, METRICS


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    parser.add_argument("query", metavar="QUERY", help="a label, or an expression such as 'king - man + woman'")
    parser.add_argument("-k", type=int, default=10, metavar="N", help="how many to list (default: 10)")
    parser.add_argument("--keep-inputs", action="store_true", help="let the query's own labels be answers")
    parser.add_argument("--metric", choices=METRICS, default=METRICS[0])
    parser.add_argument("--method", type=str.lower, choices=METHODS, default=METHODS[0])
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> None:
    with terminal_progress() as progress:
        space = load_vector_file(arguments, progress)
    found = space.neighbours(
        arguments.query, arguments.k, not arguments.keep_inputs, metric=arguments.metric, method=arguments.method
    )
    print_notes(space.notes + found.notes)
    if arguments.json:
        print(json.dumps([{"label": label, "score": score} for label, score, _ in found]))
        return
    print(f"{'#':>4} {'distance' if arguments.metric == 'euclidean' else 'score':>10}  label")
    for rank, (label, score, _) in enumerate(found, 1):
        print(f"{rank:>4} {score:>10.4f}  {visible(label)}")
