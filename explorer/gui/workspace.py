"""The window's jobs and workers, and the making of spaces."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from explorer import scene
from explorer.arrays import Array
from explorer.charting.chart import PCA, UMAP
from explorer.charting.style import COLUMN, SIMILARITY
from explorer.errors import counted, quoted
from explorer.gui.layouts import Layouts
from explorer.gui.models import run_with_model
from explorer.gui.offers import Offers
from explorer.gui.open_space import OpenSpace
from explorer.gui.preferences import Preferences
from explorer.gui.project_state import restore
from explorer.gui.runner import Runner
from explorer.gui.state import MAP, SAMPLE, SHOP, Notice, State
from explorer.gui.styling import Styling
from explorer.gui.trainer import Trainer
from explorer.jobs.late import job_named
from explorer.jobs.transfer import SharedFolder
from explorer.jobs.worker import Worker
from explorer.model import VIEWS
from explorer.scene import Scene
from explorer.space import Space
from explorer.study import Embedder


class Workspace(QObject):
    embedded = Signal(OpenSpace)
    added = Signal(OpenSpace)
    viewed = Signal(OpenSpace)

    def __init__(self, state: State, preferences: Preferences) -> None:
        super().__init__(state)
        self.state, self.preferences = state, preferences
        self.shared_folder = SharedFolder()
        # A process each, so that none waits for another.
        self.loading, self.previewing, self.training, self.projecting, counting = (
            Runner(self, Worker(self.shared_folder)) for _ in range(5)
        )
        self.embedding, self.querying, self.looking, self.comparing, self.judging = (
            Runner(self, Worker(self.shared_folder)) for _ in range(5)
        )
        self.preparing, self.saving = Runner(self), Runner(self)
        self.runners: tuple[Runner, ...] = (
            self.loading,
            self.training,
            self.projecting,
            counting,
            self.preparing,
            self.saving,
        )
        self.runners += (self.embedding, self.querying, self.looking, self.comparing, self.judging)
        self.layouts = Layouts(state, self.projecting, self.preparing)
        self.styling = Styling(state, counting)
        self.offers: Offers = Offers(state)
        self.trainer = Trainer(self.training)
        self.trainer.finished.connect(self.add)

    def open_sample(self) -> None:
        self._prepare(scene.sample_scene, SAMPLE, origin=SAMPLE)

    def open_shop(self) -> None:
        self._prepare(scene.shop_scene, SHOP, origin=SHOP)

    def name_model(self, opened: OpenSpace, model: str) -> None:
        """For vectors that were made elsewhere."""

        def remember(embedder: Embedder) -> None:
            opened.scene = replace(opened.scene, space=opened.space.with_study(opened.space.study.made_by(embedder)))
            self.state.mark_edited(opened)
            if opened is self.state.current:
                self.state.switch_to(opened)
                self.state.noticed.emit(Notice(f"Searches in this space now go through {quoted(embedder.model)}."))

        job = job_named("encoders.embedding.embedder_for", model.strip(), opened.space.dims)
        run_with_model(self.querying, job, remember, self.state.noticed.emit, "Loading the model")

    def show_layer(self, opened: OpenSpace, layer: int) -> None:
        """Another layer's vectors for the same occurrences. The points glide there."""
        before, chosen = opened.scene, opened.scene.layers[layer]
        space = chosen.space.relabelled(before.space.labels, before.space.metadata, before.space.source_notes)
        self.layouts.forget(opened)
        opened.scene, opened.charts = replace(chosen, space=space, layers=before.layers), dict(chosen.charts)
        opened.projection, opened.judgements = PCA, {}
        self.layouts.choose(PCA)
        self.viewed.emit(opened)

    def open_space(self, space: Space) -> None:
        self._prepare(partial(scene.scene_of, space), "From Python")

    def view_vectors(self, opened: OpenSpace, vectors: str) -> None:
        """The words, selections and history stay. The map and the findings were of the other vectors."""
        before = opened.scene

        def show(result: Scene) -> None:
            if opened.scene is not before:
                self.view_vectors(opened, vectors)
            elif opened in self.state.spaces:
                self.layouts.forget(opened)
                opened.scene, opened.findings, opened.judgements, opened.camera = result, {}, {}, None
                opened.charts, opened.projection, opened.wanted, opened.paint = dict(result.charts), PCA, UMAP, None
                self.state.switch_to(opened)
                self.viewed.emit(opened)

        self.preparing.submit(
            partial(scene.viewed_scene, before.space, vectors), show, self.state.complain, VIEWS[vectors]
        )

    def isolate(self) -> None:
        """Opens the selection as a space of its own, which gets a fresh layout."""
        whole = self.state.current
        if whole is None or whole.selection is None:
            return

        def show(result: Scene) -> None:
            if whole is self.state.current:
                name = f"{whole.name}: {counted(len(result.space), 'row')}"
                part = OpenSpace(
                    name, result, request=whole.request, source=whole.source, whole=whole, steps=whole.steps
                )
                part.umap_settings, part.named_selections = whole.umap_settings, dict(result.space.study.selections)
                bound_to_rows = {key for key in whole.style.keys if key.startswith(SIMILARITY)}
                part.style = replace(whole.style.without(bound_to_rows), filters={})
                self.state.go_within(part)
                self.state.noticed.emit(self.layouts.offer(part))

        space = whole.space.with_study(replace(whole.space.study, selections=dict(whole.named_selections)))
        self.preparing.submit(
            partial(scene.isolated_scene, space, whole.selection), show, self.state.complain, "Isolating"
        )

    def colour_by(self, opened: OpenSpace, heading: str, values: Callable[[Space], Array]) -> None:
        """Adds a column of numbers, and shows it on the map."""
        before = opened.scene

        def show(space: Space) -> None:
            if opened.scene is before and opened in self.state.spaces:
                opened.scene, opened.style = (
                    replace(before, space=space),
                    replace(opened.style, colour=COLUMN + heading),
                )
                self.state.switch_to(opened)
                self.state.set_page(MAP)

        self.preparing.submit(
            lambda progress: before.space.with_column(heading, values(before.space)),
            show,
            self.state.complain,
            "Colouring",
        )

    def supersede(self, old: OpenSpace, new: OpenSpace) -> None:
        """The new space takes the old one's place in the list."""
        self.layouts.forget(old)
        self.state.replace(old, new)
        self.state.edited.emit(new)

    def close_space(self, opened: OpenSpace) -> None:
        self.layouts.forget(opened)
        self.state.remove(opened)

    def add(self, opened: OpenSpace) -> None:
        restore(opened)
        if opened.has_new_vectors:
            self.state.edited.emit(opened)
        self.state.add(opened)
        self.added.emit(opened)

    def tell_about(self, opened: OpenSpace, news: str = "", /, **offers: Callable[[], object]) -> None:
        """The notes of a space that has just opened."""
        umap = self.layouts.offer(opened) or Notice("")
        lines = list(filter(None, [news, *opened.scene.notes, umap.text]))
        self.state.noticed.emit(Notice("\n".join(lines), offers={**umap.offers, **offers}) if lines else None)

    def _prepare(self, job: Callable[..., Scene], name: str, origin: object = None) -> None:
        def prepared(result: Scene) -> None:
            self.add(opened := OpenSpace(name, result, origin))
            if result.notes or self.layouts.offer(opened):
                self.tell_about(opened)

        self.preparing.submit(job, prepared, self.state.complain, name)
