import json
from argparse import ArgumentParser, Namespace

from explorer import formats
from explorer.analysis import repeats
from explorer.analysis.duplicates import duplicate_groups, find_links
from explorer.cli.options import add_vector_file, load_vector_file, user_path
from explorer.cli.terminal import print_notes, terminal_progress
from explorer.errors import counted, shortened
from explorer.formats.atomic import require_other_file


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    usual = f"{repeats.USUAL_THRESHOLD}, or {repeats.PHOTO_THRESHOLD} for photos"
    parser.add_argument("--threshold", type=float, metavar="T", help=f"the least cosine (default: {usual})")
    parser.add_argument("--groups", type=user_path, metavar="OUT", help="save the groups' rows, in any written format")
    parser.add_argument("--without", type=user_path, metavar="OUT", help="save the data with one row of each group")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> None:
    makers = ((arguments.groups, repeats.grouped_space), (arguments.without, repeats.without_duplicates))
    outputs = [(path, make) for path, make in makers if path]
    for path, _ in outputs:
        formats.writer_for(path)
        require_other_file(path, user_path(arguments.file))
    with terminal_progress() as progress:
        space = load_vector_file(arguments, progress)
        threshold = repeats.checked_threshold(space, arguments.threshold)
        links = find_links(space, progress=progress)
        groups = duplicate_groups(space, links, threshold)
        changes = [note for path, make in outputs for note in formats.write(make(space, groups), path)]
    print_notes([*space.notes, repeats.recall_text(links, threshold), *changes])
    labels = [space.labels.take(group) for group in groups]
    if arguments.json:
        print(json.dumps(labels))
        return
    for number, group in enumerate(labels, 1):
        print(f"{number:>5}  " + "\n       ".join(shortened(label, 200) for label in group))
    print(f"{counted(len(groups), 'group')} at a cosine of {threshold:g} or more.")
