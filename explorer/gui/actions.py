"""Every menu entry and shortcut, as one table."""

from collections.abc import Callable
from operator import methodcaller
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from explorer.gui import dialogs
from explorer.gui.map.lasso import BOX, LOOP
from explorer.gui.state import (
    ANALOGY,
    DUPLICATES,
    EMBED,
    FILTER,
    INSPECT,
    JUDGE,
    LEARN,
    MAP,
    NEARBY,
    RECOMMEND,
    REGION_LIST,
    SCORE,
    TRAIN,
)
from explorer.gui.theme import icon
lazy from explorer.gui.command_list import Palette, ShortcutSheet

if TYPE_CHECKING:
    from explorer.gui.window import MainWindow


class Entry(NamedTuple):
    name: str
    title: str
    run: Callable[[MainWindow], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[MainWindow], bool] = lambda window: True
    # Entries of one group are alternatives, of which `checked` marks the one in force.
    group: str = ""
    checked: Callable[[MainWindow], bool] = lambda window: False


def _has_space(window: MainWindow) -> bool:
    return window.state.current is not None


def _on_map(window: MainWindow) -> bool:
    return _has_space(window) and window.state.page == MAP


def _has_focus(window: MainWindow) -> bool:
    return _on_map(window) and window.state.focus is not None


def _has_selection(window: MainWindow) -> bool:
    return _on_map(window) and window.state.current is not None and window.state.current.selection is not None


def _is_part(window: MainWindow) -> bool:
    return _on_map(window) and window.state.current is not None and window.state.current.whole is not None


def _page(page: str, key: str) -> Entry:
    return Entry(
        page,
        f"&{page.title()}",
        lambda w: w.state.set_page(page),
        (key,),
        group="page",
        checked=lambda w: w.state.page == page,
    )


def _panel(panel: str, title: str, key: str) -> Entry:
    return Entry(
        panel,
        title,
        lambda w: w.map_page.open_panel(panel),
        (key,),
        _has_space,
        "panel",
        lambda w: _on_map(w) and w.state.panel == panel,
    )


def _theme(choice: str, title: str) -> Entry:
    return Entry(
        choice, title, lambda w: w.choose_theme(choice), group="theme", checked=lambda w: w.preferences.theme == choice
    )


