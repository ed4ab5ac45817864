import json
from argparse import ArgumentParser, Namespace

from explorer.cli.options import add_vector_file, load_vector_file
from explorer.cli.terminal import terminal_progress
from explorer.errors import visible


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> None:
    with terminal_progress() as progress:
        space = load_vector_file(arguments, progress)
    columns = space.metadata.column_names
    if arguments.json:
        facts = {"rows": len(space), "dims": space.dims, "format": space.format, "columns": columns}
        print(json.dumps({**facts, "notes": space.notes}))
        return
    lines = [
        ("Rows", f"{len(space):,}"),
        ("Dimensions", f"{space.dims:,}"),
        ("Format", space.format),
        ("Labels", ", ".join(map(visible, space.labels[:5])) + (", ..." if len(space) > 5 else "")),
        ("Columns", ", ".join(map(visible, columns)) or "none"),
        *(("Note", note) for note in space.notes),
    ]
    for title, value in lines:
        print(f"{title:<12}{value}")
