"""What the commands that judge a space share."""

import json
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.cli.options import user_path
from explorer.cli.terminal import print_table
from explorer.errors import visible
from explorer.formats.atomic import require_other_file
from explorer.judging.report import require_report_path, write_report
from explorer.judging.sections import Section, Table

MOST_LINES = 20


def add_outputs(parser: ArgumentParser) -> None:
    parser.add_argument("--report", type=user_path, metavar="OUT", help="also write one HTML page with the charts")
    parser.add_argument("--json", action="store_true", help="print JSON")


def require_outputs(arguments: Namespace) -> None:
    if arguments.report:
        require_report_path(arguments.report)
        require_other_file(arguments.report, user_path(arguments.file))


def put_out(arguments: Namespace, sections: Sequence[Section], document: Any) -> None:
    if arguments.report:
        write_report(arguments.report, visible(Path(arguments.file).name), sections)
    if arguments.json:
        print(json.dumps(document))
        return
    for at, section in enumerate(sections):
        print("\n" * bool(at) + f"{section.title.upper()}\n{textwrap.fill(section.caption, 110)}\n")
        widths = [max(len(str(figure[part])) for figure in section.figures) for part in range(2)]
        for value, title, meaning, _ in section.figures:
            print(f"{title:<{widths[1]}}  {value:>{widths[0]}}  {visible(meaning)}")
        for table in (block for block in section.blocks if isinstance(block, Table) and block.lines):
            _print_table(table)
        print(
            "".join(f"\n{visible(note)}" for note in (*section.notes, *section.footnotes)),
            end="\n" * bool(section.notes or section.footnotes),
        )


def _print_table(table: Table) -> None:
    """A long one loses its middle if it runs from one extreme to the other, and otherwise its end."""
    lines, last = list(table.lines), table.columns[1:2]
    has_two_ends = any(column.span and column.span[0] < 0 for column in last)
    if len(lines) > MOST_LINES + 5:
        lines = lines[: MOST_LINES // 2] + lines[-MOST_LINES // 2 :] if has_two_ends else lines[:MOST_LINES]
    print(f"\n{visible(table.title)}" + f", {len(lines)} shown" * (len(lines) < len(table.lines)))
    is_marking = table.shows_differences
    cells = [
        [
            column.text(value) + " *" * (is_marking and at in line.marked)
            for at, (column, value) in enumerate(zip(table.columns, line.cells, strict=True))
        ]
        for line in lines
    ]
    print_table([column.title for column in table.columns], cells, [bool(column.format) for column in table.columns])
