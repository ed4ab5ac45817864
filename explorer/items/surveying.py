"""A first look at a log, before training on it."""

from typing import Any

import numpy as np

from explorer.columns import column_text
from explorer.errors import InputError, counted, shortened
from explorer.formats.events.opening import open_log
from explorer.formats.events.roles import AND, LogOptions
from explorer.formats.options import ReadOptions
from explorer.formats.reading import Reading
from explorer.items.held_out import FEWEST, SHARE
from explorer.items.preview import LogSurvey
from explorer.items.training import read_material
from explorer.progress import Progress, silent
from explorer.streams import PathLike

SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_SEQUENCES, SHOWN_ITEMS = 40, 60, 4, 12


def survey_log(path: PathLike, catalogue: PathLike | None, *, progress: Progress = silent, **given: Any) -> LogSurvey:
    options = LogOptions(**given)
    with open_log(path, options, Reading(ReadOptions(encoding=options.encoding))) as file:
        columns = [column_text(column).to_pylist() for column in file.sample[:SHOWN_ROWS].columns[:SHOWN_COLUMNS]]
    rows = [[cell and shortened(cell) for cell in cells] for cells in zip(*columns, strict=True)]
    survey = LogSurvey(file.sample.column_names, rows, {role: AND.join(names) for role, names in file.roles.items()})
    try:
        material = read_material(path, catalogue, options, progress)
    except InputError as error:
        return survey._replace(problem=str(error))
    sequences, names, counts = material.log.sequences, material.names, material.counts
    noun, between = ("sequence", "  →  ") if sequences.is_ordered else ("basket", ",  ")
    usual = counted(int(np.median(sequences.lengths)), "item")
    examples = (
        between.join(shortened(name, 30) for name in names.take(sequences[number][:SHOWN_ITEMS]).to_pylist())
        for number in np.flatnonzero(sequences.lengths > 1)[:SHOWN_SEQUENCES]
    )
    return survey._replace(
        roles=survey.roles | ({"group": material.group} if material.group else {}),
        catalogue_headings=tuple(material.facts.column_names),
        counts=np.sort(counts[counts > 0])[::-1].copy(),
        is_ordered=sequences.is_ordered,
        can_be_judged=bool(SHARE * np.count_nonzero(sequences.lengths > 1) >= FEWEST),
        summary=f"Read as {counted(len(sequences), noun)}, usually of {usual}:",
        examples=tuple(examples),
        notes=tuple(material.notes),
    )
