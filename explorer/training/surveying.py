"""A first look at a text, before training on it."""

import numpy as np

from explorer.formats.options import ReadOptions
from explorer.formats.prose import passages
from explorer.formats.reading import Reading
from explorer.progress import Progress, silent
from explorer.streams import PathLike
from explorer.training.corpus import read_corpus
from explorer.training.forecast import Survey
from explorer.training.numbering import BREAK

MOST_READ = 50_000_000
OPENING_WORDS = 80


def survey(
    path: PathLike,
    text: str | None = None,
    encoding: str | None = None,
    tokenised: bool = False,
    *,
    progress: Progress = silent,
) -> Survey:
    reading = Reading(ReadOptions(encoding=encoding))
    with read_corpus(passages(path, reading, text), tokenised, progress, MOST_READ) as corpus:
        opening = ["¶" if number == BREAK else corpus.words[number] for number in corpus.chunk(0, OPENING_WORDS)]
    counts = np.sort(corpus.counts[corpus.counts > 0])[::-1].copy()
    choices = {choice.option: choice for choice in reading.choices}
    return Survey(counts, corpus.share, opening, choices, reading.distinct_notes)
