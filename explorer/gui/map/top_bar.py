"""The bar over the map: search, the open spaces, the projection and its settings, and the colouring."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QLineEdit, QWidget

from explorer.charting.chart import PCA, PROJECTIONS
from explorer.gui.label_edit import LabelEdit
from explorer.gui.map.style_choices import StylePopover, style_choice
from explorer.gui.questions import Questions
from explorer.gui.settings_form import SettingsForm
from explorer.gui.state import TASTE, State
from explorer.gui.theme import icon
from explorer.gui.widgets import (
    STRETCH,
    button,
    choice,
    column,
    drop_down_from,
    explained,
    icon_button,
    label,
    narrowed,
    refill,
    row,
)
from explorer.gui.workspace import Workspace
from explorer.model import VIEWS
from explorer.projection.settings import CLASSIC_MEANING, METRICS, UmapSettings
from explorer.study import PHOTOS, TEXTS

PROMPTS = {
    None: "Search for a word, or type king - man + woman   (Ctrl+K)",
    TEXTS: "Type a sentence to search by meaning   (Ctrl+K)",
    PHOTOS: "Drop a photo to find its like, or search by name   (Ctrl+K)",
}
VECTORS_TIP = "Training gives each word two vectors: in W for when it predicts, and in C for when it is predicted."
PROJECTION_TIP = "UMAP keeps similar rows together. PCA shows the directions in which the vectors vary most."


def space_choice(state: State) -> QComboBox:
    def refresh() -> None:
        names = {str(at): each.name + " (unsaved)" * each.unsaved for at, each in enumerate(state.spaces)}
        refill(box, names, str(state.spaces.index(state.current)) if state.current else None)

    box = narrowed(choice({}, "The spaces that are open"), 18)
    box.activated.connect(lambda index: state.switch_to(state.spaces[index]))
    state.spaces_changed.connect(refresh)
    refresh()
    return box


class UmapPopover(QFrame):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popover")
        self._workspace = workspace
        self.form = SettingsForm(UmapSettings)
        self.distance = choice(
            {metric: metric.title() for metric in METRICS}, "Cosine compares directions. Euclidean also counts length."
        )
        self.form.add("Distance", self.distance, row=0)
        self.classic = explained(QCheckBox("Classic UMAP"), CLASSIC_MEANING)
        self.classic.toggled.connect(self._offer_classic_settings)
        self.apply = button("Lay out", self._apply, "Make the map again with these settings", "primary")
        defaults = button("Defaults", lambda: self._show_values(UmapSettings()))
        self.setLayout(
            column(
                label("UMAP settings", "strong"), self.classic, self.form, row(defaults, STRETCH, self.apply), margin=12
            )
        )

    def open_under(self, anchor: QWidget) -> None:
        if opened := self._workspace.state.current:
            self._show_values(opened.umap_settings)
            drop_down_from(anchor, self)
            self.distance.setFocus()

    def _show_values(self, settings: UmapSettings) -> None:
        self.form.show_values(settings)
        self.classic.setChecked(settings.is_classic)
        self._offer_classic_settings(settings.is_classic)
        self.distance.setCurrentIndex(METRICS.index(settings.metric))

    def _offer_classic_settings(self, is_classic: bool) -> None:
        for box in (self.form.boxes["min_dist"], self.form.boxes["repulsion"]):
            box.setEnabled(is_classic)
            if not is_classic:
                box.choose(None)

    def _apply(self) -> None:
        self.hide()
        if opened := self._workspace.state.current:
            settings = UmapSettings(self.distance.currentData(), classic=self.classic.isChecked(), **self.form.values())
            self._workspace.layouts.lay_out(opened, settings)


class TopBar(QFrame):
    def __init__(self, workspace: Workspace, questions: Questions) -> None:
        super().__init__()
        self.setObjectName("topBar")
        self._workspace, self._state = workspace, workspace.state
        self.search = LabelEdit(questions, PROMPTS[None], expression=True)
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.submitted.connect(lambda: questions.ask(self.search.text()))

        self.spaces = space_choice(self._state)
        self.vectors = choice(VIEWS, VECTORS_TIP, self._view_vectors)
        self.projection = choice(PROJECTIONS, PROJECTION_TIP, workspace.layouts.choose)
        self.settings = icon_button("settings", "UMAP settings", self._open_settings)
        self.popover: UmapPopover | None = None
        self.colouring = style_choice(self._state, "colour", "What the colours of the points show", "One colour")
        self.styling = icon_button("style", "The points' sizes, and what else the map shows", self._open_style)
        self.style_popover: StylePopover | None = None
        self.setLayout(
            row(
                self.search,
                *(label("  Space", "muted"), self.spaces, self.vectors),
                *(label("  Layout", "muted"), self.projection, self.settings),
                *(label("Colour", "muted"), self.colouring, self.styling),
                margin=8,
                spacing=6,
                grow=self.search,
            )
        )
        for signal in (self._state.spaces_changed, self._state.layout_changed):
            signal.connect(self._refresh)
        self._state.focus_changed.connect(self._show_query)
        self._refresh()

    def _view_vectors(self, vectors: str) -> None:
        if opened := self._state.current:
            self._workspace.view_vectors(opened, vectors)

    def _open_settings(self) -> None:
        self.popover = self.popover or UmapPopover(self._workspace, self)
        self.popover.open_under(self.settings)

    def _open_style(self) -> None:
        self.style_popover = self.style_popover or StylePopover(self._state, self)
        self.style_popover.show_values()
        drop_down_from(self.styling, self.style_popover)

    def _show_query(self) -> None:
        """Like a browser's address bar, the box shows what is on the map, unless it is being typed in."""
        opened, focus = self._state.current, None if self._state.tool == TASTE else self._state.focus
        if not (self.search.hasFocus() and self.search.isModified()):
            self.search.setText(focus.query.text(opened.space.labels) if opened and focus else "")

    def _refresh(self) -> None:
        opened = self._state.current
        self.setEnabled(opened is not None)
        embedder = opened.space.study.embedder if opened else None
        self.search.setPlaceholderText(PROMPTS.get(embedder.kind if embedder else None, PROMPTS[TEXTS]))
        model = opened.space.study.model if opened else None
        self.vectors.setVisible(model is not None and model.loss != "hierarchical")
        with QSignalBlocker(self.vectors):
            self.vectors.setCurrentIndex(self.vectors.findData(model.view) if model else 0)
        if opened:
            flat = opened.space.dims <= 2
            self.projection.setEnabled(not flat)
            self.settings.setEnabled(not flat)
            # A layout that is still being made is not named until it is in view.
            refill(self.projection, {PCA: "As is"} if flat else PROJECTIONS, opened.projection)
