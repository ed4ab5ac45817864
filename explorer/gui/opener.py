"""What becomes of a file that is opened or dropped: a space, metadata for one, a text to train on, or a question."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer import scene
from explorer.errors import (
    BenchmarkError,
    EventLogError,
    InputError,
    LooseNumbersError,
    NoVectorsError,
    NumberInLabelError,
    PhotosError,
    PlainTextError,
    quoted,
    visible,
)
from explorer.formats.options import ChoiceError
from explorer.formats.pairing import paired
from explorer.formats.photos import is_photo
from explorer.formats.prose import is_table_name
from explorer.formats.request import Request
from explorer.formats.saving import is_project
from explorer.gui.joiner import Joiner
from explorer.gui.layouts import MOST_ROWS_UNASKED
from explorer.gui.open_dialog import OpenDialog
from explorer.gui.open_space import OpenSpace
from explorer.gui.questions import Questions
from explorer.gui.state import JUDGE, MAP, SAMPLE, SHOP, Notice
from explorer.gui.workspace import Workspace
from explorer.scene import Scene
from explorer.study import PHOTOS

HUGE_BYTES = 1 << 30
SUGGESTED_ROWS = 200_000
# A text with more than this for each vector is no list of their labels.
LONGEST_MEAN_LABEL = 2000
# A table with no more columns of numbers than this may be texts with a price and a rating, not vectors.
FEW_COLUMNS = 8
FIRST_ROWS = "Open only the first rows…"


class Opener(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, questions: Questions) -> None:
        super().__init__(workspace)
        self._window, self.workspace, self._state = window, workspace, workspace.state
        self._questions, self._joiner = questions, Joiner(workspace)
        # When several files are dropped, one's notes must not cover another's refusal.
        self._has_refused = False
        self._waiting: list[Request] = []

    def open_files(self, paths: list[Path]) -> None:
        def open_each(pairs: list[tuple[Path, list[Path]]]) -> None:
            for path, others in pairs:
                self.open(Request(path, tuple(others)), onto=self._state.current, is_dropped=True)

        paths = [path.expanduser().absolute() for path in paths]
        if all(is_photo(path) and not path.is_dir() for path in paths) and paths:
            self._take_photos(paths)
        elif len(paths) == 1:
            open_each([(paths[0], [])])
        else:
            self.workspace.loading.submit(partial(paired, paths), open_each, self._refuse, "Looking at the files")

    def open(self, request: Request, onto: OpenSpace | None = None, *, is_dropped: bool = False) -> None:
        """If the file turns out to hold no vectors, it is joined to `onto`."""
        self._has_refused = False
        name, size = visible(request.path.name), _size(request.path)
        notice = None
        if size >= HUGE_BYTES and not request.options.first_rows:
            notice = Notice(
                f"{name} is {size / 1e9:.1f} GB.", offers={FIRST_ROWS: partial(self._stop_and_ask, request)}
            )
        self._state.noticed.emit(notice)
        may_lack_vectors = onto is not None or self._state.page != MAP
        may_be_metadata = may_lack_vectors and not request.metadata
        job = partial(scene.file_scene, request, may_be_metadata=may_be_metadata, is_dropped=is_dropped)
        self.workspace.loading.submit(
            job, partial(self._show, request), partial(self._decide, request, onto), f"Opening {name}"
        )

    def ask(self, request: Request) -> None:
        """One file at a time, though several were dropped."""
        self._waiting.append(request)
        if len(self._waiting) == 1:
            self._ask_next()

    def _ask_next(self) -> None:
        if self._waiting:
            dialog = OpenDialog(self._window, self.workspace, self._waiting[0], self.open)
            dialog.finished.connect(self._finish_asking)
            dialog.open()

    def _finish_asking(self) -> None:
        del self._waiting[0]
        self._ask_next()

    def _stop_and_ask(self, request: Request) -> None:
        self.workspace.loading.cancel()
        self.ask(request.with_options(first_rows=SUGGESTED_ROWS))

    def _show(self, request: Request, result: Scene) -> None:
        parts = filter(None, (request.path.name, request.options.member, request.options.tensor))
        origin = request.path, request.options.member, request.options.tensor
        opened = OpenSpace(visible(": ".join(parts)), result, origin, request)
        # Saving some of a project's rows over it would lose the rest.
        if result.space.format == "explorer-project" and is_project(request.path) and not request.options.first_rows:
            opened.project = request.path
        self.workspace.preferences.remember_file(request)
        if self._state.page != JUDGE:
            self._state.set_page(MAP)
        self.workspace.add(opened)
        offers: dict[str, Callable[[], object]] = {}
        if result.has_alternatives:
            offers["Change…"] = partial(self.ask, request)
        if result.space.dims <= FEW_COLUMNS and is_table_name(request.path) and not result.space.is_numbered:
            offers["Embed its text instead"] = partial(self.workspace.offers.embedding, request.path)
        if len(result.space) > MOST_ROWS_UNASKED:
            offers[FIRST_ROWS] = partial(self._stop_and_ask, request)
        if not self._has_refused:
            self.workspace.tell_about(opened, **offers)

    def _decide(self, request: Request, onto: OpenSpace | None, error: Exception) -> None:
        target = onto if onto in self._state.spaces and not request.metadata else None
        embed = partial(self.workspace.offers.embedding, request.path)
        uses = {"Embed its text": embed, "Train on its text": partial(self.workspace.offers.text, request.path)}
        if isinstance(error, ChoiceError):
            self.ask(request)
        elif isinstance(error, EventLogError):
            self.workspace.offers.log(request.path, next(iter(request.metadata), None))
        elif isinstance(error, BenchmarkError):
            self.workspace.offers.test(request.path, error.args[0])
        elif isinstance(error, PhotosError):
            embed()
        elif isinstance(error, NumberInLabelError):
            retry = partial(self.open, request.with_options(numbers_in_labels=True))
            self._refuse(error, **{"Open with numbers in labels": retry})
        elif isinstance(error, NoVectorsError) and self._state.page != MAP:
            self.workspace.offers.text(request.path)
        elif isinstance(error, PlainTextError):
            if target and target.space.is_numbered and _size(request.path) < LONGEST_MEAN_LABEL * len(target.space):
                self._joiner.join(target, request.path, lambda error: self.workspace.offers.text(request.path))
            else:
                self.workspace.offers.text(request.path)
        elif isinstance(error, LooseNumbersError):
            as_vectors = partial(self.open, request)
            if target:
                self._joiner.join(target, request.path, lambda error: as_vectors(), as_vectors)
            else:
                as_vectors()
        elif isinstance(error, NoVectorsError) and target:
            cause = f"{visible(request.path.name)} holds no vectors, and does not fit {quoted(target.name)}."

            def unfit(error: Exception) -> None:
                # Nobody has metadata for a sample in mind.
                if target.origin in (SAMPLE, SHOP) and is_table_name(request.path):
                    embed()
                else:
                    self._refuse(InputError(f"{cause} {error}"), **uses)

            self._joiner.join(target, request.path, unfit)
        elif isinstance(error, NoVectorsError) and is_table_name(request.path) and not request.metadata:
            embed()
        elif isinstance(error, NoVectorsError):
            self._refuse(error, **uses)
        else:
            self._refuse(error)

    def _take_photos(self, paths: list[Path]) -> None:
        """One photo is a question for a space of photos."""
        embedder = self._state.current.space.study.embedder if self._state.current else None
        if len(paths) == 1 and embedder and embedder.kind == PHOTOS:
            self._state.set_page(MAP)
            self._questions.ask(paths[0])
        else:
            text = "Photos are embedded a folder at a time. Then drop one photo on their map to find its like."
            offer = f"Embed the folder {quoted(paths[0].parent.name)}"
            self._state.noticed.emit(
                Notice(text, offers={offer: partial(self.workspace.offers.embedding, paths[0].parent)})
            )

    def _refuse(self, error: Exception, **offers: Callable[[], object]) -> None:
        self._has_refused = True
        self.workspace.state.complain(error, **offers)


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0
