"""The main window, which only puts the parts together."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from explorer.gui.actions import PAGES, TOOLS, fill_menus, make_actions, refresh_actions
from explorer.gui.arrangement import Arrangement
from explorer.gui.banner import Banner, FloatingBanner
from explorer.gui.dialogs import APP_NAME
from explorer.gui.file_commands import FileCommands
from explorer.gui.map.page import MapPage
from explorer.gui.opener import Opener
from explorer.gui.preferences import Preferences
from explorer.gui.project_state import restore_view
from explorer.gui.questions import Questions
from explorer.gui.recovery import Recovery
from explorer.gui.runner import Runner
from explorer.gui.state import EMBED, JUDGE, LEARN, MAP, RECOMMEND, SCORE, TRAIN, Notice, State
from explorer.gui.status_bar import StatusBar
from explorer.gui.theme import apply_theme, icon, theme_for
from explorer.gui.widgets import STRETCH, action_button, column, framed, row, scaled_font
from explorer.gui.workspace import Workspace
lazy from explorer.gui.embed.page import EmbedPage
lazy from explorer.gui.judge.page import JudgePage
lazy from explorer.gui.learn.page import LearnPage
lazy from explorer.gui.train.page import TrainPage


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences()
        self.state: State = State(self)
        self.state.theme = theme_for(self.preferences.theme)
        apply_theme(self.state.theme, self)
        self.workspace: Workspace = Workspace(self.state, self.preferences)
        self.questions: Questions = Questions(self.state, self.workspace.querying)
        self.opener: Opener = Opener(self, self.workspace, self.questions)
        self.recovery = Recovery(self, self.workspace, self.questions)
        self.files: FileCommands = FileCommands(self, self.opener, self.questions)
        self.workspace.added.connect(partial(restore_view, self.questions))
        self.workspace.viewed.connect(lambda: self.questions.go(0))
        self.workspace.embedded.connect(self.questions.load_model)
        self.commands = make_actions(self)
        self.recent_menu = fill_menus(self)
        self.recent_menu.aboutToShow.connect(partial(self.files.fill_recent, self.recent_menu))

        self.map_page: MapPage = MapPage(self.workspace, self.questions, self.commands, self.files)
        self.pages: dict[str, QWidget] = {MAP: self.map_page}
        # The other pages are made when first wanted, which keeps the launch short.
        self._page_makers: dict[str, Callable[[], QWidget]] = {
            JUDGE: lambda: JudgePage(self.workspace, self.questions, self.files),
            EMBED: lambda: EmbedPage(self.workspace),
            TRAIN: lambda: TrainPage(self.workspace),
            LEARN: lambda: LearnPage(self.workspace),
        }
        # Notices float over the map. Over the other pages they would hide something, so there they take a row.
        self._map_banner, self._page_banner = FloatingBanner(self.map_page.view), Banner()
        self._page_banner.setStyleSheet("#banner { margin: 12px 16px 0 }")
        self._stack = QStackedWidget()
        self._stack.addWidget(self.map_page)
        body = column(self._page_banner, self._stack, spacing=0, grow=self._stack)
        self.setCentralWidget(framed(row(self._side_bar(), body, spacing=0, grow=body)))
        self.status: StatusBar = StatusBar(self.state, self.workspace.runners)
        self.setStatusBar(self.status)

        self.state.noticed.connect(self._tell)
        self.state.page_changed.connect(self._show_page)
        self.state.theme_changed.connect(self._apply_theme)
        state = self.state
        changes = state.spaces_changed, state.focus_changed, state.selection_changed
        for signal in (*changes, state.page_changed, state.panels_changed):
            signal.connect(self._refresh)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self.setAcceptDrops(True)
        QGuiApplication.setWindowIcon(icon("app"))
        self.arrangement: Arrangement = Arrangement(self, self.map_page, self.state, self.preferences)
        self.arrangement.restore()
        self._show_page()
        self._refresh()

    @property
    def banner(self) -> Banner:
        return self._map_banner if self.state.page == MAP else self._page_banner

    def choose_theme(self, choice: str) -> None:
        self.preferences.theme = choice
        self._follow_theme()
        self._refresh()

    def open_judge_tab(self, title: str) -> None:
        self.state.set_page(JUDGE)
        cast(JudgePage, self.pages[JUDGE]).open_tab(title)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        # Always a copy: accepting a proposed move would let the source delete the file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.opener.open_files(_dropped_files(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_quit())
        if event.isAccepted():
            self.arrangement.remember()
            # A thread may need a moment to finish, and the user need not watch that.
            self.hide()
            for runner in self.findChildren(Runner):
                runner.close()
            self.recovery.close()
            self.workspace.shared_folder.remove()
            self.closed.emit()

    def _side_bar(self) -> QWidget:
        pages, tools = ([action_button(self.commands[name]) for name in names] for names in (PAGES, TOOLS))
        for button in pages + tools:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setFont(scaled_font(self.font(), 1 if button in pages else 0.86))
            button.setIconSize(QSize(22, 22) if button in pages else QSize(18, 18))
        self._tool_buttons = dict(zip(TOOLS, tools, strict=True))
        self._tools = framed(column(*tools, spacing=0), "tools")
        return framed(column(*pages, self._tools, STRETCH, margin=4, spacing=2), "sideBar")

    def _show_page(self) -> None:
        page = self.state.page
        if page not in self.pages:
            self.pages[page] = self._page_makers[page]()
            self._stack.addWidget(self.pages[page])
        self._stack.setCurrentWidget(self.pages[page])
        # With a focus proxy, Tab would pass over whatever comes before it on its page.
        getattr(self.pages[page], "first_focus", self.pages[page]).setFocus()
        self._page_banner.hide()
        self._tools.setVisible(page == MAP)

    def _tell(self, notice: Notice | None) -> None:
        self.banner.tell(notice)

    def _follow_theme(self) -> None:
        self.state.set_theme(theme_for(self.preferences.theme))

    def _apply_theme(self) -> None:
        apply_theme(self.state.theme, self)

    def _refresh(self) -> None:
        opened = self.state.current
        self.setWindowTitle(
            f"{opened.name}{' (unsaved)' if opened.unsaved else ''} – {APP_NAME}" if opened else APP_NAME
        )
        self._tool_buttons[SCORE].setVisible(opened is not None and opened.has_model)
        self._tool_buttons[RECOMMEND].setVisible(self.state.panel == RECOMMEND or bool(opened and opened.is_of_items))
        refresh_actions(self)


def _dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
