"""The Learn page, which holds the lessons. Each is imported and made when it is first opened."""

from importlib import import_module
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from explorer.gui.learn.classroom import Classroom, TextPopover
from explorer.gui.widgets import ElidedLabel, button, column, drop_down_from, framed, label, row
from explorer.gui.workspace import Workspace

# Each has a module with a class `Page`.
LESSONS = {
    "one_hot": "One-hot or dense",
    "pairs": "Pairs",
    "network": "The network",
    "step.page": "One step",
    "counts": "Counts",
}
LOADING = "Loading the trainer…"


class LearnPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._state, self.classroom = workspace.state, Classroom(workspace, self)
        self.lessons: dict[str, Any] = {}
        self.tabs = QTabBar(drawBase=False, usesScrollButtons=False, expanding=False)
        for number, title in enumerate(LESSONS.values(), 1):
            self.tabs.addTab(f"{number}  {title}")
        self.tabs.currentChanged.connect(lambda index: self._state.set_lesson(list(LESSONS)[index]))
        self.text_name = ElidedLabel(role="muted")
        self.text_name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.popover = TextPopover(self.classroom, self)
        self.change = button("Change the text…", self._open_popover, "Edit the sentences, or use your own corpus")
        bar = row(self.tabs, self.text_name, self.change, grow=self.text_name)
        bar.setContentsMargins(4, 2, 12, 0)
        self._stack = QStackedWidget()
        self._stack.addWidget(loading := label(LOADING, "muted"))
        loading.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(framed(bar, "topBar"), self._stack, spacing=0, grow=self._stack))
        self.first_focus = self.tabs

        workspace.offers.lesson_text_offered.connect(self.classroom.use_file)
        for signal in (self.classroom.changed, self.classroom.reading.status_changed, self._state.lesson_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _open_popover(self) -> None:
        drop_down_from(self.change, self.popover)
        self.popover.setFocus()

    def _refresh(self) -> None:
        name, status = self._state.lesson, self.classroom.reading.status
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(list(LESSONS).index(name))
        self.text_name.setText(status.text if status else self.classroom.name)
        if self.classroom.is_ready:
            if name not in self.lessons:
                self.lessons[name] = import_module(f"explorer.gui.learn.{name}").Page(self.classroom)
                self._stack.addWidget(self.lessons[name])
            self._stack.setCurrentWidget(self.lessons[name])
