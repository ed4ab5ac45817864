"""From an event log to a Space of items, through the trainer that words use."""

import io
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array, Floats, evenly_spaced, frozen, places_of, row_blocks
from explorer.columns import category_numbers, column_text, with_columns
from explorer.errors import InputError, counted, quoted, visible
from explorer.formats.events.catalogue import read_catalogue
from explorer.formats.events.log import EventLog, read_log
from explorer.formats.events.roles import LogOptions, heading_for, listed
from explorer.formats.options import ReadOptions
from explorer.formats.reading import Reading
from explorer.item_names import KIND, names_of
from explorer.items.attributes import EVENTS
from explorer.items.settings import ItemSettings, require_common_items
from explorer.progress import Progress, Status, silent, within
from explorer.sequences import Sequences
from explorer.space import Space
from explorer.streams import PathLike
from explorer.study import CATALOGUE, HELD_OUT, ITEMS, Study
from explorer.training.corpus import Corpus
from explorer.training.numbering import BREAK, NOT_WORDS
from explorer.training.reports import Steering
from explorer.training.trainer import fit
from explorer.training.vocabulary import Vocabulary
from explorer.training.word2vec import Draws
lazy from explorer.items.held_out import held_out, judged

# The strongest directions, which between them hold this share of the variance, are levelled with the next.
LEVELLED_SHARE = 0.7
FITTED_ROWS = 50_000


@dataclass(frozen=True)
class Material:
    """A log with all that is known of its items."""

    log: EventLog
    facts: pa.Table
    # The heading of the groups among the facts.
    group: str | None
    notes: list[str]

    @property
    def counts(self) -> Array:
        return np.bincount(self.log.sequences.items, minlength=len(self.log.ids))

    @property
    def names(self) -> pa.Array:
        names = names_of(self.log.ids, self.facts, are_ids=True)
        return self.log.ids if names is None else names

    def suited(self, settings: ItemSettings) -> ItemSettings:
        return settings.suited(len(self.log.sequences.items), len(self.log.ids), has_groups=self.group is not None)


def read_material(path: PathLike, catalogue: PathLike | None, options: LogOptions, progress: Progress) -> Material:
    reading = Reading(ReadOptions(encoding=options.encoding), progress)
    log = read_log(path, options, reading)
    facts, group = log.facts, log.roles.get("group")
    if catalogue is not None:
        items = read_catalogue(catalogue, log.ids, reading)
        described = items.describing(log.ids)
        is_listed = pc.is_in(log.ids, items.ids)
        # A catalogue of products is not expected to list queries.
        kinds = column_text(facts[KIND] if KIND in facts.column_names else pa.nulls(len(log.ids)))
        if missing := pc.sum(pc.and_not(pc.is_in(kinds, kinds.filter(is_listed)), is_listed)).as_py():
            reading.notes.append(f"{visible(Path(catalogue).name)} has nothing for {counted(missing, 'item')}.")
        # Where both have a column, the catalogue's values come first.
        for heading in set(facts.column_names) & set(described.column_names):
            ours, theirs = column_text(facts[heading]), column_text(described[heading])
            merged = pc.if_else(pc.equal(theirs, ""), ours, theirs)
            described = described.set_column(described.column_names.index(heading), heading, merged)
            facts = facts.drop_columns(heading)
        facts = with_columns(described, facts)
    if options.group and not (group := group or heading_for(options.group, facts.column_names)):
        others = f" The catalogue's columns are: {listed(facts.column_names)}." if catalogue else ""
        raise InputError(f"There is no group column {quoted(options.group)} in the log or a catalogue.{others}")
    return Material(log, facts, group, reading.distinct_notes)


