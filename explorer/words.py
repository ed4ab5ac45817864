"""The words in a token, which is whatever stands between two spaces."""

import pyarrow as pa
import pyarrow.compute as pc

FOLDING = (
    ("\u00ad", ""),
    ("’", "'"),
    # Lower-casing Turkish İ leaves a dot that no other spelling of the word has.
    ("i\u0307", "i"),
    # U+FFFD and the zero-width joiners stay, so that they do not cut a word in two.
    (r"[^\pL\pM\pN_'\-\x{FFFD}\x{200C}\x{200D}]+|--+", " "),
)
LOOSE_ENDS = r"['_-]* ['_ -]*|^['_-]+|['_-]+$"
UNSPACED_SCRIPTS = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"


def words_in(tokens: pa.Array, tokenised: bool) -> pa.Array:
    """A list for each token: of the token itself if `tokenised`, and otherwise of its words in lower case."""
    if not tokenised:
        needs_rules = pc.invert(pc.ascii_is_alnum(tokens))
        tokens = pc.replace_with_mask(pc.ascii_lower(tokens), needs_rules, _cleaned(tokens.filter(needs_rules)))
    return pc.ascii_split_whitespace(tokens)


def _cleaned(tokens: pa.Array) -> pa.Array:
    """With a space for punctuation. Apostrophes and hyphens inside a word stay."""
    tokens = pc.utf8_lower(pc.utf8_normalize(tokens, "NFC"))
    for pattern, replacement in FOLDING:
        tokens = pc.replace_substring_regex(tokens, pattern, replacement)
    unspaced = pc.match_substring_regex(tokens, UNSPACED_SCRIPTS)
    if pc.any(unspaced).as_py():
        from icu4py.breakers import WordBreaker

        spaced = [" ".join(WordBreaker(text, "")) for text in tokens.filter(unspaced).to_pylist()]
        tokens = pc.replace_with_mask(tokens, unspaced, pa.array(spaced, tokens.type))
    return pc.replace_substring_regex(tokens, LOOSE_ENDS, " ")
