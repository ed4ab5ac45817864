"""The window's jobs and workers, and the making and laying out of spaces."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer import scene
from explorer.errors import counted, visible
from explorer.gui.banner import notice_of
from explorer.gui.preferences import Preferences
from explorer.gui.project_state import restore
from explorer.gui.runner import Runner
from explorer.gui.state import SAMPLE, Notice, OpenSpace, State
from explorer.jobs.late import late
from explorer.jobs.steering import Steered
from explorer.jobs.transfer import SharedFolder
from explorer.jobs.worker import Worker
from explorer.model import METHODS, VIEWS
from explorer.projection.costs import stage_seconds
from explorer.projection.settings import UmapSettings
from explorer.scene import Scene
from explorer.space import Space
from explorer.training.forecast import Survey
from explorer.training.reports import Steering

MOST_ROWS_UNASKED = 1_000_000
Failed = Callable[[Exception], object]


class Workspace(QObject):
    corpus_offered = Signal(Path)
    lesson_text_offered = Signal(Path)
    trained = Signal(OpenSpace)
    added = Signal(OpenSpace)
    viewed = Signal(OpenSpace)

    def __init__(self, state: State, preferences: Preferences) -> None:
        super().__init__(state)
        self.state, self.preferences = state, preferences
        self.shared_folder = SharedFolder()
        # A process each, so that none waits for another.
        self.loading, self.previewing, self.training, self.projecting = (
            Runner(self, Worker(self.shared_folder)) for _ in range(4)
        )
        self.preparing, self.saving = Runner(self), Runner(self)
        self.runners = (self.loading, self.training, self.projecting, self.preparing, self.saving)
        self._projected: OpenSpace | None = None
        self._run: Steered | None = None
        state.current_changed.connect(self._lay_out_if_needed)

    def open_sample(self) -> None:
        self._prepare(scene.sample_scene, SAMPLE, origin=SAMPLE)

    def open_space(self, space: Space) -> None:
        self._prepare(partial(scene.scene_of, space), "From Python")

    @property
    def is_training(self) -> bool:
        return self._run is not None and self.training.busy

    def survey(self, path: Path, options: dict[str, Any], done: Callable[[Survey], object], failed: Failed) -> None:
        """In the trainer's process, which is then ready when training starts."""
        self._run = None
        self.training.cancel()
        self.training.submit(
            partial(late, "training.surveying.survey", path, **options), done, failed, "Reading the text"
        )

    def train(self, path: Path, settings: dict[str, Any], steering: Steering, failed: Failed) -> None:
        def finished(result: Scene) -> None:
            name = f"{visible(path.name.partition('.')[0])} {METHODS[settings['method']]}"
            opened = OpenSpace(name, result, has_new_vectors=True)
            self.state.edited.emit(opened)
            self.add(opened)
            self.trained.emit(opened)

        self.training.cancel()
        self._run = Steered(partial(scene.trained_scene, path, **settings), steering)
        self.training.submit(self._run, finished, failed, "Starting to train")

    def steer(self, steering: Steering) -> None:
        if self._run:
            self._run.value = steering

    def view_vectors(self, opened: OpenSpace, vectors: str) -> None:
        """The words, selections and history stay. The map and the findings were of the other vectors."""
        before = opened.scene

        def show(result: Scene) -> None:
            if opened.scene is not before:
                self.view_vectors(opened, vectors)
            elif opened in self.state.spaces:
                self._forget_projecting(opened)
                opened.scene, opened.findings, opened.camera = result, {}, None
                opened.umap, opened.projection = None, "pca"
                self.state.switch_to(opened)
                self.viewed.emit(opened)

        self.preparing.submit(partial(scene.viewed_scene, before.space, vectors), show, self.complain, VIEWS[vectors])

    def lay_out(self, opened: OpenSpace, settings: UmapSettings) -> None:
        def finished(points: Any) -> None:
            opened.umap, opened.umap_settings = points, settings
            self.state.set_projection(opened, "umap")

        def failed(error: Exception) -> None:
            self.complain(error, **{"Try again": partial(self.lay_out, opened, settings)})

        self._projected = opened
        self.projecting.cancel()
        self.projecting.submit(partial(scene.umap_points, opened.space, settings), finished, failed, "Starting UMAP")

    def choose_projection(self, projection: str) -> None:
        if opened := self.state.current:
            self.state.set_projection(opened, projection)
            if projection == "umap" and (offer := self.umap_offer(opened)):
                self.state.noticed.emit(offer)
            elif projection == "umap":
                self._lay_out_if_needed()

    def umap_offer(self, opened: OpenSpace) -> Notice | None:
        """For a space so large that UMAP waits to be asked."""
        if len(opened.space) <= MOST_ROWS_UNASKED or not self._lacks_layout(opened):
            return None
        minutes = max(round(sum(stage_seconds(len(opened.space), opened.space.dims, opened.umap_settings)) / 60), 1)
        text = (
            f"This is the PCA view. UMAP on {len(opened.space):,} rows would take about {counted(minutes, 'minute')}."
        )
        return Notice(text, offers={"Start UMAP": partial(self.lay_out, opened, opened.umap_settings)})

    def close_space(self, opened: OpenSpace) -> None:
        self._forget_projecting(opened)
        self.state.remove(opened)

    def add(self, opened: OpenSpace) -> None:
        restore(opened)
        self.state.add(opened)
        self.added.emit(opened)

    def tell_about(self, opened: OpenSpace, news: str = "", /, **offers: Callable[[], object]) -> None:
        """The notes of a space that has just opened."""
        umap = self.umap_offer(opened) or Notice("")
        lines = list(filter(None, [news, *opened.scene.notes, umap.text]))
        self.state.noticed.emit(Notice("\n".join(lines), offers={**umap.offers, **offers}) if lines else None)

    def complain(self, error: Exception, **offers: Callable[[], object]) -> None:
        self.state.noticed.emit(notice_of(error, **offers))

    def _prepare(self, job: Callable[..., Scene], name: str, origin: object = None) -> None:
        def prepared(result: Scene) -> None:
            self.add(opened := OpenSpace(name, result, origin))
            if result.notes or self.umap_offer(opened):
                self.tell_about(opened)

        self.preparing.submit(job, prepared, self.complain, name)

    def _forget_projecting(self, opened: OpenSpace) -> None:
        if opened is self._projected:
            self.projecting.cancel()
            self._projected = None

    def _lacks_layout(self, opened: OpenSpace) -> bool:
        under_way = opened is self._projected and self.projecting.busy
        return opened.umap is None and opened.space.dims > 2 and not under_way

    def _lay_out_if_needed(self) -> None:
        opened = self.state.current
        if opened and self._lacks_layout(opened) and len(opened.space) <= MOST_ROWS_UNASKED:
            self.lay_out(opened, opened.umap_settings)