def train_items(
    path: PathLike,
    catalogue: PathLike | None = None,
    *,
    evaluate: bool = False,
    progress: Progress = silent,
    steering: Callable[[], Steering] | None = None,
    **options: Any,
) -> Space:
    """A vector for each item of a log. The keywords are the fields of `LogOptions` and `ItemSettings`."""
    columns = LogOptions(**{each.name: options.pop(each.name) for each in fields(LogOptions) if each.name in options})
    wanted = ItemSettings(**options)
    material = read_material(path, catalogue, columns, progress)
    log, settings, is_balanced = material.log, material.suited(wanted), wanted.vectors is None
    trial = held_out(log.sequences, by_time=log.has_times, seed=settings.seed) if evaluate else None

    shown = within(progress, 0, 0.5 if trial else 1)
    vectors, items, run = _learn(material, log.sequences, settings, is_balanced, shown, steering)
    rows = places_of(items, len(log.ids))
    facts = {
        name: value for name, value in run.study.provenance[0].items() if name not in ("step", "words", "tokenised")
    }
    facts |= {"vectors": "balanced"} if is_balanced else {}
    read: dict[str, Any] = {**log.roles, "order": "sequences" if log.sequences.is_ordered else "baskets"}
    read |= {name: value for name, value in (("group", material.group), ("gap", columns.gap)) if value}
    study = Study(log=log.sequences.renumbered(rows))
    study = study.after(ITEMS, file=Path(path).name, **read, events=len(log.sequences.items), **facts)
    if catalogue is not None:
        study = study.after(CATALOGUE, file=Path(catalogue).name)
    notes = material.notes + run.source_notes
    if rare := int(np.count_nonzero(material.counts)) - len(items):
        notes.append(f"Left out {counted(rare, 'item')} with fewer than {counted(settings.min_count or 1, 'event')}.")

    # A run that was stopped early is not what a second, whole one would judge.
    if trial and "stopped_at" not in facts:

        def report(status: Status) -> None:
            progress(Status("Training again without the held-out part", 0.5 + 0.45 * (status.fraction or 0)))

        other, known, _ = _learn(material, trial.rest, settings, is_balanced, report, None)
        verdict = judged(trial, Space(other), known, len(log.ids), within(progress, 0.95, 1))
        study = study.after(HELD_OUT, **verdict.facts)
    described = material.facts.take(items) if material.facts.num_columns else material.facts
    metadata = with_columns(described, pa.table({EVENTS: material.counts[items]}))
    return Space(vectors, log.ids.take(items), metadata, notes=notes, study=study)


def _learn(
    material: Material,
    sequences: Sequences,
    settings: Any,
    is_balanced: bool,
    progress: Progress,
    steering: Callable[[], Steering] | None,
) -> tuple[Floats, Array, Space]:
    """The vectors, the item that each belongs to, and the trainer's own result."""
    counts = np.bincount(sequences.items, minlength=len(material.log.ids))
    require_common_items(counts, settings.min_count)
    # Shuffled, so that no season of the log has the last word.
    shuffled = sequences.take(np.random.default_rng(settings.seed).permutation(np.flatnonzero(sequences.lengths > 1)))
    numbers = np.insert(shuffled.items + len(NOT_WORDS), shuffled.starts[1:], BREAK)
    words = [*NOT_WORDS, *material.names.to_pylist()]
    corpus = Corpus(words, np.pad(counts, (len(NOT_WORDS), 0)), len(numbers), 1.0, io.BytesIO(numbers.data))
    del shuffled, numbers
    vocabulary = Vocabulary.of(corpus, settings.min_count)
    rows = vocabulary.rows[len(NOT_WORDS) :]
    items = np.argsort(rows, kind="stable")[np.count_nonzero(rows < 0) :]
    draws = Draws(unordered=not sequences.is_ordered)
    if material.group is not None:
        groups = category_numbers(column_text(material.facts[material.group]).take(items))
        draws = draws._replace(group_share=settings.group_negatives, groups=groups)
    run = fit(corpus, vocabulary, settings, progress, steering, draws)
    return (balanced(run.working) if is_balanced else run.working), items, run


def balanced(vectors: Floats) -> Floats:
    """Centred, and with the strongest directions turned down. They say mostly how popular an item is."""
    sample = evenly_spaced(vectors, FITTED_ROWS).astype(np.float64)
    mean = sample.mean(axis=0)
    variances, directions = np.linalg.eigh((sample - mean).T @ (sample - mean))
    variances = variances.clip(1e-30)
    level = variances[np.searchsorted(np.cumsum(variances), (1 - LEVELLED_SHARE) * variances.sum())]
    change = (directions * np.sqrt(np.minimum(level / variances, 1)) @ directions.T).astype(np.float32)
    result = np.empty_like(vectors)
    for block in row_blocks(*vectors.shape):
        result[block] = (vectors[block] - mean.astype(np.float32)) @ change
    return frozen(result)
