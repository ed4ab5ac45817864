"""Chooses an input and a model, shows what will be read, and runs the job."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QProgressBar, QWidget

from explorer.charting.chart import PCA
from explorer.charting.style import COLUMN, Style
from explorer.errors import counted, shortened, visible
from explorer.gui.banner import Banner
from explorer.gui.embed.form import EmbedForm
from explorer.gui.models import run_with_model
from explorer.gui.open_space import OpenSpace
from explorer.gui.state import EMBED, MAP, Notice, notice_of
from explorer.gui.status_bar import show_fraction
from explorer.gui.widgets import STRETCH, ElidedLabel, button, column, framed, row, scrolling
from explorer.gui.workspace import Workspace
from explorer.jobs.late import job_named
from explorer.scene import Scene, made_scene
from explorer.study import CONTEXTS, PHOTOS, TEXTS, TOKENS
lazy from explorer.embedding_jobs import Preview

INVITATIONS = {
    TEXTS: "Drop a CSV, Parquet, JSONL or text file anywhere in this window.",
    PHOTOS: "Drop a folder of photos anywhere in this window.",
    CONTEXTS: "Type sentences here, one on each line, or drop a text to find the word in.",
    TOKENS: "Choose a model, and press Embed.",
}


class EmbedPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._state, self._runner = workspace, workspace.state, workspace.embedding
        self._preview: Preview | None = None
        self._listed: Preview | None = None
        self.form, self.banner = EmbedForm(), Banner()
        self.start = button("Embed", self._embed, "Make the vectors, and open them on the map", "primary")
        self.start.setAutoDefault(True)
        self.cancel = button(
            "Cancel", self._runner.cancel, "Stop. Texts and photos that are done need not be done again."
        )
        self.to_train = button("Train on it instead", self._train, "Learn word vectors from this text", "link")
        form = scrolling(column(ElidedLabel("Embed with a model", size=1.5), self.form, STRETCH, margin=14))
        controls = framed(column(form, row(self.start, self.cancel, margin=14), spacing=0, grow=form))
        controls.setFixedWidth(400)

        self.status, self.bar = ElidedLabel(role="strong"), QProgressBar(textVisible=False, value=0)
        self._type_instead = button("Type sentences instead", lambda: self.form.source.set_path(None), role="link")
        self.lines = QListWidget()
        self.lines.setObjectName("groups")
        self.lines.setAccessibleName("What will be read")
        self.lines.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        heading = row(self.status, self.to_train, self._type_instead, grow=self.status)
        shown = column(self.banner, heading, self.bar, self.lines, self.form.sentences)
        shown.setContentsMargins(2, 18, 14, 14)
        self.setLayout(row(controls, shown, spacing=0, grow=shown))

        workspace.offers.input_offered.connect(self._take)
        self.form.source.changed.connect(self._look)
        self.form.kind_changed.connect(self._refresh)
        self._runner.status_changed.connect(self._refresh)
        self._refresh()

    def _take(self, path: Path) -> None:
        if self.form.kind == TOKENS:
            self.form.set_kind(TEXTS)
        self.form.source.set_path(path)
        self.start.setFocus()

    def _look(self) -> None:
        def show(preview: Preview) -> None:
            self._preview = preview
            self.form.source.show_choices(preview.choices)
            if preview.are_photos or self.form.kind == PHOTOS:
                self.form.set_kind(PHOTOS if preview.are_photos else TEXTS)
            self._refresh()

        self._preview, source, looking = None, self.form.source, self._workspace.looking
        self.banner.tell(None)
        looking.cancel()
        if source.path:
            job = job_named(
                "embedding_jobs.preview", source.path, source.chosen.get("text"), source.chosen.get("encoding")
            )
            looking.submit(job, show, lambda error: self._tell(notice_of(error)), "Reading")
        self._refresh()

    def _embed(self) -> None:
        form, kind, path = self.form, self.form.kind, self.form.source.path
        model, reading = form.model.currentText().strip(), dict(form.source.chosen)
        if self._preview and (column_choice := self._preview.choices.get("text")) and column_choice.chosen:
            reading["text"] = column_choice.chosen
        if kind == TOKENS:
            name, job = (
                f"{Path(model).name} tokens",
                partial(made_scene, job_named("encoders.tokens.token_table", model)),
            )
        elif kind == CONTEXTS:
            source, word = path or form.sentences.toPlainText().splitlines() or [""], form.word.text()
            name, job = f"{word} in context", job_named("embedding_jobs.context_scene", word, source, model, **reading)
        else:
            assert path
            name, job = path.name, partial(made_scene, job_named("encoders.embedding.embed", path, model, **reading))

        def show(scene: Scene) -> None:
            opened = OpenSpace(
                shortened(name), scene, has_new_vectors=kind != TOKENS, source=None if kind == TOKENS else path
            )
            self._workspace.add(opened)
            if kind == CONTEXTS:
                self._workspace.layouts.choose(PCA)
                self._state.set_style(Style(COLUMN + "sense", hidden_layers=("names",)))
            if self._state.page == EMBED:
                self._state.set_page(MAP)
            self._workspace.tell_about(
                opened, "" if self._state.page == MAP else f"Embedded {counted(len(scene.space), 'row')}."
            )
            self._workspace.embedded.emit(opened)

        self.banner.tell(None)
        run_with_model(self._runner, job, show, self._tell, "Starting to embed")

    def _train(self) -> None:
        if self.form.source.path:
            self._workspace.offers.training(self.form.source.path)

    def _tell(self, notice: Notice | None) -> None:
        (self.banner.tell if self._state.page == EMBED else self._state.noticed.emit)(notice)

    def _refresh(self) -> None:
        status, kind, path = self._runner.status, self.form.kind, self.form.source.path
        preview = (
            self._preview if self._preview and kind != TOKENS and self._preview.are_photos == (kind == PHOTOS) else None
        )
        is_typed = kind == CONTEXTS and path is None
        self.status.setText(status.text if status else preview.summary if preview else INVITATIONS[kind])
        show_fraction(self.bar, status.fraction if status else 0)
        self.bar.setVisible(status is not None)
        self.form.sentences.setVisible(is_typed)
        self.lines.setVisible(not is_typed)
        if preview is not self._listed:
            self._listed = preview
            self.lines.clear()
            self.lines.addItems(list(map(visible, preview.lines)) if preview else [])
        self.to_train.setVisible(kind == TEXTS and preview is not None and not status)
        self._type_instead.setVisible(kind == CONTEXTS and not is_typed and not status)
        self.form.setEnabled(not status)
        self.start.setVisible(not status)
        self.start.setEnabled(kind == TOKENS or is_typed or preview is not None)
        self.cancel.setVisible(status is not None)
