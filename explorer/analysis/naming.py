"""Names for regions: typical members where the rows are words, and distinctive terms where they are texts."""

from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.analysis.regions import Regions
from explorer.arrays import Array, evenly_spaced
from explorer.columns import column_text
from explorer.space import Space
from explorer.stems import shared_start

TERMS = 3
SAMPLED_TEXTS, LONGEST_TEXT = 30_000, 300
# Labels of more words than this, on average, are texts.
MOST_WORDS_IN_A_LABEL = 2.5
GRAMMAR = (
    "about after all and any are been before but can could did does don for from get got had has have how into its "
    "just may more much need not one only our out please should that the their them then there they this too use "
    "want was were what when where which who why will with without would you your"
)


def region_names(space: Space, regions: Regions) -> list[tuple[str, ...]]:
    """A few terms for each region, best first."""
    texts = _descriptions(space)
    if texts is None or not regions.all:
        choices: list[list[str]] = [[] for _ in regions.all]
    elif _words_in(_spread(texts)) > MOST_WORDS_IN_A_LABEL:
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


def _descriptions(space: Space) -> pa.Array | pa.ChunkedArray | None:
    """The labels, unless they are numbers or codes and a column has words."""
    labels = None if space.is_numbered else space.labels.arrow
    if labels is not None and _wordiness(_spread(labels)) > 0.4:
        return labels
    columns = [each for each in space.metadata.columns if _is_text(each.type) and _wordiness(_spread(each)) > 0.4]
    return max(columns, key=lambda column: len(_spread(column).unique()), default=labels)


def _is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def _spread(texts: pa.Array | pa.ChunkedArray) -> pa.Array:
    return column_text(texts.take(np.linspace(0, len(texts) - 1, min(len(texts), 1000), dtype=int)))


def _wordiness(texts: pa.Array) -> float:
    return pc.mean(pc.match_substring_regex(texts, r"(^|\s)[\pL\pM'-]+[,.:;?!]?(\s|$)")).as_py()


def _words_in(texts: pa.Array) -> float:
    return pc.mean(pc.list_value_length(pc.utf8_split_whitespace(texts))).as_py()


def _distinctive_terms(texts: pa.Array | pa.ChunkedArray, regions: Regions) -> list[list[str]]:
    """A term scores by the share of the region's texts that have it, and by how much rarer it is elsewhere."""
    rows = evenly_spaced(np.arange(len(texts)), SAMPLED_TEXTS)
    sample = pc.utf8_lower(pc.utf8_slice_codeunits(column_text(texts.take(rows)), 0, LONGEST_TEXT))
    split = pc.split_pattern_regex(sample, r"[^\pL\pM]+")
    words = pc.list_flatten(split)
    useful = pc.and_(
        pc.greater(pc.binary_length(words), 2), pc.invert(pc.is_in(words, pa.array(GRAMMAR.split(), words.type)))
    )
    encoded = words.filter(useful).dictionary_encode()
    vocabulary = max(len(encoded.dictionary), 1)
    holders = pc.list_parent_indices(split).filter(useful).to_numpy()
    holders, terms = np.divmod(np.unique(holders * vocabulary + encoded.indices.to_numpy()), vocabulary)
    overall = np.bincount(terms) / len(rows)
    choices: list[list[str]] = [[] for _ in regions.all]
    for owners in regions.owners:
        homes: Array = owners[regions.homes[rows]].astype(np.int64) + 1
        pairs, counts = np.unique(homes[holders] * vocabulary + terms, return_counts=True)
        owner, term = np.divmod(pairs, vocabulary)
        share = counts / np.bincount(homes)[owner]
        order = np.lexsort((-share * np.log(share / overall[term]), owner))
        best = order[np.arange(len(order)) - np.searchsorted(owner, owner) < 2 * TERMS]
        for home, text in zip(owner[best].tolist(), encoded.dictionary.take(term[best]).to_pylist(), strict=True):
            if home:
                choices[home - 1].append(text)
    return choices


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
