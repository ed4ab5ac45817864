"""The map with its bar, its floating cards and the tools beside it."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QSplitter, QStackedWidget, QTabWidget, QWidget

from explorer.formats.spreadsheet import as_table
from explorer.gui.file_commands import FileCommands
from explorer.gui.map.context_bar import ContextBar
from explorer.gui.map.legend import Legend, TrustCard
from explorer.gui.map.selection_card import SelectionCard
from explorer.gui.map.top_bar import TopBar
from explorer.gui.map.view import MapView
from explorer.gui.panels.analogy import AnalogyPanel
from explorer.gui.panels.neighbours import NeighboursPanel
from explorer.gui.questions import Questions
from explorer.gui.state import (
    ANALOGY,
    DUPLICATES,
    FILTER,
    INSPECT,
    MAP,
    NEARBY,
    NEIGHBOURS,
    RECOMMEND,
    REGION_LIST,
    SCORE,
)
from explorer.gui.widgets import STRETCH, action_button, button, column, framed, label, row
from explorer.gui.workspace import Workspace
lazy from explorer.gui.panels.duplicates import DuplicatesPanel
lazy from explorer.gui.panels.filters import FilterPanel
lazy from explorer.gui.panels.inspect import InspectPanel
lazy from explorer.gui.panels.regions import RegionsPanel
lazy from explorer.gui.panels.scoring import ScorePanel
lazy from explorer.gui.panels.table import TablePanel
lazy from explorer.gui.recommend.panel import RecommendPanel

DOCK_WIDTH, TABLE_HEIGHT = 340, 230
PATIENCE_MS = 1200
COMPILING = "Compiling the map for this computer. This happens once and takes a few seconds."
Align = Qt.AlignmentFlag


class MapPage(QWidget):
    def __init__(
        self, workspace: Workspace, questions: Questions, commands: dict[str, QAction], files: FileCommands
    ) -> None:
        super().__init__()
        self._state, self._workspace = workspace.state, workspace
        self.top_bar = TopBar(workspace, questions)
        self.view: MapView = MapView(questions)
        self.first_focus = self.view
        self.invitation = self._invitation(commands)
        zoom = framed(
            column(
                *(action_button(commands[name]) for name in ("lasso", "box", "plus", "minus", "fit")),
                margin=2,
                spacing=0,
            ),
            "card",
        )
        cards = QGridLayout(self.view)
        cards.setContentsMargins(12, 12, 12, 12)
        self.legend, self.trust = Legend(self._state), TrustCard(self._state)
        self.legend.covers.connect(self.view.camera.make_room)
        explanations = column(self.legend, self.trust, spacing=6)
        explanations.setAlignment(self.trust, Align.AlignLeft)
        cards.addLayout(explanations, 0, 0, Align.AlignBottom | Align.AlignLeft)
        self.selection: SelectionCard = SelectionCard(self._state, commands)
        corner = row(self.selection, zoom)
        for card in (self.selection, zoom):
            corner.setAlignment(card, Align.AlignBottom)
        cards.addLayout(corner, 0, 0, Align.AlignBottom | Align.AlignRight)
        for card in (self.legend, self.trust, self.selection):
            card.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Maximum)
        cards.addWidget(self.invitation, 0, 0, Align.AlignCenter)
        self._compiling = framed(column(label(COMPILING), margin=20), "card")
        cards.addWidget(self._compiling, 0, 0, Align.AlignCenter)
        self._compiling.hide()
        QTimer.singleShot(PATIENCE_MS, self, self._explain_wait)
        self.view.stage.kernel_loading.status_changed.connect(self._compiling.hide)

        self.neighbours = NeighboursPanel(questions, commands["shop"].trigger, workspace.offers.shop_log)
        self.analogy = AnalogyPanel(questions)
        self._tools = {NEIGHBOURS: self.neighbours, ANALOGY: self.analogy}
        self.tabs = QTabWidget(usesScrollButtons=False)
        for tool, panel in self._tools.items():
            self.tabs.addTab(panel, tool.title())
        self.tabs.setCornerWidget(
            framed(row(*(action_button(commands[name]) for name in ("back", "forward", "copy")), margin=3, spacing=0))
        )
        self.tabs.currentChanged.connect(lambda index: self._state.set_tool(list(self._tools)[index]))

        # The other tools are made when first wanted, which keeps the launch short.
        self.panels: dict[str, QWidget] = {NEARBY: self.tabs}
        self._panel_makers: dict[str, Callable[[], QWidget]] = {
            REGION_LIST: lambda: RegionsPanel(self._state),
            FILTER: lambda: FilterPanel(self._state),
            INSPECT: lambda: InspectPanel(questions),
            DUPLICATES: lambda: DuplicatesPanel(self._state, workspace.comparing, files.export_made),
            RECOMMEND: lambda: RecommendPanel(workspace, questions, files),
            SCORE: lambda: ScorePanel(questions, workspace.querying),
        }
        self._make_table: Callable[[], TablePanel] = lambda: TablePanel(questions)
        self.table: TablePanel | None = None
        self._dock = QStackedWidget()
        self._dock.addWidget(self.tabs)
        self._state.panels_changed.connect(self._show_panels)

        self.context_bar: ContextBar = ContextBar(workspace, questions)
        self._above_table = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self._above_table.addWidget(framed(column(self.context_bar, self.view, spacing=0, grow=self.view)))
        self._above_table.setStretchFactor(0, 1)
        self._table_height = TABLE_HEIGHT
        splitter = self._beside_dock = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(self._above_table)
        splitter.addWidget(self._dock)
        splitter.setStretchFactor(0, 1)
        self.setLayout(column(self.top_bar, splitter, spacing=0, grow=splitter))
        for signal in (self._state.focus_changed, workspace.loading.status_changed, workspace.preparing.status_changed):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def shares(self) -> tuple[int, int]:
        """The dock's width and the table's height."""
        return self._dock.width(), self.table.height() if self.table and self.table.isVisible() else self._table_height

    def set_shares(self, dock: int, table: int) -> None:
        self._table_height = table
        for splitter, whole, size in (
            (self._beside_dock, self.width(), dock),
            (self._above_table, self._above_table.height(), table),
        ):
            # Before it is shown, a splitter gives all the room that it gains to the map.
            splitter.setSizes([whole - size - 1 if self.isVisible() else size, size])

    def start_search(self) -> None:
        self._state.set_page(MAP)
        self.top_bar.search.setFocus()
        self.top_bar.search.selectAll()

    def start_analogy(self) -> None:
        self._state.set_page(MAP)
        self._state.set_panel(NEARBY)
        self._state.set_tool(ANALOGY)
        self.analogy.words[0].setFocus()
        self.analogy.words[0].selectAll()

    def open_panel(self, panel: str) -> None:
        self._state.set_page(MAP)
        self._state.set_panel(panel)

    def toggle_table(self) -> None:
        self._state.show_table(not self._state.shows_table or self._state.page != MAP)
        self._state.set_page(MAP)

    def start_match(self) -> None:
        self._state.show_table(True)
        if self.table:
            self.table.match.setFocus()
            self.table.match.selectAll()

    def show_selection(self) -> None:
        if self._state.current and self._state.current.selection is not None:
            self.view.show_rows(self._state.current.selection)

    def copy_results(self) -> None:
        if finding := self._state.focus:
            QGuiApplication.clipboard().setText(as_table(finding.results))

    def select_results(self) -> None:
        if finding := self._state.focus:
            self._state.pick(np.unique([*finding.query.rows, *(found.row for found in finding.results)]))

    def _invitation(self, commands: dict[str, QAction]) -> QWidget:
        choices = row(
            button("Open a file…", commands["open"].trigger, role="primary"),
            button("Open the sample", commands["sample"].trigger),
            STRETCH,
        )
        kinds = label(
            "Vectors, a model, a table, a TensorBoard log, a project, texts, a log, or a folder of photos.", "muted"
        )
        return framed(column(label("Drop a file here", "strong"), kinds, choices, margin=20), "card")

    def _show_panels(self) -> None:
        if (panel := self._state.panel) not in self.panels:
            self.panels[panel] = self._panel_makers[panel]()
            self._dock.addWidget(self.panels[panel])
        self._dock.setCurrentWidget(self.panels[panel])
        if self._state.shows_table and self.table is None:
            self.table = self._make_table()
            self._above_table.addWidget(self.table)
            self._above_table.setSizes([max(self._above_table.height() - self._table_height, 1), self._table_height])
        if self.table:
            self.table.setVisible(self._state.shows_table)

    def _explain_wait(self) -> None:
        self._compiling.setVisible(self.view.stage.kernel_loading.busy)

    def _refresh(self) -> None:
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentWidget(self._tools.get(self._state.tool, self.neighbours))
        self._dock.setEnabled(self._state.current is not None)
        opening = self._workspace.loading.busy or self._workspace.preparing.busy
        self.invitation.setVisible(self._state.current is None and not opening)
