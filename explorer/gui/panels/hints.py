"""The card that suggests what to try first on a sample."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.gui.questions import Questions
from explorer.gui.state import STEP_LESSON
from explorer.gui.widgets import button, column, framed, label

DROP_HINT = "Drop your own vectors, texts, event log or folder of photos anywhere in this window."
SHOP_QUERIES = ("sneakers for jogging", "something to keep me dry", "a present for a toddler")
GENERATED = "This catalogue is generated. The shop and its products do not exist."
CREDIT = "The sample was trained on text by Wikipedia's contributors (CC BY-SA)."


def sample_hints(questions: Questions, open_shop: Callable[[], object]) -> QWidget:
    tries: dict[str, Callable[[], object]] = {
        "1   See what is near “guitar”": partial(questions.ask, "guitar"),
        "2   Work out king − man + woman": partial(questions.ask, "king - man + woman"),
        "3   Watch one SGD step": partial(questions.state.set_lesson, STEP_LESSON),
    }
    shop = button("Or search a shop by meaning", open_shop, role="link")
    return _hints("Three things to try", tries, label(DROP_HINT, wrap=True), shop, label(CREDIT, "muted", wrap=True))


def shop_hints(questions: Questions, open_log: Callable[[], object]) -> QWidget:
    tries: dict[str, Callable[[], object]] = {f"“{text}”": partial(questions.ask, text) for text in SHOP_QUERIES}
    log = button("Or train a recommender on its log", open_log, role="link")
    return _hints("Searches to try", tries, log, label(GENERATED, "muted", wrap=True))


def _hints(title: str, tries: dict[str, Callable[[], object]], *below: QWidget) -> QWidget:
    links = [button(text, action, role="link") for text, action in tries.items()]
    card = framed(column(label(title, "strong"), *links, margin=12, spacing=6), "chart")
    return framed(column(card, *below, spacing=12))
