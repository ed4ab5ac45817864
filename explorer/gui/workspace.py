"""Opening, training, laying out and saving spaces: each a job, whose result goes into the state."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer import formats, scene
from explorer.errors import NumberInLabelError, PlainTextError, counted, visible
from explorer.formats.label_file import paired
from explorer.gui.banner import notice_of
from explorer.gui.preferences import Preferences
from explorer.gui.runner import Runner
from explorer.gui.state import MAP, SAMPLE, TRAIN, Notice, OpenSpace, State
from explorer.jobs.transfer import SharedFolder
from explorer.jobs.worker import Worker
from explorer.projection.settings import UmapSettings
from explorer.scene import Scene
from explorer.space import Space


class Workspace(QObject):
    corpus_offered = Signal(Path)
    trained = Signal(OpenSpace)

    def __init__(self, state: State, preferences: Preferences) -> None:
        super().__init__(state)
        self.state, self.preferences = state, preferences
        self.shared_folder = SharedFolder()
        # A process each, so that none waits for another.
        self.loading, self.training, self.projecting = (Runner(self, Worker(self.shared_folder)) for _ in range(3))
        self.preparing, self.saving = Runner(self), Runner(self)
        self.runners = (self.loading, self.training, self.projecting, self.preparing, self.saving)
        self._projected: OpenSpace | None = None
        # When several files are dropped, one's notes must not cover another's refusal.
        self._has_refused = False
        state.current_changed.connect(self._lay_out_if_needed)

    def open_files(self, paths: list[Path]) -> None:
        for vectors, labels in paired([path.expanduser().absolute() for path in paths]):
            self.open_file(vectors, labels)

    def open_file(self, path: Path, labels: Path | None = None, *, numbers_in_labels: bool = False) -> None:
        def opened(result: Scene) -> None:
            self.preferences.remember_file(path, labels)
            self.state.set_page(MAP)
            self._add(OpenSpace(visible(path.name), result, origin=path))

        def refused(error: Exception) -> None:
            self._has_refused = True
            if isinstance(error, PlainTextError):
                self.state.set_page(TRAIN)
                self.corpus_offered.emit(path)
            elif isinstance(error, NumberInLabelError):
                retry = partial(self.open_file, path, labels, numbers_in_labels=True)
                self._complain(error, **{"Open with numbers in labels": retry})
            else:
                self._complain(error)

        self._has_refused = False
        self.state.noticed.emit(None)
        job = partial(scene.file_scene, path, metadata=labels, numbers_in_labels=numbers_in_labels)
        self.loading.submit(job, opened, refused, f"Opening {visible(path.name)}")

    def open_sample(self) -> None:
        self._prepare(scene.sample_scene, SAMPLE, origin=SAMPLE)

    def open_space(self, space: Space) -> None:
        self._prepare(partial(scene.scene_of, space), "From Python")

    def train(self, path: Path, settings: dict[str, Any], failed: Callable[[Exception], object]) -> None:
        def finished(result: Scene) -> None:
            opened = OpenSpace(f"{visible(path.name.partition('.')[0])} vectors", result, unsaved=True)
            if self.state.page == TRAIN:
                self.state.set_page(MAP)
            self._add(opened)
            self.trained.emit(opened)

        self.training.submit(partial(scene.trained_scene, path, **settings), finished, failed, "Starting to train")

    def lay_out(self, opened: OpenSpace, settings: UmapSettings) -> None:
        def finished(points: Any) -> None:
            opened.umap, opened.umap_settings = points, settings
            self.state.set_projection(opened, "umap")

        def failed(error: Exception) -> None:
            self._complain(error, **{"Try again": partial(self.lay_out, opened, settings)})

        self._projected = opened
        self.projecting.cancel()
        self.projecting.submit(partial(scene.umap_points, opened.space, settings), finished, failed, "Starting UMAP")

    def choose_projection(self, projection: str) -> None:
        if opened := self.state.current:
            self.state.set_projection(opened, projection)
            if projection == "umap":
                self._lay_out_if_needed()

    def save(self, opened: OpenSpace, path: Path, then: Callable[[], object] | None = None) -> None:
        def saved(changes: list[str]) -> None:
            opened.unsaved = False
            self.preferences.remember_file(path, None)
            self.state.spaces_changed.emit()
            summary = f"Saved {counted(len(opened.space), 'row')} to {visible(path.name)}."
            self.state.noticed.emit(Notice(" ".join([summary, *changes])))
            if then:
                then()

        self.saving.submit(partial(formats.write, opened.space, path), saved, self._complain, "Saving")

    def close_space(self, opened: OpenSpace) -> None:
        if opened is self._projected:
            self.projecting.cancel()
            self._projected = None
        self.state.remove(opened)

    def _prepare(self, job: Callable[..., Scene], name: str, origin: object = None) -> None:
        self.preparing.submit(job, lambda result: self._add(OpenSpace(name, result, origin)), self._complain, name)

    def _add(self, opened: OpenSpace) -> None:
        if opened.scene.ready_umap is not None:
            opened.umap, opened.projection = opened.scene.ready_umap, "umap"
        self.state.add(opened)
        if opened.scene.notes and not self._has_refused:
            self.state.noticed.emit(Notice("\n".join(opened.scene.notes)))

    def _lay_out_if_needed(self) -> None:
        opened = self.state.current
        under_way = opened is self._projected and self.projecting.busy
        if opened and opened.umap is None and opened.space.dims > 2 and not under_way:
            self.lay_out(opened, opened.umap_settings)

    def _complain(self, error: Exception, **offers: Callable[[], object]) -> None:
        self.state.noticed.emit(notice_of(error, **offers))
