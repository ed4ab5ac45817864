"""Names for regions: typical members where the rows are words, and distinctive terms where they are texts."""

from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.analysis.descriptions import are_sentences, descriptions
from explorer.analysis.regions import Regions
from explorer.analysis.terms import distinctive_terms, terms_of
from explorer.arrays import evenly_spaced
from explorer.columns import column_text
from explorer.space import Space
from explorer.stems import shared_start

TERMS = 3
SAMPLED_TEXTS, LONGEST_TEXT = 30_000, 300


def region_names(space: Space, regions: Regions) -> list[tuple[str, ...]]:
    """A few terms for each region, best first."""
    texts = descriptions(space)
    if texts is None or not regions.all:
        choices: list[list[str]] = [[] for _ in regions.all]
    elif are_sentences(texts):
        choices = _distinctive_terms(texts, regions)
    else:
        found = iter(column_text(texts.take([row for each in regions.all for row in each.exemplars])).to_pylist())
        choices = [list(islice(found, len(region.exemplars))) for region in regions.all]
    names: list[tuple[str, ...]] = []
    leads: set[tuple[int, str]] = set()
    for region, terms in zip(regions.all, choices, strict=True):
        # On the map the first term stands out, so two regions of a level do not share it.
        chosen = _varied(sorted(terms, key=lambda term: (region.level, term) in leads))
        names.append(chosen or (f"Region {len(names) + 1}",))
        leads.add((region.level, names[-1][0]))
    return names


def _distinctive_terms(texts: pa.Array | pa.ChunkedArray, regions: Regions) -> list[list[str]]:
    rows = evenly_spaced(np.arange(len(texts)), SAMPLED_TEXTS)
    terms = terms_of(pc.utf8_slice_codeunits(column_text(texts.take(rows)), 0, LONGEST_TEXT))
    found: dict[int, list[str]] = {}
    for owners in regions.owners:
        found |= distinctive_terms(terms, owners[regions.homes[rows]], 2 * TERMS)
    return [found.get(number, []) for number in range(len(regions.all))]


def _varied(terms: list[str]) -> tuple[str, ...]:
    """Leaves out a term that is only another form of an earlier one."""
    chosen: list[str] = []
    for term in terms:
        stem = max(min(len(term), 5), 1)
        is_new = all(shared_start(term.lower(), old.lower()) < min(stem, max(len(old), 3)) for old in chosen)
        if term.strip() and is_new and term not in chosen:
            chosen.append(term)
        if len(chosen) == TERMS:
            break
    return tuple(chosen)
