"""The places where a word occurs in a text, each with its sentence."""

import os
import random
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from explorer.errors import InputError, quoted
from explorer.formats.documents import given_documents
from explorer.formats.prose import passages
from explorer.formats.reading import Reading
from explorer.progress import Status

# In characters on each side of the word: what the model reads, and what a label shows.
CONTEXT, EXCERPT = 160, (12, 70)
SENTENCE_END = re.compile(r"[.!?]['\"”’)]*\s+(?=[^a-z])|[。！？\n]")
# In these scripts words are not set apart by spaces.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"


class Occurrence(NamedTuple):
    before: str
    word: str
    after: str

    @property
    def sentence(self) -> str:
        return "".join(self)

    @property
    def span(self) -> tuple[int, int]:
        return len(self.before), len(self.before) + len(self.word)

    @property
    def excerpt(self) -> str:
        """It starts just before the word, which then shows however short a label is cut."""
        before = self.before if len(self.before) <= EXCERPT[0] else "…" + _last_words(self.before, EXCERPT[0])
        after = self.after if len(self.after) <= EXCERPT[1] else _first_words(self.after, EXCERPT[1]) + "…"
        return before + self.word + after


def find_occurrences(
    word: str, source: str | os.PathLike[str] | Iterable[str], most: int, reading: Reading, column: str | None
) -> tuple[list[Occurrence], int]:
    """A random few in their order, of the whole word in any case, and how many there are. Repeats count once."""
    if not word.strip():
        raise InputError("Give a word to look for.")
    letter, spelling = rf"[^\W{UNSPACED}]", r"\s+".join(map(re.escape, word.split()))
    pattern = re.compile(rf"(?<!{letter}){spelling}(?!{letter})" if re.match(letter, word.strip()) else spelling, re.I)
    chance, total = random.Random(0), 0
    kept: list[tuple[int, Occurrence]] = []
    for text in _texts(source, reading, column):
        for match in pattern.finditer(text):
            place, total = total if total < most else chance.randrange(total + 1), total + 1
            if place < most:
                kept[place : place + 1] = [(total, _around(text, match))]
    found = list(dict.fromkeys(occurrence for _, occurrence in sorted(kept)))
    if len(found) < 2:
        times = "only once" if found else "nowhere"
        raise InputError(f"{quoted(word)} occurs {times} in this text. Give at least two sentences that have it.")
    return found, total


def _texts(source: str | os.PathLike[str] | Iterable[str], reading: Reading, column: str | None) -> Iterator[str]:
    if not isinstance(source, str | os.PathLike):
        yield from given_documents(source).texts.to_pylist()
        return
    for passage in passages(source, reading, column):
        reading.progress(Status("Looking for the word", passage.fraction_read))
        text = passage.data.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
        yield re.sub(r"(?<!\n)\n(?!\n)", " ", text) if passage.is_wrapped else text


def _around(text: str, match: re.Match[str]) -> Occurrence:
    before, after = (
        text[max(match.start() - CONTEXT - 1, 0) : match.start()],
        text[match.end() : match.end() + CONTEXT + 1],
    )
    starts, end = list(SENTENCE_END.finditer(before + match[0][0])), SENTENCE_END.search(after)
    before = before[starts[-1].end() :] if starts else _last_words(before, CONTEXT)
    after = after[: end.end()] if end else _first_words(after, CONTEXT)
    return Occurrence(before.lstrip(), " ".join(match[0].split()), after.rstrip())


def _last_words(text: str, most: int) -> str:
    return (
        text if len(text) <= most else text[-most - 1 :].partition(" ")[2] if " " in text[-most - 1 :] else text[-most:]
    )


def _first_words(text: str, most: int) -> str:
    return _last_words(text[::-1], most)[::-1]
