"""The File menu's conversations: what to open, where to save, and what closing would lose."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from explorer import formats
from explorer.charting.chart import PROJECTIONS
from explorer.errors import counted, quoted, visible
from explorer.formats.atomic import require_other_file
from explorer.formats.request import Request
from explorer.formats.saving import is_project
from explorer.gui import dialogs
from explorer.gui.map.view import MapView
from explorer.gui.open_space import OpenSpace
from explorer.gui.opener import Opener
from explorer.gui.project_state import with_study
from explorer.gui.questions import Questions
from explorer.gui.state import MAP, Notice
from explorer.gui.thumbnails import photos_of
from explorer.gui.widgets import without_mnemonics
from explorer.items.verdict import held_out_scores
from explorer.progress import Progress
from explorer.space import Space
lazy from explorer.gui.map.figure import figure_of, write_figure

Then = Callable[[], object] | None


class FileCommands:
    def __init__(self, window: QWidget, opener: Opener, questions: Questions) -> None:
        self._window, self._opener, self._questions = window, opener, questions
        self._workspace, self._state = opener.workspace, questions.state
        self._abandoning = False
        self._workspace.trainer.finished.connect(self._offer_to_save)

    def open(self) -> None:
        dialogs.choose_files(self._window, self._opener.open_files)

    def open_with_options(self) -> None:
        dialogs.choose_files(self._window, lambda paths: self._opener.ask(Request(paths[0])), several=False)

    def open_folder(self) -> None:
        dialogs.choose_folder(self._window, self._opener.open_files)

    def open_sample(self, *, shop: bool = False) -> None:
        self._workspace.open_shop() if shop else self._workspace.open_sample()
        self._state.set_page(MAP)

    def name_model(self) -> None:
        if opened := self._state.current:
            question = "The model that made these vectors, as a Hugging Face name or a folder:"
            dialogs.ask_name(self._window, question, partial(self._workspace.name_model, opened))

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        recent = self._workspace.preferences.recent_files
        for request in recent:
            title = without_mnemonics(visible(f"{request.path.name}  ({request.path.parent})"))
            menu.addAction(title, partial(self._opener.open, request))
        menu.addSeparator()
        menu.addAction("Clear This List", self._workspace.preferences.forget_files).setEnabled(bool(recent))

    def save(self, opened: OpenSpace | None = None, then: Then = None) -> None:
        opened = opened or self._state.current
        if opened and opened.project:
            self._save(opened, then, opened.project)
        else:
            self.save_as(opened, then)

    def save_as(self, opened: OpenSpace | None = None, then: Then = None) -> None:
        if chosen := opened or self._state.current:
            dialogs.choose_destination(
                self._window, "Save", _stem(chosen), "explorer", partial(self._save, chosen, then)
            )

    def export_selection(self) -> None:
        if self._state.current and (rows := self._state.current.selection) is not None:
            self.export_made("selection", lambda space: space.take(rows))

    def export_results(self) -> None:
        if finding := self._state.focus:
            self.export_made("list", lambda space: space.take(finding.results))

    def export_made(self, kind: str, make: Callable[[Space], Space]) -> None:
        """Asks where to write a space that is made from the open one."""
        if (opened := self._state.current) is None:
            return
        space = with_study(opened, self._questions)

        def job(path: Path, *, progress: Progress) -> tuple[int, Path, list[str]]:
            _require_no_input(opened, path)
            made = make(space)
            return len(made), path, formats.write(made, path, progress=progress)

        def start(path: Path) -> None:
            self._workspace.saving.submit(
                partial(job, path), lambda result: self._tell_saved(*result), self._state.complain, "Exporting"
            )

        dialogs.choose_destination(self._window, f"Export: {kind}", f"{_stem(opened)} {kind}", "csv", start)

    def export_file(self, kind: str, kinds: dict[str, str], write: Callable[..., str]) -> None:
        """`write` takes a path and `progress`, and says what it wrote."""
        if (opened := self._state.current) is None:
            return

        def job(path: Path, *, progress: Progress) -> str:
            _require_no_input(opened, path)
            return f"Saved {write(path, progress=progress)} to {visible(path.name)}."

        def start(path: Path) -> None:
            done = self._state.noticed.emit
            self._workspace.saving.submit(
                partial(job, path), lambda text: done(Notice(text)), self._state.complain, "Exporting"
            )

        dialogs.choose_destination(
            self._window, f"Export: {kind}", f"{_stem(opened)} {kind}", next(iter(kinds.values())), start, kinds
        )

    def export_figure(self, view: MapView) -> None:
        opened, picture = self._state.current, view.picture
        if not (opened and opened.paint and picture):
            return
        projection = PROJECTIONS[opened.projection] if opened.space.dims > 2 else ""
        figure = figure_of(
            replace(picture, photos=photos_of(opened.space)),
            view.camera.viewport,
            opened.chart,
            opened.paint,
            projection,
        )

        def write(path: Path, *, progress: Progress) -> str:
            write_figure(figure, path, progress=progress)
            return "the map"

        self.export_file("map", dialogs.FIGURE_FORMATS, write)

    def close_space(self, opened: OpenSpace | None = None) -> None:
        if chosen := opened or self._state.current:
            close = partial(self._workspace.close_space, chosen)
            if chosen.unsaved:
                # Saved in a format that cannot hold everything, it is asked about again.
                save = partial(self.save, chosen, partial(self.close_space, chosen))
                dialogs.confirm_loss(self._window, _unsaved(chosen), close, save)
            elif chosen in self._state.spaces:
                close()

    def may_quit(self) -> bool:
        """Whether nothing would be lost. If something would, asks, and closes the window again after the answer."""
        unsaved = [opened for opened in self._state.spaces if opened.unsaved]
        if self._abandoning:
            return True
        if self._workspace.saving.busy:
            dialogs.confirm_loss(
                self._window, "A file is still being saved. Stop that and quit?", self._stop_saving, None
            )
        elif unsaved:
            others = f" So would work on {counted(len(unsaved) - 1, 'other space')}." if unsaved[1:] else ""
            others += " So would the training that is still running." if self._workspace.trainer.is_running else ""
            save = partial(self.save, unsaved[0], self._window.close)
            dialogs.confirm_loss(self._window, _unsaved(unsaved[0]) + others, self._abandon, save)
        elif self._workspace.trainer.is_running:
            dialogs.confirm_loss(self._window, "Training is still running. Discard it and quit?", self._abandon, None)
        else:
            return True
        return False

    def _stop_saving(self) -> None:
        self._workspace.saving.cancel()
        self._window.close()

    def _abandon(self) -> None:
        self._abandoning = True
        self._window.close()

    def _save(self, opened: OpenSpace, then: Then, path: Path) -> None:
        edits = opened.edits

        def saved(changes: list[str]) -> None:
            opened.has_new_vectors = False
            if is_project(path):
                opened.name, opened.origin = visible(path.name), (path, None, None)
                opened.project, opened.saved_edits = path, edits
            self._workspace.preferences.remember_file(Request(path))
            self._state.spaces_changed.emit()
            self._tell_saved(len(opened.space), path, changes)
            if then:
                then()

        def job(*, progress: Progress) -> list[str]:
            if opened.source:
                require_other_file(path, opened.source)
            return formats.write(space, path, progress=progress)

        space = with_study(opened, self._questions)
        self._workspace.saving.submit(job, saved, self._state.complain, "Saving")

    def _tell_saved(self, rows: int, path: Path, changes: list[str]) -> None:
        self._state.noticed.emit(Notice(" ".join([f"Saved {counted(rows, 'row')} to {visible(path.name)}.", *changes])))

    def _offer_to_save(self, opened: OpenSpace) -> None:
        text = f"Trained vectors for {counted(len(opened.space), 'item' if opened.is_of_items else 'word')}."
        if verdict := held_out_scores(opened.space):
            text += f" {verdict.summary}"
        text += " They are not saved yet."
        offers = {} if self._state.page == MAP else {"Show on the map": partial(self._state.set_page, MAP)}
        self._workspace.tell_about(opened, text, **offers, **{"Save…": partial(self.save, opened)})


def _require_no_input(opened: OpenSpace, path: Path) -> None:
    for source in filter(None, (opened.request.path if opened.request else None, opened.source, opened.project)):
        require_other_file(path, source)


def _stem(opened: OpenSpace) -> str:
    return opened.name.partition(".")[0]


def _unsaved(opened: OpenSpace) -> str:
    if opened.has_new_vectors:
        return f"{quoted(opened.name)} has not been saved, and would be lost."
    return f"The selections or metadata added to {quoted(opened.name)} are not in a project file, and would be lost."