SEPARATOR, RECENT = "separator", "recent"
MENUS: dict[str, list[Entry | str]] = {
    "&File": [
        Entry("open", "&Open…", lambda w: w.files.open(), ("Ctrl+O",)),
        Entry("options", "Open &With Options…", lambda w: w.files.open_with_options(), ("Ctrl+Shift+O",)),
        Entry("folder", "Open a &Folder…", lambda w: w.files.open_folder()),
        RECENT,
        Entry("sample", "Open the Sa&mple", lambda w: w.files.open_sample()),
        Entry("shop", "Open the S&hop Sample", lambda w: w.files.open_sample(shop=True)),
        Entry("shop log", "Train on the Shop's Lo&g", lambda w: w.workspace.offers.shop_log()),
        SEPARATOR,
        Entry("save", "&Save", lambda w: w.files.save(), ("Ctrl+S",), _has_space),
        Entry("save as", "Save &As…", lambda w: w.files.save_as(), ("Ctrl+Shift+S",), _has_space),
        Entry("export selection", "&Export the Selection…", lambda w: w.files.export_selection(), (), _has_selection),
        Entry(
            "export figure", "Export the Ma&p…", lambda w: w.files.export_figure(w.map_page.view), ("Ctrl+P",), _on_map
        ),
        Entry("export list", "Export the &List…", lambda w: w.files.export_results(), (), _has_focus),
        SEPARATOR,
        Entry("details", "About &This Space", lambda w: w.status.show_details(), ("Ctrl+I",), _has_space),
        Entry("model", "Name This Space's Mo&del…", lambda w: w.files.name_model(), (), _has_space),
        Entry("close", "&Close This Space", lambda w: w.files.close_space(), ("Ctrl+W",), _has_space),
        SEPARATOR,
        Entry("quit", "&Quit", lambda w: w.close(), ("Ctrl+Q",)),
    ],
    "&Explore": [
        Entry("search", "&Search", lambda w: w.map_page.start_search(), ("Ctrl+K", "/", "Ctrl+F"), _has_space),
        Entry(ANALOGY, "&Analogy", lambda w: w.map_page.start_analogy(), ("Ctrl+L",), _has_space),
        SEPARATOR,
        Entry(
            "back",
            "&Back",
            lambda w: w.questions.go(-1),
            ("Alt+Left",),
            lambda w: _on_map(w) and w.questions.can_go(-1),
        ),
        Entry(
            "forward",
            "&Forward",
            lambda w: w.questions.go(1),
            ("Alt+Right",),
            lambda w: _on_map(w) and w.questions.can_go(1),
        ),
        Entry("copy", "&Copy the List", lambda w: w.map_page.copy_results(), ("Ctrl+Shift+C",), _has_focus),
        Entry("clear", "C&lear the Highlight", lambda w: w.questions.clear(), ("Esc",), _has_focus),
    ],
    "&Select": [
        Entry("undo", "&Undo", lambda w: w.state.undo(), ("Ctrl+Z",), lambda w: _on_map(w) and w.state.can_undo(1)),
        Entry(
            "redo",
            "&Redo",
            lambda w: w.state.undo(-1),
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            lambda w: _on_map(w) and w.state.can_undo(-1),
        ),
        SEPARATOR,
        Entry("lasso", "Draw a &Lasso", lambda w: w.map_page.view.lasso.arm(LOOP), ("Ctrl+Shift+L",), _on_map),
        Entry("box", "Draw a &Box", lambda w: w.map_page.view.lasso.arm(BOX), ("Ctrl+Shift+B",), _on_map),
        Entry("match", "Select by Te&xt", lambda w: w.map_page.start_match(), ("Ctrl+Shift+F",), _on_map),
        Entry("select list", "Select the Lis&t", lambda w: w.map_page.select_results(), ("Ctrl+Shift+A",), _has_focus),
        Entry("invert", "In&vert", lambda w: w.state.invert_selection(), ("Ctrl+Shift+I",), _has_selection),
        Entry("deselect", "Select N&one", lambda w: w.state.select(None), ("Shift+Esc",), _has_selection),
        SEPARATOR,
        Entry("name", "&Name the Selection…", lambda w: w.map_page.selection.ask_name(), ("F2",), _has_selection),
        Entry("fly", "&Fly to the Selection", lambda w: w.map_page.show_selection(), ("Ctrl+9",), _has_selection),
        Entry("isolate", "&Isolate the Selection", lambda w: w.workspace.isolate(), ("Ctrl+E",), _has_selection),
        Entry("whole", "Back to the &Whole", lambda w: w.map_page.context_bar.go_back(), ("Ctrl+Shift+E",), _is_part),
    ],
    "&Judge": [
        Entry(title, title, methodcaller("open_judge_tab", title), enabled=_has_space)
        for title in ("Health", "Analogies", "Similarity", "Bias direction", "Bias tests", "Outcomes", "Compare")
    ],
    "&View": [
        _page(MAP, "Ctrl+1"),
        _page(JUDGE, "Ctrl+J"),
        _page(EMBED, "Ctrl+Shift+M"),
        _page(TRAIN, "Ctrl+2"),
        _page(LEARN, "Ctrl+3"),
        SEPARATOR,
        _panel(NEARBY, "&Nearby", "Ctrl+4"),
        _panel(REGION_LIST, "&Regions", "Ctrl+5"),
        _panel(FILTER, "&Filter", "Ctrl+6"),
        _panel(INSPECT, "Ins&pect", "Ctrl+7"),
        _panel(DUPLICATES, "D&uplicates", "Ctrl+8"),
        _panel(RECOMMEND, "Recommen&d", "Ctrl+R"),
        _panel(SCORE, "S&core", "Ctrl+Shift+R")._replace(
            enabled=lambda w: bool(w.state.current and w.state.current.has_model)
        ),
        Entry(
            "table",
            "Ta&ble",
            lambda w: w.map_page.toggle_table(),
            ("Ctrl+T",),
            _has_space,
            "table",
            lambda w: _on_map(w) and w.state.shows_table,
        ),
        SEPARATOR,
        Entry("plus", "Zoom &In", lambda w: w.map_page.view.camera.zoom(2), ("Ctrl++", "Ctrl+="), _on_map),
        Entry("minus", "Zoom &Out", lambda w: w.map_page.view.camera.zoom(0.5), ("Ctrl+-",), _on_map),
        Entry("fit", "Show &Everything", lambda w: w.map_page.view.show_everything(), ("Ctrl+0",), _on_map),
        SEPARATOR,
        Entry("arrangement", "Reset the &Arrangement", lambda w: w.arrangement.reset()),
        SEPARATOR,
        _theme("system", "&System Theme"),
        _theme("light", "Li&ght Theme"),
        _theme("dark", "Dar&k Theme"),
    ],
    "&Help": [
        Entry("palette", "Find a &Command…", lambda w: Palette(w, w.state.theme).open(), ("Ctrl+Shift+P",)),
        Entry("shortcuts", "&Keyboard Shortcuts", lambda w: ShortcutSheet(w).open(), ("F1",)),
        Entry("about", "&About", dialogs.about),
    ],
}
ENTRIES = [entry for entries in MENUS.values() for entry in entries if isinstance(entry, Entry)]
PAGES, TOOLS = (
    (MAP, JUDGE, EMBED, TRAIN, LEARN),
    (NEARBY, RECOMMEND, REGION_LIST, FILTER, INSPECT, DUPLICATES, SCORE, "table"),
)
WITH_ICONS = (*PAGES, *TOOLS, "back", "forward", "copy", "lasso", "box", "plus", "minus", "fit")


def make_actions(window: MainWindow) -> dict[str, QAction]:
    groups = {entry.group: QActionGroup(window) for entry in ENTRIES if entry.group}
    for group in groups.values():
        group.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
    actions = {}
    for entry in ENTRIES:
        action = actions[entry.name] = QAction(
            entry.title, window, checkable=bool(entry.group), iconVisibleInMenu=False
        )
        action.setObjectName(entry.name)
        action.setShortcuts([QKeySequence(key) for key in entry.keys])
        action.setToolTip(f"{action.toolTip()} ({entry.keys[0]})" if entry.keys else "")
        action.triggered.connect(lambda checked=False, run=entry.run: run(window))
        # A second click on the one in force must leave it marked.
        action.triggered.connect(lambda: refresh_actions(window))
        if entry.name in WITH_ICONS:
            action.setIcon(icon(entry.name))
        if entry.group:
            groups[entry.group].addAction(action)
    return actions


def fill_menus(window: MainWindow) -> QMenu:
    """Returns the menu of recent files, which is filled each time it opens."""
    recent = QMenu("Open &Recent", window)
    for title, entries in MENUS.items():
        menu = window.menuBar().addMenu(title)
        for entry in entries:
            if isinstance(entry, Entry):
                menu.addAction(window.commands[entry.name])
            elif entry == RECENT:
                menu.addMenu(recent)
            else:
                menu.addSeparator()
    return recent


def refresh_actions(window: MainWindow) -> None:
    for entry in ENTRIES:
        window.commands[entry.name].setEnabled(entry.enabled(window))
        window.commands[entry.name].setChecked(entry.checked(window))
