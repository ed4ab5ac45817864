"""The names under which a vector file's labels are looked for."""

import re
from pathlib import Path

from explorer.streams import Place, content_name

OWN_ENDINGS = (
    *(".vocab.txt", ".vocab", ".labels.txt", ".labels", "_labels.txt", "_vocab.txt"),
    *(".metadata.tsv", "_metadata.tsv", ".metadata.csv", "_metadata.csv"),
)
FOLDER_NAMES = ("tokenizer.json", "labels.txt", "vocab.txt", "vocab.json", "metadata.tsv", "meta.tsv", "metadata.csv")


def own_names(vectors: Place) -> list[str]:
    """Label files named after a vector file, in the order that they are tried."""
    stem = Path(content_name(vectors)).stem
    names = [stem + ending for ending in OWN_ENDINGS]
    # The Projector's convention, as in news_tensor.tsv and news_metadata.tsv.
    if shared := re.fullmatch(r"(.+[_.-])(tensors?|vectors|vecs)", stem):
        names.append(f"{shared[1]}metadata.tsv")
    return names
