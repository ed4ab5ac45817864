"""Which of a space's columns says in words what its rows are."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.columns import column_text
from explorer.space import Space

# Labels of more words than this, on average, are texts.
MOST_WORDS_IN_A_LABEL = 2.5


def descriptions(space: Space) -> pa.Array | pa.ChunkedArray | None:
    """The labels, unless they are numbers or codes and a column has words."""
    labels = None if space.is_numbered else space.labels.names.arrow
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


def are_sentences(texts: pa.Array | pa.ChunkedArray) -> bool:
    return pc.mean(pc.list_value_length(pc.utf8_split_whitespace(_spread(texts)))).as_py() > MOST_WORDS_IN_A_LABEL
