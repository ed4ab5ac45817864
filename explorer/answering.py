"""Answers what is typed in the window's search box, once any model has had its turn."""

from dataclasses import replace

from explorer.arrays import Array
from explorer.errors import InputError
from explorer.progress import Progress, silent
from explorer.search.expression import CLEAR_OPERATOR, VECTOR, Query, UnknownLabelError, parse
from explorer.search.finding import Finding, SearchOptions, find
from explorer.search.phrases import phrase_query
from explorer.space import Space
from explorer.study import TEXTS
lazy from explorer.analysis.keywords import keyword_matches


def needs_model(space: Space, text: str, *, progress: Progress = silent) -> bool:
    """In a space with a model, only a whole label, a vector or a sum of labels is not a sentence."""
    if space.study.embedder is None or not text.strip() or VECTOR.fullmatch(text.strip()):
        return False
    if space.labels.find(text) is not None:
        return False
    try:
        is_sum = CLEAR_OPERATOR.search(text) and not space.is_numbered and parse(text, space.labels).is_expression
    except InputError:
        return True
    return not is_sum


def answer(
    space: Space, question: str | Query, options: SearchOptions, among: Array | None, *, progress: Progress = silent
) -> Finding:
    try:
        finding = find(space, question, options, among)
    except UnknownLabelError as error:
        # Several words are a phrase, unless they are a sum or nearly a label.
        text = str(question)
        if len(text.split()) < 2 or CLEAR_OPERATOR.search(text) or any(" " in close for close in error.corrections):
            raise
        finding = find(space, phrase_query(text, space.labels), options, among)
    query, embedder = finding.query, space.study.embedder
    if query.phrase and query.vector and embedder and embedder.kind == TEXTS:
        return replace(finding, keywords=keyword_matches(space, query.phrase, options.k, among))
    return finding
