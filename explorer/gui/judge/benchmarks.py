"""The tabs that score a space on a file: analogies and word similarity."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QSpinBox

from explorer.gui import dialogs
from explorer.gui.judge.tab import Tab
from explorer.gui.questions import Questions
from explorer.gui.widgets import STRETCH, button, explained, label, row
from explorer.gui.workspace import Workspace
from explorer.jobs.late import job_named
from explorer.judging.analogies import USUAL_TOP
from explorer.space import Space


class FileTab(Tab):
    RUNS_UNASKED = True
    path: Path | None = None

    def take(self, path: Path | None) -> None:
        self.path = path
        self.run()

    def choose_file(self) -> None:
        dialogs.choose_text(self, self.take, f"{self.TITLE}: choose a file")


class AnalogiesTab(FileTab):
    TITLE, INVITATION = "Analogies", "Drop a file of questions in Google's format, or use the built-in ones."

    def __init__(self, workspace: Workspace, questions: Questions) -> None:
        super().__init__(workspace, questions)
        self.top = QSpinBox(minimum=1, maximum=2**31 - 1, value=USUAL_TOP, singleStep=10_000, suffix=" rows")
        explained(self.top, "Published figures usually take only the 30,000 commonest words as questions and answers.")
        self.top.setGroupSeparatorShown(True)
        self.top.setKeyboardTracking(False)
        self.top.valueChanged.connect(lambda: self.run())
        files = (
            button("Choose questions…", self.choose_file, role="primary"),
            button("Use the built-in set", partial(self.take, None)),
        )
        self.set_controls(row(*files, STRETCH, label("Among the first", "muted"), self.top))

    def job(self, space: Space) -> partial[Any]:
        return job_named("judging.analogies.evaluate", space, self.path, self.top.value())


class SimilarityTab(FileTab):
    TITLE = "Similarity"
    INVITATION = "Drop a file such as WordSim-353 or SimLex-999, with two words and a score on each line."

    def __init__(self, workspace: Workspace, questions: Questions) -> None:
        super().__init__(workspace, questions)
        self.set_controls(row(button("Choose scored pairs…", self.choose_file, role="primary"), STRETCH))

    def job(self, space: Space) -> partial[Any] | None:
        return job_named("judging.similarity.word_similarity", space, self.path) if self.path else None
