"""The words in some texts, and those that set one group of the texts apart."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array
from explorer.words import words_in

GRAMMAR = (
    "about after all also and any are been before but can can't could did didn't does doesn't don't for from get got "
    "had has have her his how i'm i've into isn't it's its just may more much need not one only our out please she "
    "should such than that the their them then there they this too use want was were what when where which who why "
    "will with without would you your"
)


class Terms(NamedTuple):
    """Each pair of a text and a word in it, in order of text, with how often the word is there."""

    texts: Array
    words: Array
    counts: Array
    vocabulary: pa.Array


def terms_of(texts: pa.Array) -> Terms:
    split = pc.utf8_split_whitespace(texts)
    tokens = pc.list_flatten(split).dictionary_encode()
    lists = words_in(tokens.dictionary, tokenised=False).take(tokens.indices)
    holders = pc.list_parent_indices(split).to_numpy()[pc.list_parent_indices(lists).to_numpy()]
    words = pc.list_flatten(lists)
    filled = pc.not_equal(words, "")
    encoded, holders = words.filter(filled).dictionary_encode(), holders[filled.to_numpy(zero_copy_only=False)]
    size = max(len(encoded.dictionary), 1)
    pairs, counts = np.unique(holders * size + encoded.indices.to_numpy(), return_counts=True)
    return Terms(pairs // size, pairs % size, counts, encoded.dictionary)


def distinctive_terms(terms: Terms, groups: Array, most: int) -> dict[int, list[str]]:
    """A word scores by the share of a group's texts that have it, and by how much rarer it is overall.

    `groups` has a number for each text, from -1.
    """
    vocabulary, size = terms.vocabulary, max(len(terms.vocabulary), 1)
    is_word = pc.and_(pc.greater(pc.binary_length(vocabulary), 2), pc.match_substring_regex(vocabulary, r"\pL"))
    is_grammar = pc.is_in(vocabulary, pa.array(GRAMMAR.split(), vocabulary.type))
    useful = pc.and_not(is_word, is_grammar).to_numpy(zero_copy_only=False)[terms.words]
    homes, words = groups.astype(np.int64) + 1, terms.words[useful]
    pairs, counts = np.unique(homes[terms.texts[useful]] * size + words, return_counts=True)
    owner, word = np.divmod(pairs, size)
    share, overall = counts / np.bincount(homes)[owner], np.bincount(words)[word] / len(groups)
    order = np.lexsort((-share, -share * np.log(share / overall), owner))
    best = order[np.arange(len(order)) - np.searchsorted(owner, owner) < most]
    found: dict[int, list[str]] = {}
    for home, text in zip(owner[best].tolist(), vocabulary.take(word[best]).to_pylist(), strict=True):
        found.setdefault(home - 1, []).append(text)
    return found
