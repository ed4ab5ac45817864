"""Joins a file of labels or metadata to an open space, with Undo."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from explorer import scene
from explorer.errors import visible
from explorer.formats.join import Rows, rows_of
from explorer.formats.prose import is_table_name
from explorer.gui.open_space import OpenSpace
from explorer.gui.state import JUDGE, MAP, Notice
from explorer.gui.workspace import Workspace
from explorer.scene import Scene


class Joiner:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._state = workspace, workspace.state

    def join(
        self,
        opened: OpenSpace,
        path: Path,
        failed: Callable[[Exception], object],
        as_vectors: Callable[[], object] | None = None,
    ) -> None:
        before, edits = opened.scene, opened.edits

        def apply(result: tuple[Rows, list[str]]) -> None:
            rows, (summary, *notes) = result
            job = partial(scene.joined_scene, before, rows, path, notes)
            self._workspace.preparing.submit(job, partial(finish, " ".join([summary, *notes])), failed, "Joining")

        def finish(text: str, after: Scene) -> None:
            # Another table got there first, so this one is joined to the result of that.
            if opened.scene is not before:
                self.join(opened, path, failed, as_vectors)
                return
            self._replace_scene(opened, after)
            offers: dict[str, Callable[[], object]] = {"Undo": undo}
            if is_table_name(path):
                offers["Embed its text instead"] = partial(undo, partial(self._workspace.offers.embedding, path))
            if as_vectors:
                offers["Open as vectors instead"] = partial(undo, as_vectors)
            self._state.noticed.emit(Notice(text, offers=offers))

        def undo(then: Callable[[], object] = lambda: None) -> None:
            # With no other change since, the space is as saved as it was.
            if opened.edits == edits + 1 and opened.saved_edits == edits:
                opened.saved_edits = edits + 2
            self._replace_scene(opened, before)
            then()

        job = partial(scene.joined_rows, rows_of(before.space), path)
        self._workspace.loading.submit(job, apply, failed, f"Joining {visible(path.name)}")

    def _replace_scene(self, opened: OpenSpace, new: Scene) -> None:
        if opened not in self._state.spaces:
            return
        # They quote the labels.
        if new.space.is_numbered != opened.space.is_numbered:
            opened.findings, opened.judgements = {}, {}
        opened.scene = new
        self._state.mark_edited(opened)
        if self._state.page != JUDGE:
            self._state.set_page(MAP)
        self._state.switch_to(opened)
