"""All that it takes to open a file the same way again, and a look at what that would give."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from explorer.columns import row_texts
from explorer.errors import InputError, counted, shortened
from explorer.formats.loading import read_space
from explorer.formats.options import Choice, ChoiceError, ReadOptions
from explorer.formats.reading import Reading
from explorer.progress import Progress, silent
from explorer.space import Space

SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_VALUES = 8, 12, 3


@dataclass(frozen=True)
class Request:
    path: Path
    metadata: tuple[Path, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)

    def with_options(self, **changes: Any) -> Request:
        return replace(self, options=replace(self.options, **changes))

    def as_text(self) -> str:
        return json.dumps([str(self.path), list(map(str, self.metadata)), self.options.given])

    @staticmethod
    def from_text(text: str) -> Request | None:
        with suppress(ValueError, TypeError):
            path, metadata, options = json.loads(text)
            return Request(Path(path), tuple(map(Path, metadata)), ReadOptions(**options))
        return None


@dataclass(frozen=True)
class Preview:
    # In the order in which they arise: each can change what the later ones offer.
    choices: list[Choice]
    headings: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    problem: str = ""


def preview(request: Request, *, progress: Progress = silent) -> Preview:
    """The first rows as they would open. A choice that is still open takes its first value."""
    request = request.with_options(first_rows=SHOWN_ROWS)
    while True:
        reading = Reading(request.options, progress)
        try:
            space = read_space(request.path, request.metadata, reading)
        except InputError as error:
            last = reading.choices[-1] if isinstance(error, ChoiceError) else None
            if last is None or getattr(request.options, last.option) is not None:
                return Preview(_distinct(reading.choices), problem=str(error))
            request = request.with_options(**{last.option: next(iter(last.values))})
        else:
            names = [shortened(name, 30) for name in space.metadata.column_names[:SHOWN_COLUMNS]]
            headings = ["Label", f"Vector, {counted(space.dims, 'dimension')}", *names]
            return Preview(_distinct(reading.choices), headings, [_cells(space, row) for row in range(len(space))])


def _distinct(choices: list[Choice]) -> list[Choice]:
    return list({choice.option: choice for choice in choices}.values())


def _cells(space: Space, row: int) -> list[str]:
    vector = "  ".join(f"{value:.3g}" for value in space.working[row, :SHOWN_VALUES]) + "  …" * (
        space.dims > SHOWN_VALUES
    )
    others = row_texts(space.metadata, row, SHOWN_COLUMNS).values()
    return [shortened(space.labels[row], 40), vector, *(text and shortened(text, 40) for text in others)]
