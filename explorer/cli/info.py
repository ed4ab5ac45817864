import json
from argparse import ArgumentParser, Namespace

from explorer.cli.options import add_vector_file, load_vector_file
from explorer.cli.terminal import terminal_progress
from explorer.errors import counted, visible
from explorer.study import step_text


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> None:
    with terminal_progress() as progress:
        space = load_vector_file(arguments, progress)
    columns, study = space.metadata.column_names, space.study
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
        *(("Selection", f"{visible(name)} ({counted(len(rows), 'row')})") for name, rows in study.selections.items()),
        *(("History", step_text(step)) for step in study.provenance),
        *(("Note", note) for note in space.notes),
    ]
    for title, value in lines:
        print(f"{title:<12}{value}")
