"""The card over the sample that suggests what to try first."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from explorer.gui.questions import Questions
from explorer.gui.state import LEARN
from explorer.gui.widgets import STRETCH, button, column, icon_button, label, row
from explorer.gui.workspace import SAMPLE, Workspace


class Hints(QFrame):
    def __init__(self, workspace: Workspace, questions: Questions) -> None:
        super().__init__(objectName="card")
        self._workspace, self._state = workspace, workspace.state
        tries: dict[str, Callable[[], object]] = {
            "Click any word, or look up “guitar”": partial(questions.ask, "guitar"),
            "Ask for king − man + woman": partial(questions.ask, "king - man + woman"),
            "Watch one SGD step move the vectors": partial(self._state.set_page, LEARN),
        }
        self.setLayout(
            column(
                row(label("Three things to try", "strong"), STRETCH, icon_button("close", "Dismiss", self._dismiss)),
                *(button(title, action, role="link") for title, action in tries.items()),
                label("Drop your own vectors or a text\nanywhere in this window.", "muted"),
                margin=10,
                spacing=2,
            )
        )
        self._wanted = not workspace.preferences.hints_dismissed
        self._state.focus_changed.connect(self._refresh)
        self.hide()

    def recall(self) -> None:
        self._wanted = True
        self._workspace.open_sample()

    def _dismiss(self) -> None:
        self._wanted = False
        self._workspace.preferences.dismiss_hints()
        self.hide()

    def _refresh(self) -> None:
        opened = self._state.current
        self.setVisible(self._wanted and opened is not None and opened.origin == SAMPLE and not self._state.focus)
