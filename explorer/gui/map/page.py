"""The map with its bar, its floating cards and the tools beside it."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QGridLayout, QSplitter, QTabWidget, QWidget

from explorer.formats.spreadsheet import as_table
from explorer.gui.map.colouring import Legend
from explorer.gui.map.selection_card import SelectionCard
from explorer.gui.map.top_bar import TopBar
from explorer.gui.map.view import MapView
from explorer.gui.panels.analogy import AnalogyPanel
from explorer.gui.panels.neighbours import NeighboursPanel
from explorer.gui.questions import Questions
from explorer.gui.state import ANALOGY, MAP, NEIGHBOURS
from explorer.gui.widgets import STRETCH, action_button, button, column, framed, label, row
from explorer.gui.workspace import Workspace

DOCK_WIDTH = 340
PATIENCE_MS = 1200
COMPILING = "Compiling the map for this computer. This happens once and takes a few seconds."
Align = Qt.AlignmentFlag


class MapPage(QWidget):
    def __init__(self, workspace: Workspace, questions: Questions, commands: dict[str, QAction]) -> None:
        super().__init__()
        self._state, self._workspace = workspace.state, workspace
        self.top_bar = TopBar(workspace, questions)
        self.view: MapView = MapView(questions)
        self.setFocusProxy(self.view)
        self.invitation = self._invitation(commands)
        zoom = framed(
            column(*(action_button(commands[name]) for name in ("lasso", "plus", "minus", "fit")), margin=2, spacing=0),
            "card",
        )
        cards = QGridLayout(self.view)
        cards.setContentsMargins(12, 12, 12, 12)
        cards.addWidget(Legend(self._state), 0, 0, Align.AlignBottom | Align.AlignLeft)
        self.selection: SelectionCard = SelectionCard(self._state, commands)
        corner = row(self.selection, zoom)
        corner.setAlignment(self.selection, Align.AlignBottom)
        cards.addLayout(corner, 0, 0, Align.AlignBottom | Align.AlignRight)
        cards.addWidget(self.invitation, 0, 0, Align.AlignCenter)
        self._compiling = framed(column(label(COMPILING), margin=20), "card")
        cards.addWidget(self._compiling, 0, 0, Align.AlignCenter)
        self._compiling.hide()
        QTimer.singleShot(PATIENCE_MS, self, self._explain_wait)
        self.view.kernel_loading.status_changed.connect(self._compiling.hide)

        self.neighbours, self.analogy = NeighboursPanel(questions), AnalogyPanel(questions)
        self._tools = {NEIGHBOURS: self.neighbours, ANALOGY: self.analogy}
        self.tabs = QTabWidget(usesScrollButtons=False)
        for tool, panel in self._tools.items():
            self.tabs.addTab(panel, tool.title())
        self.tabs.setCornerWidget(
            framed(row(*(action_button(commands[name]) for name in ("back", "forward", "copy")), margin=3, spacing=0))
        )
        self.tabs.currentChanged.connect(lambda index: self._state.set_tool(list(self._tools)[index]))

        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(self.view)
        splitter.addWidget(self.tabs)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([DOCK_WIDTH, DOCK_WIDTH])
        self.setLayout(column(self.top_bar, splitter, spacing=0, grow=splitter))
        for signal in (self._state.focus_changed, workspace.loading.status_changed, workspace.preparing.status_changed):
            signal.connect(self._refresh)
        self._refresh()

    def start_search(self) -> None:
        self._state.set_page(MAP)
        self.top_bar.search.setFocus()
        self.top_bar.search.selectAll()

    def start_analogy(self) -> None:
        self._state.set_page(MAP)
        self._state.set_tool(ANALOGY)
        self.analogy.words[0].setFocus()
        self.analogy.words[0].selectAll()

    def copy_results(self) -> None:
        if finding := self._state.focus:
            QGuiApplication.clipboard().setText(as_table(finding.results))

    def select_results(self) -> None:
        if finding := self._state.focus:
            self._state.select(np.unique([*finding.query.rows, *(found.row for found in finding.results)]))

    def _invitation(self, commands: dict[str, QAction]) -> QWidget:
        choices = row(
            button("Open a file…", commands["open"].trigger, role="primary"),
            button("Open the sample", commands["sample"].trigger),
            STRETCH,
        )
        kinds = label("Vectors, a model, a table, a TensorBoard log, a project, or a text to train on.", "muted")
        return framed(column(label("Drop a file here", "strong"), kinds, choices, margin=20), "card")

    def _explain_wait(self) -> None:
        self._compiling.setVisible(self.view.kernel_loading.busy)

    def _refresh(self) -> None:
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentWidget(self._tools[self._state.tool])
        self.tabs.setEnabled(self._state.current is not None)
        opening = self._workspace.loading.busy or self._workspace.preparing.busy
        self.invitation.setVisible(self._state.current is None and not opening)
