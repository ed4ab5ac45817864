"""The card that suggests what to try first on the sample."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.gui.questions import Questions
from explorer.gui.state import STEP_LESSON
from explorer.gui.widgets import button, column, framed, label

DROP_HINT = "To explore your own vectors, or to train on a text, drop the file anywhere in this window."
CREDIT = "The sample was trained on text by Wikipedia's contributors (CC BY-SA)."


def hints(questions: Questions) -> QWidget:
    tries: dict[str, Callable[[], object]] = {
        "1   See what is near “guitar”": partial(questions.ask, "guitar"),
        "2   Work out king − man + woman": partial(questions.ask, "king - man + woman"),
        "3   Watch one SGD step": partial(questions.state.set_lesson, STEP_LESSON),
    }
    links = [button(title, action, role="link") for title, action in tries.items()]
    card = framed(column(label("Three things to try", "strong"), *links, margin=12, spacing=6), "chart")
    return framed(column(card, label(DROP_HINT, wrap=True), label(CREDIT, "muted", wrap=True), spacing=12))
