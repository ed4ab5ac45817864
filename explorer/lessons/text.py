"""The text that the lessons work on: a few typed sentences, or the user's own corpus."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Array, frozen
from explorer.errors import InputError, quoted
from explorer.formats.prose import Passage, passages
from explorer.formats.reading import Reading
from explorer.labels import Labels
from explorer.progress import Progress, silent
from explorer.streams import PathLike
from explorer.training.corpus import read_corpus
from explorer.training.kernel import LINE_BREAK
from explorer.training.vocabulary import Vocabulary

MOST_TOKENS = 30_000_000
# As many words as can be drawn with a row each, and as much text as can be played through.
TOY_WORDS, TOY_TOKENS = 24, 1500
CANDIDATE_WORDS, STRETCH_TOKENS = 600, 500


@dataclass(frozen=True)
class Text:
    """The words are most frequent first, and `rows` is the text as their numbers, with LINE_BREAK between lines."""

    words: Labels
    counts: Array
    rows: Array
    is_whole: bool = True

    @cached_property
    def line_starts(self) -> Array:
        return np.append(0, np.flatnonzero(self.rows == LINE_BREAK) + 1)

    def line(self, number: int, most: int) -> Array:
        rows = self.rows[self.line_starts[number] :][:most]
        return rows[: np.append(rows, LINE_BREAK).tolist().index(LINE_BREAK)]

    def row_of(self, word: str) -> int:
        row = self.words.find_folded(word)
        if row is None:
            raise InputError(f"{quoted(word)} is not in the text.")
        return row

    def as_passage(self) -> Passage:
        words = [*self.words, "\n"]
        return Passage(" ".join(words[row] for row in self.rows.tolist()).encode())

    @cached_property
    def toy(self) -> Text:
        """This text if it is small, and otherwise some of its lines with all but a few telling words left out."""
        if len(self.words) <= TOY_WORDS and len(self.rows) <= TOY_TOKENS:
            return self
        rows = self.rows[(self.rows == LINE_BREAK) | np.isin(self.rows, self._telling_words())]
        # A word that repeats itself, or is alone on its line, says nothing about other words.
        rows = rows[np.append(True, rows[1:] != rows[:-1])]
        breaks = np.flatnonzero(np.concatenate([[LINE_BREAK], rows, [LINE_BREAK]]) == LINE_BREAK)
        lengths = np.diff(breaks) - 1
        lines = np.flatnonzero(lengths > 1)
        lines = lines[:: max(int(lengths[lines].sum()) // TOY_TOKENS, 1)]
        kept = [np.append(rows[breaks[line] :][: lengths[line]], LINE_BREAK) for line in lines.tolist()]
        if not kept:
            return _read([Text(self.words, self.counts, self.rows[:TOY_WORDS]).as_passage()], True, silent)
        words = [*self.words.take(range(rows.max() + 1)), "\n"]
        text = " ".join(words[row] for row in np.concatenate(kept)[: 2 * TOY_TOKENS].tolist())
        return _read([Passage(text.encode())], True, silent)

    def _telling_words(self) -> Array:
        """In a long text, the common words that come most in bursts, as those of a topic do."""
        if len(self.rows) < 20 * STRETCH_TOKENS:
            return np.arange(TOY_WORDS)
        stretches = self.rows[: len(self.rows) // STRETCH_TOKENS * STRETCH_TOKENS].reshape(-1, STRETCH_TOKENS)
        stretches = stretches[:: max(len(stretches) // 4000, 1)]
        found = np.array(
            [np.bincount(each[(each >= 0) & (each < CANDIDATE_WORDS)], minlength=CANDIDATE_WORDS) for each in stretches]
        )
        mean = found.mean(axis=0) + 1e-9
        return np.argsort(-(found.var(axis=0) - mean) / mean**1.5)[:TOY_WORDS]


def typed_text(sentences: str, *, progress: Progress = silent) -> Text:
    return _prepared(_read([Passage(sentences.encode(errors="replace"))], False, progress))


def file_text(path: PathLike, *, progress: Progress = silent) -> Text:
    return _prepared(_read(passages(path, Reading()), False, progress))


def _read(source: Iterable[Passage], tokenised: bool, progress: Progress) -> Text:
    with read_corpus(source, tokenised, progress, MOST_TOKENS) as corpus:
        vocabulary = Vocabulary.of(corpus, 1)
        rows = frozen(vocabulary.rows.take(corpus.chunk(0, corpus.length)))
    return Text(Labels(vocabulary.words), vocabulary.counts, rows, corpus.share == 1)


def _prepared(text: Text) -> Text:
    """With the slow parts done, before it reaches the window's thread."""
    if len(text.line_starts) == text.counts.sum() or len(text.toy.line_starts) == text.toy.counts.sum():
        raise InputError("No word has another beside it. Put a sentence on each line.")
    return text
