"""The tab for a direction that pairs of words define."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QGridLayout, QLineEdit

from explorer.formats.benchmarks import read_word_lines
from explorer.gui import dialogs
from explorer.gui.judge.tab import Tab
from explorer.gui.questions import Questions
from explorer.gui.state import notice_of
from explorer.gui.widgets import button, explained, label
from explorer.gui.workspace import Workspace
from explorer.jobs.late import job_named
from explorer.judging.built_in import JOBS, PAIRS
from explorer.judging.direction import HIDDEN
from explorer.judging.typed import pairs_text, typed_pairs, typed_words
from explorer.space import Space

LONGEST_LIST = 10_000_000


class DirectionTab(Tab):
    TITLE, INVITATION, RUNS_UNASKED = "Bias direction", "Type some pairs and some words, and press Enter.", True

    def __init__(self, workspace: Workspace, questions: Questions) -> None:
        super().__init__(workspace, questions)
        self.pairs = explained(QLineEdit(pairs_text(PAIRS)), "Pairs that differ in one way, each in the same order")
        self.words = explained(QLineEdit(", ".join(JOBS)), "The words to place along the direction")
        self.colour = button("Colour the map by it", self._colour, "Each row's cosine with the direction")
        self.remove = button("Remove it, in a new space", self._remove, HIDDEN)
        grid = QGridLayout()
        for line, (title, box, spell, action) in enumerate(
            (("Pairs", self.pairs, pairs_text, self.colour), ("Words", self.words, _words_text, self.remove))
        ):
            box.setMaxLength(LONGEST_LIST)
            box.setCursorPosition(0)
            box.setAcceptDrops(False)
            box.returnPressed.connect(self.run)
            load = button(
                "Load…", partial(dialogs.choose_text, self, partial(self._load, box, spell), f"Choose {title.lower()}")
            )
            for place, part in enumerate((label(title, "muted"), box, load, action)):
                grid.addWidget(part, line, place)
        grid.setColumnStretch(1, 1)
        self.set_controls(grid)

    def job(self, space: Space) -> partial[Any]:
        return job_named(
            "judging.direction.direction", space, typed_pairs(self.pairs.text()), typed_words(self.words.text())
        )

    def show_result(self, result: Any) -> None:
        for each in (self.colour, self.remove):
            each.setEnabled(result is not None and result.removal is None)

    def _load(self, box: QLineEdit, spell: Callable[[list[list[str]]], str], path: Path) -> None:
        def use(text: str) -> None:
            box.setText(text)
            box.setCursorPosition(0)
            self.run()

        self.workspace.preparing.submit(
            lambda progress: spell(read_word_lines(path)),
            use,
            lambda error: self.banner.tell(notice_of(error)),
            "Reading",
        )

    def _colour(self) -> None:
        if opened := self.state.current:
            self.workspace.colour_by(opened, self.result.name, self.result.along)

    def _remove(self) -> None:
        if opened := self.state.current:
            self.derive(
                job_named("judging.direction.without_direction", opened.space, self.result),
                f"without {self.result.name}",
            )


def _words_text(lines: list[list[str]]) -> str:
    return ", ".join(word for line in lines for word in line)
