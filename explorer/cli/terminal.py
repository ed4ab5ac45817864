"""What several commands print."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from explorer.errors import shortened, visible
from explorer.labels import Labels
from explorer.progress import Progress, Status

QUIET_SECONDS = 1.0
LOG_SECONDS = 5.0


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)


def print_table(headings: Sequence[str], lines: Iterable[Sequence[object]], are_numbers: Sequence[bool] = ()) -> None:
    """Numbers are set to the right, and texts to the left."""
    lines = list(lines)
    cells = [headings, *([_cell(value) for value in line] for line in lines)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    are_numbers = are_numbers or [not isinstance(value, str) for value in (lines[0] if lines else headings)]
    sides = [">" if is_number else "<" for is_number in are_numbers]
    for line in cells:
        print(
            "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(line, sides, widths, strict=True)).rstrip()
        )


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value and shortened(value, 80)
    return "–" if value is None else f"{value:.4f}" if isinstance(value, float) else f"{value:,}"


def print_ranking(labels: Labels, found: Iterable[tuple[str, float, int]], heading: str, as_json: bool) -> None:
    if as_json:
        print(json.dumps([{"label": label, "score": score} for label, score, _ in found]))
        return
    print(f"{'#':>4} {heading:>10}  label")
    for rank, (label, score, row) in enumerate(found, 1):
        name = f"  {visible(labels.names[row])}" if labels.has_names else ""
        print(f"{rank:>4} {score:>10.4f}  {visible(label)}{name}")


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """A bar on a terminal, and a line now and then in a log. A quick job shows nothing."""
    next_line = time.monotonic() + QUIET_SECONDS

    def log(status: Status) -> None:
        nonlocal next_line
        if time.monotonic() >= next_line:
            next_line = time.monotonic() + LOG_SECONDS
            print(status.text + ("" if status.fraction is None else f" ({status.fraction:.0%})"), file=sys.stderr)

    if not sys.stderr.isatty():
        yield log
        return

    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=1.0, bar_format=layout, delay=QUIET_SECONDS, leave=False, miniters=0) as bar:

        def draw(status: Status) -> None:
            bar.set_description_str(status.text, refresh=False)
            bar.update(min(status.fraction or 0, 1) - bar.n)

        yield draw
