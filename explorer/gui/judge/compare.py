"""The tab that sets another open space beside this one."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit

from explorer.errors import InputError
from explorer.gui.file_commands import FileCommands
from explorer.gui.judge.linked_maps import LinkedMaps
from explorer.gui.judge.tab import Tab
from explorer.gui.open_space import OpenSpace
from explorer.gui.questions import Questions
from explorer.gui.state import notice_of
from explorer.gui.widgets import STRETCH, button, choice, explained, label, narrowed, refill, row
from explorer.gui.workspace import Workspace
from explorer.jobs.late import job_named
from explorer.judging.sections import DETAIL, Link
from explorer.space import Space


class CompareTab(Tab):
    TITLE = "Compare"
    INVITATION = "Open a second space, from another model, corpus or seed, and press Compare."

    def __init__(self, workspace: Workspace, questions: Questions, files: FileCommands) -> None:
        maps = LinkedMaps(workspace.state)
        super().__init__(workspace, questions, maps)
        self.maps = maps
        maps.chosen.connect(lambda at: self.follow(Link(DETAIL, at)))
        self._others: list[OpenSpace] = []
        self.other = narrowed(choice({}, "The space to set beside this one"), 22)
        self.other.setPlaceholderText("No other space is open")
        self.start = button("Compare", self.run, role="primary")
        self.finder = explained(QLineEdit(placeholderText="Find a label"), "Show its neighbours in both")
        self.finder.setAcceptDrops(False)
        self.finder.returnPressed.connect(self._find)
        self.colour = button("Colour the map by overlap", self._colour)
        opening = button("Open a file…", files.open)
        self.set_controls(
            row(label("Against", "muted"), self.other, self.start, opening, STRETCH, self.finder, self.colour)
        )
        self.state.spaces_changed.connect(self._list_others)

    def job(self, space: Space) -> partial[Any] | None:
        if not self._others or not self.state.current:
            return None
        other = self._others[self.other.currentIndex()]
        return job_named(
            "judging.comparison.compare", space, other.space, names=(self.state.current.name, other.name), maps=True
        )

    def show_result(self, result: Any) -> None:
        self._list_others()
        for widget in (self.finder, self.colour):
            widget.setEnabled(result is not None)
        if result and self.state.current:
            detail = self.state.current.judgements[self.TITLE].detail
            self.maps.show_comparison(result, int(result.changed[0]) if detail is None else detail)

    def _list_others(self) -> None:
        before = self._others[self.other.currentIndex()] if self._others else None
        self._others = [each for each in self.state.spaces if each is not self.state.current]
        chosen = self._others.index(before) if before in self._others else len(self._others) - 1
        refill(self.other, {str(at): each.name for at, each in enumerate(self._others)}, str(chosen))
        self.start.setEnabled(bool(self._others))

    def _find(self) -> None:
        try:
            position = self.result.position_of(self.finder.text())
        except InputError as error:
            self.banner.tell(notice_of(error))
        else:
            self.banner.tell(None)
            self.maps.show_everything()
            self.follow(Link(DETAIL, position))

    def _colour(self) -> None:
        if opened := self.state.current:
            self.workspace.colour_by(opened, f"overlap with {self.result.names[1]}", self.result.along)
