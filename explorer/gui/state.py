"""What is open and what is being looked at. Panels talk to this, never to each other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from explorer.arrays import Array
from explorer.charting.style import Style
from explorer.gui.open_space import OpenSpace
from explorer.gui.theme import LIGHT, Theme
from explorer.gui.thumbnails import Thumbnails
from explorer.jobs.outcomes import JobFailedError
from explorer.search.finding import Finding

NEIGHBOURS, ANALOGY, TASTE = "neighbours", "analogy", "taste"
NEARBY, REGION_LIST, FILTER, INSPECT = "nearby", "regions", "filter", "inspect"
REPLACE, ADD, REMOVE, NARROW = "replace", "add", "remove", "narrow"
DUPLICATES, SCORE, RECOMMEND = "duplicates", "score", "recommend"
MAP, JUDGE, EMBED, TRAIN, LEARN = "map", "judge", "embed", "train", "learn"
FIRST_LESSON, STEP_LESSON = "one_hot", "step.page"
SAMPLE, SHOP = "Wikipedia sample", "Shop sample (generated)"


@dataclass(frozen=True)
class Notice:
    """Something to tell the user, with a button for each offer."""

    text: str
    problem: bool = False
    offers: Mapping[str, Callable[[], object]] = field(default_factory=dict)


def notice_of(error: Exception, **offers: Callable[[], object]) -> Notice:
    if isinstance(error, JobFailedError) and error.details:
        offers["Copy details"] = partial(QGuiApplication.clipboard().setText, error.details)
    return Notice(str(error), problem=True, offers=offers)


class State(QObject):
    spaces_changed = Signal()
    current_changed = Signal()
    layout_changed = Signal()
    # A figure for the neighbours kept has arrived.
    measured = Signal()
    style_changed = Signal()
    paint_changed = Signal()
    panels_changed = Signal()
    # The argument says whether the map should move to show the new focus.
    focus_changed = Signal(bool)
    selection_changed = Signal()
    # Rows that the map should fly to.
    rows_wanted = Signal(object)
    # An OpenSpace has gained work that is not saved.
    edited = Signal(object)
    hover_changed = Signal()
    page_changed = Signal()
    lesson_changed = Signal()
    theme_changed = Signal()
    # A Notice, or None to clear it.
    noticed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.spaces: list[OpenSpace] = []
        self.current: OpenSpace | None = None
        self.panel = NEARBY
        self.shows_table = False
        self.combining = REPLACE
        # What made the selection, for a panel that must know its own.
        self.selector: object = None
        self.tool = NEIGHBOURS
        self.hovered: int | None = None
        self.page = MAP
        self.lesson = FIRST_LESSON
        self.theme = LIGHT
        self.thumbnails = Thumbnails(self)

    @property
    def focus(self) -> Finding | None:
        return self.current.findings.get(self.tool) if self.current else None

    def complain(self, error: Exception, **offers: Callable[[], object]) -> None:
        self.noticed.emit(notice_of(error, **offers))

    def add(self, opened: OpenSpace) -> None:
        for old in [old for old in self.spaces if opened.origin and old.origin == opened.origin and not old.unsaved]:
            self._forget(old)
        self.spaces.append(opened)
        self.switch_to(opened)

    def remove(self, opened: OpenSpace) -> None:
        self._forget(opened)
        self.switch_to(opened.whole or (self.spaces[-1] if self.spaces else None))

    def replace(self, old: OpenSpace, new: OpenSpace) -> None:
        self.spaces.insert(self.spaces.index(old), new)
        self._forget(old)
        self.switch_to(new)

    def switch_to(self, opened: OpenSpace | None) -> None:
        if self.panel == SCORE and not (opened and opened.has_model):
            self.set_panel(NEARBY)
        self.current, self.hovered, self.selector, self.combining = opened, None, None, REPLACE
        self.spaces_changed.emit()
        self.current_changed.emit()
        self.focus_changed.emit(False)
        self.selection_changed.emit()

    def mark_edited(self, opened: OpenSpace) -> None:
        opened.edits += 1
        self.edited.emit(opened)
        self.spaces_changed.emit()

    def select(self, rows: Array | None, selector: object = None) -> None:
        """Rows are in order. Undo takes a run of selections by one selector as one step."""
        if opened := self.current:
            rows = rows if rows is not None and len(rows) else None
            if rows is not opened.selection:
                self._step_to(opened, rows, replacing=selector is not None and selector is self.selector)
            opened.selection, self.selector = rows, selector
            self.combining = REPLACE if rows is None else self.combining
            self.selection_changed.emit()

    def pick(self, rows: Array) -> None:
        """Combines rows, or a mask, with the selection. Rows that the filter dims are passed over."""
        if opened := self.current:
            picked, before = np.zeros((2, len(opened.space)), bool)
            picked[rows] = True
            if opened.paint and opened.paint.passing is not None:
                picked &= opened.paint.passing
            if opened.selection is not None and self.combining != REPLACE:
                before[opened.selection] = True
                picked = before | picked if self.combining == ADD else before & (picked ^ (self.combining == REMOVE))
            self.select(np.flatnonzero(picked))

    def invert_selection(self) -> None:
        if self.current and self.current.selection is not None:
            self.select(np.delete(np.arange(len(self.current.space)), self.current.selection))

    def go_within(self, opened: OpenSpace) -> None:
        """To a part of the current space, or back to the whole that it came from."""
        self._step_to(opened, opened.selection)
        self._return_to(opened)

    def can_undo(self, steps: int) -> bool:
        return self.current is not None and self.current.steps.can_move(-steps)

    def undo(self, steps: int = 1) -> None:
        """A negative count redoes."""
        if self.current and self.can_undo(steps):
            opened, rows = self.current.steps.move(-steps)
            opened.selection, self.selector = rows, None
            self.selection_changed.emit() if opened is self.current else self._return_to(opened)

    def name_selection(self, name: str, rows: Array | None) -> None:
        """Keeps rows under a name, or with None forgets that name."""
        if self.current:
            if rows is None:
                del self.current.named_selections[name]
            else:
                self.current.named_selections[name] = rows
            self.mark_edited(self.current)
            self.selection_changed.emit()

    def show_chart(self, opened: OpenSpace) -> None:
        """The wanted one, if it is ready."""
        if opened.wanted in opened.charts:
            opened.projection = opened.wanted
        if opened is self.current:
            self.layout_changed.emit()

    def set_finding(self, tool: str, finding: Finding | None, *, reveal: bool = False) -> None:
        assert self.current
        self.tool = tool
        if finding:
            self.current.findings[tool] = finding
        else:
            self.current.findings.pop(tool, None)
        self.focus_changed.emit(reveal)

    def set_tool(self, tool: str) -> None:
        if tool != self.tool:
            self.tool = tool
            self.focus_changed.emit(True)

    def set_style(self, style: Style) -> None:
        if self.current and style != self.current.style:
            self.current.style = style
            self.style_changed.emit()

    def set_panel(self, panel: str) -> None:
        if self.tool == TASTE and panel == NEARBY:
            self.tool = NEIGHBOURS
            self.focus_changed.emit(False)
        self._change("panel", panel, self.panels_changed)

    def show_table(self, shown: bool) -> None:
        self._change("shows_table", shown, self.panels_changed)

    def set_hovered(self, row: int | None) -> None:
        self._change("hovered", row, self.hover_changed)

    def set_page(self, page: str) -> None:
        self._change("page", page, self.page_changed)

    def set_lesson(self, lesson: str) -> None:
        self._change("lesson", lesson, self.lesson_changed)
        self.set_page(LEARN)

    def set_theme(self, theme: Theme) -> None:
        self._change("theme", theme, self.theme_changed)

    def _step_to(self, opened: OpenSpace, rows: Array | None, *, replacing: bool = False) -> None:
        assert self.current
        steps, here = opened.steps, opened.steps.current
        if not here or here[0] is not self.current or here[1] is not self.current.selection:
            steps.visit((self.current, self.current.selection))
        steps.visit((opened, rows), replacing=replacing)

    def _return_to(self, opened: OpenSpace) -> None:
        """A part leaves the list of spaces when the user goes back from it, unless work on it would be lost."""
        left = self.current
        is_needed = left and (left.unsaved or left.origin or any(each.whole is left for each in self.spaces))
        if left and left.whole is opened and not is_needed:
            self.spaces.remove(left)
        if opened not in self.spaces:
            self.spaces.append(opened)
        self.switch_to(opened)

    def _forget(self, opened: OpenSpace) -> None:
        self.spaces.remove(opened)
        opened.steps.clear()
        for part in self.spaces:
            part.whole = None if part.whole is opened else part.whole

    def _change(self, name: str, value: object, changed: Any) -> None:
        if getattr(self, name) != value:
            setattr(self, name, value)
            changed.emit()
