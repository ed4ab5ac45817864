"""A phrase as the mean of its words, for a space that has no model."""

import pyarrow as pa

from explorer.errors import InputError, quoted
from explorer.labels import Labels
from explorer.search.expression import Query, Term
from explorer.words import words_in

MOST_WORDS = 300


def phrase_query(text: str, labels: Labels) -> Query:
    tokens = text.encode(errors="replace").decode().split()
    if len(tokens) > MOST_WORDS:
        raise InputError(f"A phrase can have up to {MOST_WORDS} words. Shorten it.")
    rows: list[int] = []
    unknown = []
    for token, parts in zip(tokens, words_in(pa.array(tokens, pa.large_string()), False).to_pylist(), strict=True):
        for word in [token] if labels.find_folded(token) is not None else filter(None, parts):
            if (row := labels.find_folded(word)) is None:
                unknown.append(quoted(word))
            else:
                rows.append(row)
    if not rows:
        raise InputError(f"No word of {quoted(text)} is in this space. If a model made its vectors, name the model.")
    notes = (f"Not known, and so left out: {', '.join(dict.fromkeys(unknown))}.",) if unknown else ()
    return Query(tuple(Term(row, 1 / len(rows)) for row in rows), notes, phrase=text.strip())
