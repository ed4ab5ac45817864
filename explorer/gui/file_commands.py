"""The File menu's conversations: what to open, where to save, and what closing would lose."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from explorer.errors import counted, quoted, visible
from explorer.gui import dialogs
from explorer.gui.state import MAP, Notice, OpenSpace
from explorer.gui.widgets import without_mnemonics
from explorer.gui.workspace import Workspace


class FileCommands:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self._window, self._workspace, self._state = window, workspace, workspace.state
        self._abandoning = False
        workspace.trained.connect(self._offer_to_save)

    def open(self) -> None:
        dialogs.choose_files(self._window, self._workspace.open_files)

    def open_sample(self) -> None:
        self._workspace.open_sample()
        self._state.set_page(MAP)

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        recent = self._workspace.preferences.recent_files
        for path, labels in recent:
            title = without_mnemonics(visible(f"{path.name}  ({path.parent})"))
            menu.addAction(title, partial(self._workspace.open_file, path, labels))
        menu.addSeparator()
        menu.addAction("Clear This List", self._workspace.preferences.forget_files).setEnabled(bool(recent))

    def save(self, opened: OpenSpace | None = None, then: Callable[[], object] | None = None) -> None:
        if chosen := opened or self._state.current:
            dialogs.choose_destination(self._window, chosen.name, partial(self._workspace.save, chosen, then=then))

    def close_space(self) -> None:
        if opened := self._state.current:
            close = partial(self._workspace.close_space, opened)
            if opened.unsaved:
                dialogs.confirm_loss(self._window, _unsaved(opened), close, partial(self.save, opened, close))
            else:
                close()

    def may_quit(self) -> bool:
        """Whether nothing would be lost. If something would, asks, and closes the window again after the answer."""
        unsaved = [opened for opened in self._state.spaces if opened.unsaved]
        if self._abandoning:
            return True
        if self._workspace.saving.busy:
            dialogs.confirm_loss(self._window, "A file is still being saved. Stop that and quit?", self._abandon, None)
        elif unsaved:
            others = f" So would {counted(len(unsaved) - 1, 'other space')}." if unsaved[1:] else ""
            save = partial(self.save, unsaved[0], self._window.close)
            dialogs.confirm_loss(self._window, _unsaved(unsaved[0]) + others, self._abandon, save)
        elif self._workspace.training.busy:
            dialogs.confirm_loss(self._window, "Training is still running. Discard it and quit?", self._abandon, None)
        else:
            return True
        return False

    def _abandon(self) -> None:
        self._abandoning = True
        self._window.close()

    def _offer_to_save(self, opened: OpenSpace) -> None:
        text = f"Trained vectors for {counted(len(opened.space), 'word')}. They are not saved yet."
        self._state.noticed.emit(
            Notice("\n".join([text, *opened.scene.notes]), offers={"Save…": partial(self.save, opened)})
        )


def _unsaved(opened: OpenSpace) -> str:
    return f"{quoted(opened.name)} has not been saved, and would be lost."
