"""The text that all the lessons work on, and the popover that changes it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from explorer.errors import counted, visible
from explorer.gui import dialogs
from explorer.gui.runner import Runner
from explorer.gui.widgets import STRETCH, button, column, label, row
from explorer.gui.workspace import Workspace
from explorer.jobs.late import job_named
from explorer.jobs.worker import Worker
from explorer.lessons.sentences import SENTENCES

if TYPE_CHECKING:
    from explorer.lessons.text import Text


class Classroom(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.state = workspace.state
        self.text: Text
        self.name = ""
        self.typing, self.reading = Runner(self), Runner(self, Worker(workspace.shared_folder))
        self.typing.submit(
            job_named("lessons.loading.first_text"), self._take, self.state.complain, "Loading the trainer…"
        )

    @property
    def is_ready(self) -> bool:
        return bool(self.name)

    @property
    def toy_remark(self) -> str:
        if self.text.toy is self.text:
            return ""
        return f" To fit in the picture, only {counted(len(self.text.toy.words), 'word')} of the text take part."

    def use_sentences(self, sentences: str) -> None:
        self.reading.cancel()
        self.typing.submit(job_named("lessons.text.typed_text", sentences), self._take, self.state.complain, "Reading…")

    def use_file(self, path: Path) -> None:
        self.reading.cancel()
        take = partial(self._take, name=visible(path.name))
        self.reading.submit(job_named("lessons.text.file_text", path), take, self.state.complain, "Reading…")

    def _take(self, text: Text, name: str = "") -> None:
        if self.is_ready:
            self.state.noticed.emit(None)
        size = f"{'' if text.is_whole else 'the first '}{counted(int(text.counts.sum()), 'word')}"
        self.text, self.name = text, f"{name or counted(len(text.line_starts), 'sentence')}, {size}"
        self.changed.emit()


class LessonPage(QWidget):
    """Follows the classroom's text, but only while it is in view."""

    def __init__(self, classroom: Classroom) -> None:
        super().__init__()
        self.classroom, self.state = classroom, classroom.state
        self._loaded: Text | None = None
        self._runner = Runner(self)
        classroom.changed.connect(self._catch_up)

    def load(self, text: Text) -> None:
        raise NotImplementedError

    def work_out(
        self, job: Callable[[], Any], done: Callable[[Any], object], failed: Callable[[Exception], object] | None = None
    ) -> None:
        """Off the window's thread, in place of whatever was asked for before."""
        self._runner.cancel()
        self._runner.submit(lambda progress: job(), done, failed or self.classroom.state.complain)

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible() and self._loaded is not self.classroom.text:
            self._loaded = self.classroom.text
            self.load(self._loaded)


class TextPopover(QFrame):
    def __init__(self, classroom: Classroom, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popover")
        self.sentences = QPlainTextEdit(SENTENCES.strip(), tabChangesFocus=True)
        self.sentences.setAccessibleName("Sentences")
        self.sentences.setMinimumSize(380, 340)
        self.setFocusProxy(self.sentences)

        def closing(action: Callable[[], object]) -> Callable[[], object]:
            return lambda: (self.close(), action())

        self.use = button(
            "Use these", closing(lambda: classroom.use_sentences(self.sentences.toPlainText())), role="primary"
        )
        reset = button(
            "Reset", lambda: self.sentences.setPlainText(SENTENCES.strip()), "Bring back the first sentences"
        )
        file = button("A file…", closing(lambda: dialogs.choose_text(parent, classroom.use_file)))
        folder = button("A folder…", closing(lambda: dialogs.choose_texts(parent, classroom.use_file)))
        self.setLayout(
            column(
                label("A sentence on each line", "strong"),
                self.sentences,
                row(reset, STRETCH, self.use),
                row(label("Or your own corpus:", "muted"), STRETCH, file, folder),
                margin=12,
            )
        )
