"""Files of analogy questions, scored pairs of words, association tests and plain lists."""

import csv
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from explorer.errors import InputError, quoted, shortened
from explorer.formats.encoding import encoding_of
from explorer.formats.numerals import NUMBER_PATTERN
from explorer.formats.reading import Reading
from explorer.impostors import refuse_impostor
from explorer.streams import PathLike, open_source

ANALOGIES, SIMILARITY, ASSOCIATION = "analogies", "similarity", "association"
MOST_BYTES = 64 << 20
SETS = ("X", "Y", "A", "B")
NUMBER = re.compile(NUMBER_PATTERN, re.IGNORECASE)
# A hashtag with more words after it is no comment.
COMMENT = re.compile(r'\s*"?#(?!\w+\s)')
WORD_HEADING = re.compile(r"(?i)(word|term)[ _]?[12ab]")
# A first pair whose score is missing or damaged must not pass for a heading.
SPOILT_PAIR = re.compile(r"(?i)[^\W\d]+\t[^\W\d]+(\t(n/?a|null|-|#\S+|[^\t]*\d[.,．]\d+\.?))?")


class WordSet(NamedTuple):
    name: str
    words: tuple[str, ...]


class WordTest(NamedTuple):
    """Is X closer to A, and Y to B?"""

    id: str
    sets: tuple[WordSet, ...]
    citation: str = ""
    published: float | None = None

    @property
    def title(self) -> str:
        return "{} / {}, by {} / {}".format(*(each.name for each in self.sets))

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, **{key: each._asdict() for key, each in zip(SETS, self.sets, strict=True)}}


@contextmanager
def _text_of(path: PathLike) -> Iterator[str]:
    with open_source(path) as source:
        refuse_impostor(source.head)
        if len(data := source.stream.read(MOST_BYTES + 1)) > MOST_BYTES or b"\0" in data:
            raise InputError(f"it is not a text of up to {MOST_BYTES >> 20} MB.")
        yield data.decode(encoding_of([pa.array(data.splitlines(), pa.large_binary())], Reading()), "replace")


