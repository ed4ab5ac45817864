import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from explorer.analysis.retrieval import DEPTH, Retrieval
from explorer.cli.downloads import add_download_option, with_consent
from explorer.cli.options import add_vector_file, load_vector_file, user_path
from explorer.cli.terminal import print_notes, print_ranking, terminal_progress
from explorer.errors import shortened
from explorer.progress import Progress
from explorer.search.neighbours import Neighbours
from explorer.searching import score_search, semantic_search, with_model

WORST = 10


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    asked = parser.add_mutually_exclusive_group(required=True)
    asked.add_argument("text", metavar="TEXT", nargs="?", help="a sentence or a phrase")
    asked.add_argument("--photo", type=user_path, metavar="FILE", help="find photos like this one")
    asked.add_argument("--queries", type=user_path, metavar="FILE", help="score a table of queries and right answers")
    parser.add_argument("-k", type=int, default=10, metavar="N", help="how many to list (default: 10)")
    parser.add_argument("--keywords", action="store_true", help="rank by keywords (BM25) rather than by meaning")
    parser.add_argument("--model", metavar="NAME", help="the model that made the vectors, if the file does not say")
    add_download_option(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> None:
    with terminal_progress() as progress:
        loaded = load_vector_file(arguments, progress)

    def job(download: bool, progress: Progress) -> Retrieval | Neighbours:
        space = with_model(loaded, arguments.model, download=download, progress=progress) if arguments.model else loaded
        if arguments.queries:
            return score_search(space, arguments.queries, arguments.k, download=download, progress=progress)
        query: str | Path = arguments.photo or arguments.text
        method = "keyword" if arguments.keywords else "semantic"
        return semantic_search(space, query, arguments.k, method=method, download=download, progress=progress)

    # A model that only the file names is never fetched unasked.
    result = with_consent(job, arguments.download, unasked=bool(arguments.model))
    print_notes(result.notes)
    if isinstance(result, Retrieval):
        _print_scores(result, arguments.json)
    else:
        print_ranking(loaded.labels, result, "score", arguments.json)


def _print_scores(result: Retrieval, as_json: bool) -> None:
    methods, worst = {"semantic": result.semantic, "keyword": result.keyword}, result.queries[:WORST]
    if as_json:
        scores = {name: each._asdict() for name, each in methods.items()}
        print(
            json.dumps(
                {"k": result.k, "queries": len(result.queries), **scores, "worst": [each._asdict() for each in worst]}
            )
        )
        return
    print(f"{len(result.queries):,} queries\n{'':<10}{f'recall@{result.k}':>12}{'MRR':>8}")
    for name, each in methods.items():
        print(f"{name:<10}{each.recall:>12.3f}{each.mrr:>8.3f}")
    print(f"\nThe worst, with the rank of their first right answer:\n{'semantic':>9}{'keyword':>9}  query")
    for query, _, semantic, keyword in worst:
        print(f"{semantic or f'>{DEPTH}':>9}{keyword or f'>{DEPTH}':>9}  {shortened(query, 100)}")
