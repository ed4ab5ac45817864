"""Loads or compiles the lessons' kernels ahead of time, so that no lesson waits for them."""

from explorer.lessons.sentences import SENTENCES
from explorer.lessons.text import Text, typed_text
from explorer.lessons.toy import Toy
from explorer.progress import Progress, silent


def first_text(*, progress: Progress = silent) -> Text:
    text = typed_text(SENTENCES)
    for method, loss in (("skipgram", "hierarchical"), ("glove", "glove")):
        Toy.of(text, method, loss, 2).played(1, 0.1)
    return text
