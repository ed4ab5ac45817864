from argparse import ArgumentParser, Namespace

from explorer.cli.options import add_vector_file, load_vector_file, user_path
from explorer.cli.terminal import print_notes, print_ranking, print_table, terminal_progress
from explorer.errors import InputError, counted, visible
from explorer.formats.atomic import require_other_file
from explorer.formats.listing import require_listing_path, write_listing
from explorer.items.recommending import recommend, top_items
from explorer.items.variety import NO_LOG


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    parser.add_argument("items", metavar="ITEM", nargs="*", help="liked items, by id or name, with the latest last")
    parser.add_argument("--dislike", metavar="ITEM", nargs="+", action="extend", default=[], help="items to steer from")
    parser.add_argument("--user", metavar="ID", help="start from this user's latest items in a project's log")
    parser.add_argument("-k", type=int, default=10, metavar="N", help="how many to list (default: 10)")
    parser.add_argument("--diverse", action="store_true", help="draw on the clusters that follow the liked items'")
    parser.add_argument("--kind", help="list only rows of this kind, such as advert")
    parser.add_argument("--all", type=user_path, metavar="OUT", help="write every item's top k to .csv or .parquet")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> None:
    if out := arguments.all:
        if arguments.items or arguments.dislike or arguments.user or arguments.diverse:
            raise InputError("--all lists each item's own nearest. Give no items, user or --diverse with it.")
        require_listing_path(out)
        require_other_file(out, user_path(arguments.file))
    with terminal_progress() as progress:
        space = load_vector_file(arguments, progress)
        if out:
            write_listing(table := top_items(space, arguments.k, kind=arguments.kind, progress=progress), out)
            print(f"Wrote {counted(len(table), 'line')} to {visible(str(out))}")
            return
    options = {"user": arguments.user, "diverse": arguments.diverse, "kind": arguments.kind}
    found = recommend(space, arguments.items, arguments.k, disliked=arguments.dislike, **options)
    print_notes([NO_LOG] if arguments.diverse and not space.study.log else [])
    if arguments.json:
        print_ranking(space.labels, [each[:3] for each in found], "score", as_json=True)
        return
    names = slice(space.labels.has_names)
    lines = [(rank, each.score, each.label, *[each.name][names], each.because) for rank, each in enumerate(found, 1)]
    print_table(["#", "score", "item", *["name"][names], "because of"], lines)
