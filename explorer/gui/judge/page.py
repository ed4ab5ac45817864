"""The Judge page, which holds the tabs. Each is made when it is first opened."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from explorer.errors import counted
from explorer.formats.benchmarks import ANALOGIES, ASSOCIATION, SIMILARITY
from explorer.formats.prose import is_table_name
from explorer.gui.file_commands import FileCommands
from explorer.gui.joiner import Joiner
from explorer.gui.judge.association import AssociationTab
from explorer.gui.judge.benchmarks import AnalogiesTab, FileTab, SimilarityTab
from explorer.gui.judge.compare import CompareTab
from explorer.gui.judge.direction import DirectionTab
from explorer.gui.judge.health import HealthTab
from explorer.gui.judge.outcomes import OutcomesTab
from explorer.gui.judge.tab import Tab
from explorer.gui.map.top_bar import space_choice
from explorer.gui.questions import Questions
from explorer.gui.state import Notice
from explorer.gui.widgets import STRETCH, button, column, framed, row
from explorer.gui.workspace import Workspace
from explorer.judging.report import write_report
from explorer.progress import Progress

TABS = (HealthTab, AnalogiesTab, SimilarityTab, DirectionTab, AssociationTab, OutcomesTab, CompareTab)
TAKERS: dict[str, type[FileTab]] = {ANALOGIES: AnalogiesTab, SIMILARITY: SimilarityTab, ASSOCIATION: AssociationTab}
NOT_FOR_FILES = (
    "This tab takes no file. Questions go on Analogies, scored pairs on Similarity, and tests on Bias tests."
)


class JudgePage(QWidget):
    def __init__(self, workspace: Workspace, questions: Questions, files: FileCommands) -> None:
        super().__init__()
        self._state, self._files, self._joiner = workspace.state, files, Joiner(workspace)
        self._makers: dict[type[Tab], Callable[[], Tab]] = {
            kind: partial(kind, workspace, questions, *[files] * (kind in (AssociationTab, CompareTab)))
            for kind in TABS
        }
        self.tabs: dict[type[Tab], Tab] = {}
        self.bar = QTabBar(drawBase=False, usesScrollButtons=False, expanding=False)
        for kind in TABS:
            self.bar.addTab(kind.TITLE)
        self.bar.currentChanged.connect(lambda index: self._show(TABS[index]))
        self.spaces = space_choice(self._state)
        self.export = button("Export a report…", self._export, "One HTML page with all that has been run on this space")
        top = row(self.bar, STRETCH, self.spaces, self.export)
        top.setContentsMargins(4, 2, 12, 0)
        self._stack = QStackedWidget()
        self.setLayout(column(framed(top, "topBar"), self._stack, spacing=0, grow=self._stack))
        self.first_focus = self.bar
        workspace.offers.test_offered.connect(self._take)
        self._state.current_changed.connect(self._enable)
        self._show(TABS[0])
        self._enable()

    @property
    def tab(self) -> Tab:
        return self.tabs[TABS[self.bar.currentIndex()]]

    def open_tab(self, title: str) -> None:
        self.bar.setCurrentIndex([kind.TITLE for kind in TABS].index(title))

    def _made(self, kind: type[Tab]) -> Tab:
        if kind not in self.tabs:
            self.tabs[kind] = self._makers[kind]()
            self._stack.addWidget(self.tabs[kind])
        return self.tabs[kind]

    def _show(self, kind: type[Tab]) -> None:
        self._stack.setCurrentWidget(self._made(kind))

    def _enable(self) -> None:
        self.export.setEnabled(self._state.current is not None)

    def _take(self, kind: str, path: Path) -> None:
        """A file of no plain kind is for the tab in view or, if that takes none, is metadata."""
        if isinstance(tab := self._made(TAKERS[kind]) if kind else self.tab, FileTab):
            tab.take(path)
            self.bar.setCurrentIndex(TABS.index(type(tab)))
        elif self._state.current and is_table_name(path):
            self._joiner.join(self._state.current, path, self._state.complain)
        else:
            self._state.noticed.emit(Notice(NOT_FOR_FILES, problem=True))

    def _export(self) -> None:
        def write(path: Path, *, progress: Progress) -> str:
            write_report(path, title, sections)
            return f"a report of {counted(len(sections), 'finding')}"

        if opened := self._state.current:
            every = filter(None, (opened.judgements.get(kind.TITLE) for kind in TABS))
            title, sections = opened.name, [each.section() for each in every if each.result is not None]
            self._files.export_file("report", {"HTML page (*.html)": "html"}, write)