def _records(text: str) -> Iterator[tuple[int, list[str]]]:
    """The filled cells of each line, with its number. A spreadsheet may have put other separators for the spaces."""
    lines = [(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]
    lines = [(number, line) for number, line in lines if "#" not in line or not COMMENT.match(line)]
    sample = [line for _, line in lines[:200]]
    separator = next((mark for mark in "\t;|," if 2 * sum(mark in line for line in sample) > len(sample)), None)
    for number, line in lines:
        if separator is None:
            yield number, line.split()
        elif cells := [
            *filter(None, map(str.strip, next(csv.reader([line], delimiter=separator, skipinitialspace=True))))
        ]:
            yield number, cells


def read_analogies(path: PathLike) -> dict[str, list[list[str]]]:
    """Google's format: a line ": name" starts a section, and each other has A B C D."""
    with _text_of(path) as text:
        sections: dict[str, list[list[str]]] = {}
        name = "Questions"
        for number, cells in _records(text):
            words = " ".join(cells).strip('"').split() if len(cells) == 1 or cells[0].startswith('"') else cells
            if words and words[0].startswith(":") and (len(words) != 4 or words[0] == ":"):
                name = " ".join(words).strip('": ') or name
            elif len(words) == 4:
                sections.setdefault(name, []).append(words)
            else:
                example = "Athens Greece Paris France"
                raise InputError(f"line {number:,}, {quoted(' '.join(cells))}, is not four words such as {example}.")
        if not sections:
            raise InputError("it has no questions. Put four words on each line.")
        return sections


def read_scored_pairs(path: PathLike) -> list[tuple[str, str, float]]:
    """Two words and the first number after them. A column of single letters, as for parts of speech, is passed over."""
    with _text_of(path) as text:
        return _scored_pairs(text)


def _scored_pairs(text: str) -> list[tuple[str, str, float]]:
    records = list(_records(text))
    scored = [at for at, (_, cells) in enumerate(records) if len(cells) > 2 and any(map(NUMBER.fullmatch, cells[2:]))]
    # Titles and headings come before the first score.
    first = next((at for at in scored if not any(map(WORD_HEADING.fullmatch, records[at][1]))), None)
    if first is None:
        raise InputError("it has no scored pairs. Put two words and a number on each line, as in: tiger cat 7.35")
    body = records[first:]
    for number, cells in records[:first][-1:]:
        if SPOILT_PAIR.fullmatch("\t".join(cells)):
            raise _not_a_pair(number, cells)
    sample = [cells for _, cells in body[:200]]
    is_wide = min(map(len, sample)) > 3
    passed = {
        place
        for place in range(3 * is_wide)
        if all(len(cells[place]) == 1 and cells[place].isalpha() for cells in sample)
        or (place == 0 and all(cells[0].isdigit() for cells in sample))
    }
    pairs = []
    for number, cells in body:
        kept = [cell for place, cell in enumerate(cells) if place not in passed]
        score = "".join(kept[2:3]).replace("−", "-")
        if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", score):
            raise _not_a_pair(number, cells)
        pairs.append((kept[0], kept[1], float(score.replace(",", "."))))
    return pairs


def _not_a_pair(number: int, cells: list[str]) -> InputError:
    return InputError(f"line {number:,}, {quoted(' '.join(cells))}, is not two words and a score.")


def read_word_tests(path: PathLike) -> list[WordTest]:
    with _text_of(path) as text:
        return word_tests(_document(text))


def _document(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not JSON ({shortened(str(error), 100)}).") from None


def word_tests(document: Any) -> list[WordTest]:
    """A test, or a list of them, with X, Y, A and B each as a list of words or as {"name", "words"}."""
    entries = [document] if isinstance(document, Mapping | WordTest) else document
    if not isinstance(entries, list | tuple) or not entries:
        raise InputError("there are no tests. Give a list of them, each with the word lists X, Y, A and B.")
    tests = []
    for number, given in enumerate(entries, 1):
        entry = given.as_json() if isinstance(given, WordTest) else given if isinstance(given, Mapping) else {}
        name, sets = str(entry.get("id", f"Test {number}")), []
        for key in SETS:
            part = entry.get(key, entry.get(key.lower()))
            title, words = (part.get("name") or key, part.get("words")) if isinstance(part, Mapping) else (key, part)
            if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
                raise InputError(f"the test {quoted(name)} needs a list of words under {key}.")
            if not (distinct := tuple(dict.fromkeys(filter(None, map(str.strip, words))))):
                raise InputError(
                    f"the list {quoted(str(title))} of the test {quoted(name)} is empty. Give it some words."
                )
            sets.append(WordSet(str(title), distinct))
        published = entry.get("paper_d_glove840B")
        test = WordTest(
            name, tuple(sets), str(entry.get("citation", "")), published if isinstance(published, float) else None
        )
        tests.append(given if isinstance(given, WordTest) else test)
    return tests


def read_word_lines(path: PathLike) -> list[list[str]]:
    """The words on each line of a text, or in each item of a JSON list. Numbers in JSON are passed over."""
    with _text_of(path) as text:
        if not text.lstrip().startswith("["):
            return [cells for _, cells in _records(text)]
        items = [item if isinstance(item, list) else [item] for item in _document(text)]
        return [[word for word in item if isinstance(word, str)] for item in items]


def benchmark_kind(path: Path) -> str | None:
    """Which kind of test a file plainly is, going by its start."""
    with suppress(InputError, csv.Error), open_source(path) as source:
        head = source.head[: 1 << 14].decode(errors="replace")
        if re.match(r'\s*"?: *\w.*[\r\n]+(\S+[ \t,;]+){3}\S+\s', head):
            return ANALOGIES
        if source.suffix == ".json" and all(re.search(f'"{key}"\\s*:\\s*([{{]\\s*"|\\[\\s*")', head) for key in SETS):
            return ASSOCIATION
        pairs = _scored_pairs(head.rpartition("\n")[0]) if "\0" not in head else []
        firsts, seconds = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
        are_words = all(word[:1].isalpha() for word in firsts | seconds)
        if len(pairs) >= 10 and are_words and firsts & seconds and 4 * len(seconds) > len(pairs) > len(firsts):
            return SIMILARITY
    return None
