"""Keeps a copy of each unsaved space on disk, and offers the copies that a crash left behind.

Each copy is a project file with a lock beside it. A lock whose process has gone marks a copy that nobody has open.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject
from PySide6.QtWidgets import QWidget

from explorer import formats, mapping, scene
from explorer.errors import InputError, quoted
from explorer.folders import recovery_folder
from explorer.formats.atomic import remove_abandoned_drafts
from explorer.formats.project import SUFFIX
from explorer.formats.request import Request
from explorer.gui import dialogs
from explorer.gui.open_space import OpenSpace
from explorer.gui.project_state import with_study
from explorer.gui.questions import Questions
from explorer.gui.runner import Runner
from explorer.gui.state import MAP
from explorer.gui.workspace import Workspace
from explorer.progress import Progress
from explorer.scene import Scene
from explorer.space import Space


@dataclass(frozen=True)
class _Copy:
    path: Path
    lock: QLockFile

    @staticmethod
    def claim(path: Path) -> _Copy | None:
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)
        return _Copy(path, lock) if lock.tryLock(0) else None

    @property
    def name(self) -> str:
        return self.path.stem.rpartition(" ")[0]

    def write(self, space: Space, *, progress: Progress) -> None:
        formats.write(space, self.path, progress=progress)

    def delete(self, *, progress: Progress | None = None) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.lock.unlock()


class Recovery(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, questions: Questions) -> None:
        super().__init__(workspace)
        self._window, self._workspace, self._questions, self._state = window, workspace, questions, questions.state
        # One thread writes and deletes, so a copy cannot come back after it was deleted.
        self.keeping = Runner(self)
        self._copies: dict[OpenSpace, _Copy] = {}
        self._leaving: list[_Copy] = []
        self._found: list[_Copy] = []
        self._state.edited.connect(self._keep)
        self._state.spaces_changed.connect(self._drop_needless)

    def offer(self) -> None:
        remove_abandoned_drafts(recovery_folder())
        paths = sorted(recovery_folder().glob(f"*{SUFFIX}"))
        self._found = list(filter(None, map(_Copy.claim, paths)))
        if self._found:
            names = ", ".join(quoted(copy.name) for copy in self._found)
            text = f"{dialogs.APP_NAME} stopped before this work was saved: {names}."
            dialogs.offer_recovery(self._window, text, self._recover, self._discard)

    def close(self) -> None:
        """For when the user has agreed to lose what is unsaved, and the runners have stopped."""
        for copy in [*self._copies.values(), *self._leaving]:
            copy.delete()
        for copy in self._found:
            copy.lock.unlock()

    def _keep(self, opened: OpenSpace) -> None:
        # A huge space that is safe in its own file is not written out again for the sake of a selection.
        is_huge = len(opened.space) * opened.space.dims * 4 >= mapping.SMALLEST_MAPPED_BYTES
        if not opened.unsaved or (is_huge and not opened.has_new_vectors):
            return
        if opened not in self._copies:
            with suppress(OSError):
                recovery_folder().mkdir(0o700, parents=True, exist_ok=True)
            name = "".join(letter if letter.isalnum() or letter in "-. " else "_" for letter in opened.name[:50])
            copy = _Copy.claim(recovery_folder() / f"{name.lstrip('.')} {secrets.token_hex(4)}{SUFFIX}")
            if copy is None:
                self._warn(InputError(f"Cannot write in {recovery_folder()}."))
                return
            self._copies[opened] = copy
        job = partial(self._copies[opened].write, with_study(opened, self._questions))
        self.keeping.submit(job, lambda nothing: None, self._warn)

    def _warn(self, error: Exception) -> None:
        self._workspace.state.complain(
            InputError(f"No copy could be kept in case of a crash, so save your work. {error}")
        )

    def _drop_needless(self) -> None:
        for opened in [each for each in self._copies if not (each.unsaved and each in self._state.spaces)]:
            self._leaving.append(copy := self._copies.pop(opened))
            self.keeping.submit(copy.delete, lambda nothing: None, self._warn)

    def _recover(self) -> None:
        def show(copy: _Copy, result: Scene) -> None:
            opened = OpenSpace(copy.name, result, has_new_vectors=True)
            opened.edits = int(bool(result.space.study.selections or result.space.metadata.num_columns))
            self._found.remove(copy)
            self._copies[opened] = copy
            self._state.set_page(MAP)
            self._workspace.add(opened)

        for copy in self._found:
            job = partial(scene.file_scene, Request(copy.path))
            self._workspace.loading.submit(job, partial(show, copy), self._workspace.state.complain, "Recovering")

    def _discard(self) -> None:
        while self._found:
            self._found.pop().delete()
