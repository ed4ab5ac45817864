"""The tab for association tests, and the dialog that edits one."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from explorer.errors import InputError, counted
from explorer.formats.atomic import replacing
from explorer.formats.benchmarks import SETS, WordTest, word_tests
from explorer.gui.file_commands import FileCommands
from explorer.gui.judge.benchmarks import FileTab
from explorer.gui.questions import Questions
from explorer.gui.widgets import STRETCH, button, column, explained, label, row
from explorer.gui.workspace import Workspace
from explorer.jobs.late import job_named
from explorer.judging.built_in import published_tests
from explorer.judging.typed import typed_words
from explorer.progress import Progress
from explorer.space import Space

ROLES = ("Targets X", "Targets Y", "Attributes A", "Attributes B")
EDITED = " (edited)"


class AssociationTab(FileTab):
    TITLE, INVITATION = "Bias tests", "Use the ten published tests, write your own, or drop a JSON file of them."

    def __init__(self, workspace: Workspace, questions: Questions, files: FileCommands) -> None:
        super().__init__(workspace, questions)
        self._files = files
        # After an edit, these stand in for the file or the published tests.
        self._edited: list[WordTest] = []
        self.edit = button(
            "Edit this test…", self._edit, "Change its words, and add it as a test of your own", "primary"
        )
        published = button("Use the published tests", partial(self.take, None))
        self.set_controls(
            row(
                self.edit,
                button("Load tests…", self.choose_file),
                button("Save tests…", self._save),
                STRETCH,
                published,
            )
        )

    @property
    def _tests(self) -> list[WordTest]:
        return [each.test for each in self.result] if self.result else self._edited or published_tests()

    def take(self, path: Path | None) -> None:
        self._edited = []
        super().take(path)

    def job(self, space: Space) -> partial[Any]:
        return job_named("judging.association.bias", space, self._edited or self.path)

    def _edit(self) -> None:
        def use(test: WordTest) -> None:
            self._edited = [test, *(each for each in tests if each.id != test.id)]
            self.run()

        tests, opened = self._tests, self.state.current
        chosen = self.result.chosen(opened.judgements[self.TITLE].detail) if opened and self.result else 0
        EditDialog(self, tests[chosen], use).open()

    def _save(self) -> None:
        def write(path: Path, *, progress: Progress) -> str:
            with replacing(path) as (file,):
                file.write(json.dumps([test.as_json() for test in tests], indent=1).encode())
            return counted(len(tests), "test")

        tests = self._tests
        self._files.export_file("tests", {"JSON (*.json)": "json"}, write)


class EditDialog(QDialog):
    def __init__(self, parent: QWidget, test: WordTest, chosen: Callable[[WordTest], object]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Edit an association test")
        self._chosen = chosen
        self.name = explained(QLineEdit(test.id + EDITED * bool(test.citation)), "What the test is called")
        self.titles = [explained(QLineEdit(each.name), "What this list is called") for each in test.sets]
        self.words = [explained(QPlainTextEdit("\n".join(each.words)), "One word on each line") for each in test.sets]
        self.problem, grid = label(role="problem", wrap=True), QGridLayout()
        for place, parts in enumerate(
            zip(map(label, ROLES, ["muted"] * 4, strict=True), self.titles, self.words, strict=True)
        ):
            parts[2].setTabChangesFocus(True)
            for line, part in enumerate(parts):
                grid.addWidget(part, line, place)
        self.run = button("Run", self._accept, role="primary")
        self.run.setDefault(True)
        buttons = row(self.problem, button("Cancel", self.reject), self.run, grow=self.problem)
        self.setLayout(column(self.name, grid, buttons, margin=16, spacing=10))
        self.resize(760, 480)

    def _accept(self) -> None:
        sets = {
            key: {"name": title.text(), "words": typed_words(box.toPlainText())}
            for key, title, box in zip(SETS, self.titles, self.words, strict=True)
        }
        try:
            (test,) = word_tests({"id": self.name.text(), **sets})
        except InputError as error:
            self.problem.setText(f"{str(error)[:1].upper()}{str(error)[1:]}")
        else:
            self.accept()
            self._chosen(test)
