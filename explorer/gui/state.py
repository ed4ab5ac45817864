"""What is open and what is being looked at. Panels talk to this, never to each other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.arrays import Array, Floats
from explorer.formats.request import Request
from explorer.gui.history import History
from explorer.gui.theme import LIGHT, Theme
from explorer.projection.settings import UmapSettings
from explorer.scene import Scene
from explorer.search.finding import Finding
from explorer.space import Space

NEIGHBOURS, ANALOGY = "neighbours", "analogy"
MAP, TRAIN, LEARN = "map", "train", "learn"
FIRST_LESSON, STEP_LESSON = "one_hot", "step.page"
SAMPLE = "Wikipedia sample"


@dataclass(eq=False)
class OpenSpace:
    name: str
    scene: Scene
    # The file that it came from, so that opening the file again replaces it.
    origin: object = None
    request: Request | None = None
    # The project file that Save replaces without asking.
    project: Path | None = None
    # Whether the vectors were made here and are in no file yet.
    has_new_vectors: bool = False
    # Changes that only a project file can keep, counted, and how many of them one does.
    edits: int = 0
    saved_edits: int = 0
    umap: Floats | None = None
    umap_settings: UmapSettings = field(default_factory=UmapSettings)
    projection: str = "pca"
    findings: dict[str, Finding] = field(default_factory=dict)
    history: History = field(default_factory=History)
    # The centre and the scale, or None while everything is in view.
    camera: tuple[float, float, float] | None = None
    selection: Array | None = None
    named_selections: dict[str, Array] = field(default_factory=dict)

    @property
    def unsaved(self) -> bool:
        return self.has_new_vectors or self.edits != self.saved_edits

    @property
    def space(self) -> Space:
        return self.scene.space

    @property
    def points(self) -> Floats:
        return self.umap if self.projection == "umap" and self.umap is not None else self.scene.pca


@dataclass(frozen=True)
class Notice:
    """Something to tell the user, with a button for each offer."""

    text: str
    problem: bool = False
    offers: Mapping[str, Callable[[], object]] = field(default_factory=dict)


class State(QObject):
    spaces_changed = Signal()
    current_changed = Signal()
    layout_changed = Signal()
    colouring_changed = Signal()
    # The argument says whether the map should move to show the new focus.
    focus_changed = Signal(bool)
    selection_changed = Signal()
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
        self.colouring = "groups"
        self.tool = NEIGHBOURS
        self.hovered: int | None = None
        self.page = MAP
        self.lesson = FIRST_LESSON
        self.theme = LIGHT

    @property
    def focus(self) -> Finding | None:
        return self.current.findings.get(self.tool) if self.current else None

    def add(self, opened: OpenSpace) -> None:
        kept = [old for old in self.spaces if opened.origin is None or old.origin != opened.origin or old.unsaved]
        self.spaces = [*kept, opened]
        self.switch_to(opened)

    def remove(self, opened: OpenSpace) -> None:
        self.spaces.remove(opened)
        self.switch_to(self.spaces[-1] if self.spaces else None)

    def switch_to(self, opened: OpenSpace | None) -> None:
        self.current, self.hovered = opened, None
        self.spaces_changed.emit()
        self.current_changed.emit()
        self.focus_changed.emit(False)
        self.selection_changed.emit()

    def mark_edited(self, opened: OpenSpace) -> None:
        opened.edits += 1
        self.edited.emit(opened)
        self.spaces_changed.emit()

    def select(self, rows: Array | None) -> None:
        if self.current:
            self.current.selection = rows if rows is not None and len(rows) else None
            self.selection_changed.emit()

    def name_selection(self, name: str, rows: Array | None) -> None:
        """Keeps rows under a name, or with None forgets that name."""
        if self.current:
            if rows is None:
                del self.current.named_selections[name]
            else:
                self.current.named_selections[name] = rows
            self.mark_edited(self.current)
            self.selection_changed.emit()

    def set_projection(self, opened: OpenSpace, projection: str) -> None:
        opened.projection = projection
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

    def set_colouring(self, colouring: str) -> None:
        self._change("colouring", colouring, self.colouring_changed)

    def set_hovered(self, row: int | None) -> None:
        self._change("hovered", row, self.hover_changed)

    def set_page(self, page: str) -> None:
        self._change("page", page, self.page_changed)

    def set_lesson(self, lesson: str) -> None:
        self._change("lesson", lesson, self.lesson_changed)
        self.set_page(LEARN)

    def set_theme(self, theme: Theme) -> None:
        self._change("theme", theme, self.theme_changed)

    def _change(self, name: str, value: object, changed: Any) -> None:
        if getattr(self, name) != value:
            setattr(self, name, value)
            changed.emit()
