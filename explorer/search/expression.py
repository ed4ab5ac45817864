"""Turns `0.5*king - man + woman` into weighted rows.

    sum     = [sign] product {sign product}
    product = [number "*"] (label | quoted label | "(" sum ")")

Labels can hold spaces and operators (`new york`, `c++`), so the parser asks the vocabulary where each one ends.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from explorer.errors import InputError, quoted, shortened
from explorer.labels import Labels

LONGEST_EXPRESSION = 1000
DEEPEST_NESTING = 20
# Bounds the vocabulary look-ups for one label. A label with more words or signs than this can be quoted.
MOST_LABEL_PARTS = 8

SIGNS = {"+": 1.0, "-": -1.0, "−": -1.0, "–": -1.0}
QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’"}
WEIGHT = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*[*×]\s*(?=\S)", re.ASCII)
LABEL_END = re.compile(r"(?<=\S)(?=\s*(?:[-+−–)]|$))")
# Without one of these, a hyphen is more likely part of a misspelt label than a minus.
CLEAR_OPERATOR = re.compile(r"[+*×−]|\s[-–]|[-–]\s")
UNKNOWN_LABEL = re.compile(r".+?(?=\s+[-–]|[-–]\s|\s*[+−)]|\s*$)", re.DOTALL)
VECTOR = re.compile(r"\[([-+\d.eE,\s]*)\]")
LAST_OPERAND = re.compile(r"(?:^|\s[-+−–]\s*|[+*×(]\s*)(?!.*(?:\s[-+−–]|[+*×(]))")


class UnknownLabelError(InputError):
    """A query names a label that the space lacks. `corrections` maps close spellings to the mended query."""

    def __init__(self, cause: str, cure: str, corrections: dict[str, str]) -> None:
        super().__init__(cause, cure, corrections)
        self.cause, self.cure, self.corrections = cause, cure, corrections

    def __str__(self) -> str:
        return f"{self.cause} {self.cure}"


@dataclass(frozen=True)
class Term:
    row: int
    weight: float = 1.0


@dataclass(frozen=True)
class Query:
    terms: tuple[Term, ...]
    notes: tuple[str, ...] = ()
    # A vector that was typed in, which stands in place of terms.
    vector: tuple[float, ...] = ()
    # The sentence, or the name of the photo, that the terms or the vector stand for.
    phrase: str = ""

    @property
    def rows(self) -> list[int]:
        return list(dict.fromkeys(term.row for term in self.terms))

    @property
    def is_one_label(self) -> bool:
        return len(self.terms) == 1 and self.terms[0].weight == 1 and not self.phrase

    @property
    def is_expression(self) -> bool:
        return bool(self.terms) and not self.is_one_label and not self.phrase

    def text(self, labels: Labels) -> str:
        """The query written out, in a form that parses to the same labels and weights."""
        if self.is_one_label:
            return labels.names[self.terms[0].row]
        if self.phrase or self.vector:
            return self.phrase or str(list(self.vector))
        parts = []
        for term in self.terms:
            weight = "" if abs(term.weight) == 1 else f"{abs(term.weight):g}*"
            parts += ["-" if term.weight < 0 else "+", weight + as_operand(labels.names[term.row])]
        return " ".join(parts[1:] if parts[0] == "+" else parts)


def as_operand(label: str) -> str:
    """The label as it is typed inside an expression."""
    return label if re.fullmatch(r"\w[\w.'-]*", label) else '"' + label.replace('"', '""') + '"'


def parse(text: str, labels: Labels) -> Query:
    text = text.encode(errors="replace").decode()
    parser = _Parser(text.strip(), labels)
    whole = labels.find(text)
    if whole is None and parser.text:
        whole = parser.look_up(parser.text)
    if whole is None and (numbers := VECTOR.fullmatch(parser.text)):
        with suppress(ValueError):
            if vector := tuple(map(float, numbers[1].replace(",", " ").split())):
                return Query((), vector=vector)
    terms = [Term(whole)] if whole is not None else parser.expression()
    return Query(tuple(terms), tuple(dict.fromkeys(parser.notes)))


def analogy_text(a: str, b: str, c: str) -> str:
    """A is to B as C is to ?, as an expression."""
    return f"{as_operand(b)} - {as_operand(a)} + {as_operand(c)}"


def completions(text: str, labels: Labels) -> Sequence[str]:
    """Ways to finish the text: as one label if any starts so, otherwise by finishing its last operand."""
    if not text.strip():
        return []
    if whole := labels.completions(text.lstrip()):
        return whole
    last = LAST_OPERAND.search(text[:LONGEST_EXPRESSION])
    if last is None or not 0 < last.end() < len(text):
        return []
    return [text[: last.end()] + as_operand(label) for label in labels.completions(text[last.end() :])]


class _Parser:
    def __init__(self, text: str, labels: Labels) -> None:
        self.text = text
        self.labels = labels
        self.position = 0
        self.notes: list[str] = []

    def expression(self) -> list[Term]:
        if not self.text:
            raise InputError("Type a label, or an expression such as king - man + woman.")
        if len(self.text) > LONGEST_EXPRESSION:
            raise InputError(f"The query is not a label, and is over {LONGEST_EXPRESSION:,} characters. Shorten it.")
        terms = self.sum(depth=0)
        if self.peek():
            raise InputError(f"Expected + or - before {quoted(self.text[self.position :])}.")
        return terms

    def sum(self, depth: int) -> list[Term]:
        terms: list[Term] = []
        while not terms or self.peek() in SIGNS:
            sign = 1.0
            if self.peek() in SIGNS and (terms or not self.starts_signed_label()):
                sign = SIGNS[self.peek()]
                self.position += 1
            terms += self.product(sign, depth)
        return terms

    def product(self, weight: float, depth: int) -> list[Term]:
        if not self.peek():
            raise InputError(f"A label is missing at the end of {quoted(self.text)}.")
        if number := WEIGHT.match(self.text, self.position):
            weight *= float(number[1])
            self.position = number.end()
        row = self.quoted_label()
        if row is None:
            row = self.bare_label()
        if row is not None:
            return [Term(row, weight)]
        if self.peek() == "(":
            return [replace(term, weight=term.weight * weight) for term in self.group(depth + 1)]
        raise self.unreadable_operand()

    def group(self, depth: int) -> list[Term]:
        if depth > DEEPEST_NESTING:
            raise InputError(f"Brackets are nested more than {DEEPEST_NESTING} deep. Remove some.")
        self.position += 1
        terms = self.sum(depth)
        if self.peek() != ")":
            raise InputError(f"A closing bracket is missing in {quoted(self.text)}.")
        self.position += 1
        return terms

    def quoted_label(self) -> int | None:
        close = QUOTES.get(self.peek())
        match = close and re.compile(f".((?:[^{close}]|{close}{close})*){close}").match(self.text, self.position)
        if not close or not match or not LABEL_END.match(self.text, match.end()):
            return None
        label = match[1].replace(close * 2, close)
        row = self.look_up(label)
        if row is None:
            raise self.unknown(label, match.end())
        self.position = match.end()
        return row

    def bare_label(self) -> int | None:
        """Takes the longest label that an operator or the end of the text follows."""
        for end in reversed(self.label_ends()):
            if (row := self.look_up(self.text[self.position : end])) is not None:
                self.position = end
                return row
        return None

    def label_ends(self) -> list[int]:
        ends = [match.start() for match in LABEL_END.finditer(self.text, self.position + 1)]
        if not CLEAR_OPERATOR.search(self.text):
            ends = [end for end in ends if self.text[end : end + 1] not in SIGNS]
        return ends[:MOST_LABEL_PARTS]

    def starts_signed_label(self) -> bool:
        """Whether a leading sign belongs to a label, as in `-lrb- + x`."""
        ends = [end for end in self.label_ends() if end > self.position + 1]
        return any(self.text[self.position : end] in self.labels for end in ends)

    def look_up(self, label: str) -> int | None:
        row = self.labels.find_named(label)
        if row is not None and self.labels[row] != label and self.labels.find_folded(label) is not None:
            self.notes.append(f"There is no {quoted(label)}, so {quoted(self.labels[row])} was used.")
        return row

    def peek(self) -> str:
        while self.text[self.position : self.position + 1].isspace():
            self.position += 1
        return self.text[self.position : self.position + 1]

    def unreadable_operand(self) -> InputError:
        match = UNKNOWN_LABEL.match(self.text, self.position)
        if not match or self.peek() in (*SIGNS, ")"):
            return InputError(f"A label is missing before {quoted(self.text[self.position :])}.")
        if re.search("[*×]", match[0]):
            return InputError(f"Cannot read {quoted(match[0])}. A weight goes before its label, as in 0.5*king.")
        return self.unknown(match[0], match.end())

    def unknown(self, label: str, end: int) -> UnknownLabelError:
        before, after = self.text[: self.position], self.text[end:]
        corrections = {
            close: before + as_operand(close) + after if before or after else close
            for close in self.labels.close_spellings(label)
        }
        parts = re.split(r"[-\s]+", label)
        if 1 < len(parts) <= MOST_LABEL_PARTS and all(part in self.labels for part in parts):
            cure = f"To combine labels, put a sign and spaces between them: {shortened(' + '.join(parts))}."
        elif corrections:
            cure = f"Close spellings: {', '.join(map(shortened, corrections))}."
        else:
            cure = "No label is spelt like it."
        return UnknownLabelError(f"{quoted(label)} is not in this space.", cure, corrections)
