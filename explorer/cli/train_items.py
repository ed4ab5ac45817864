import json
from argparse import ArgumentParser, Namespace

from explorer import formats
from explorer.cli.options import add_settings, chosen_settings, user_path
from explorer.cli.terminal import print_notes, print_table, terminal_progress
from explorer.errors import InputError, counted, visible
from explorer.formats.atomic import require_other_file
from explorer.formats.events.roles import HEADINGS, LOG_MEANINGS
from explorer.items import verdict
from explorer.items.settings import METHODS, ItemSettings
from explorer.items.training import train_items
from explorer.model import VIEWS
from explorer.study import ITEMS
lazy from explorer.items.cold_start import cold_start


def describe(parser: ArgumentParser) -> None:
    parser.add_argument("events", metavar="EVENTS", type=user_path, help="a table of events, or one sequence a line")
    parser.add_argument("-o", "--out", required=True, type=user_path, help=f"ends in {', '.join(formats.WRITERS)}")
    parser.add_argument(
        "--catalogue", "--catalog", type=user_path, metavar="FILE", help="a table of names and attributes"
    )
    parser.add_argument("--cold-start", nargs="+", metavar="COL", help="estimate the catalogue's other items by these")
    parser.add_argument("--evaluate", action="store_true", help="also train without some sequences, and score on those")
    parser.add_argument("--json", action="store_true", help="print JSON")
    reading = parser.add_argument_group("reading the log", "Columns are guessed unless named; '' names none.")
    for name, meaning in LOG_MEANINGS.items():
        reading.add_argument(f"--{name}", metavar="COL" if name in HEADINGS else name.upper(), help=meaning)
    parser.add_argument("--method", choices=METHODS, default=METHODS[0])
    parser.add_argument("--vectors", choices=VIEWS, help="write these as they are (default: their sum, balanced)")
    add_settings(parser, ItemSettings)


def run(arguments: Namespace) -> None:
    formats.writer_for(arguments.out)
    for source in filter(None, (arguments.events, arguments.catalogue)):
        require_other_file(arguments.out, source)
    if arguments.cold_start and not arguments.catalogue:
        raise InputError("--cold-start estimates the items of a catalogue. Give --catalogue too.")
    options = {name: getattr(arguments, name) for name in (*LOG_MEANINGS, "method", "vectors", "evaluate")}
    with terminal_progress() as progress:
        settings = chosen_settings(arguments, ItemSettings)
        space = train_items(arguments.events, arguments.catalogue, progress=progress, **options, **settings)
        # Training is saved first, so that a slip in the attributes does not lose it.
        changes = formats.write(space, arguments.out, progress=progress)
        if arguments.cold_start:
            space = cold_start(space, arguments.catalogue, arguments.cold_start, progress=progress)
            formats.write(space, arguments.out, progress=progress)
    facts, scores = space.study.last(ITEMS) or {}, verdict.held_out_scores(space)
    columns = {role: facts[role] for role in HEADINGS if role in facts}
    read = ", ".join(f"{role} {visible(heading)}" for role, heading in columns.items())
    print_notes([f"Read as {facts['order']}, with {read}.", *dict.fromkeys(space.notes + changes)])
    if arguments.json:
        print(
            json.dumps(
                {"rows": len(space), "dims": space.dims, "columns": columns, "held_out": scores and scores.facts}
            )
        )
        return
    print(f"Wrote {counted(len(space), 'item')} x {counted(space.dims, 'dimension')} to {visible(str(arguments.out))}")
    if scores:
        print(f"\nHeld out: {scores.split}.")
        lines = [(verdict.METHODS[name][0], *each) for name, each in scores.scores.items()]
        print_table(["", *(title for title, _ in verdict.MEASURES.values())], lines)
