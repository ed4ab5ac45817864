"""Gives items that have no history a vector, from the known items that are like them."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit

from explorer import scene
from explorer.errors import InputError, counted, shortened
from explorer.gui import dialogs
from explorer.gui.banner import Banner
from explorer.gui.open_space import OpenSpace
from explorer.gui.panels.panel import Panel
from explorer.gui.project_state import restore, with_study
from explorer.gui.questions import Questions
from explorer.gui.state import Notice, notice_of
from explorer.gui.widgets import STRETCH, button, column, empty, explained, label, row, scrolling, without_mnemonics
from explorer.gui.workspace import Workspace
from explorer.items.attributes import attributes_of, usual_attributes
from explorer.jobs.late import job_named
from explorer.scene import Scene

MOST_ATTRIBUTES = 30
INVITATION = (
    "A new item gets the mean of the three known items nearest to it in the ticked attributes. "
    "Categories must be equal; with only those, its whole group counts."
)
NO_ATTRIBUTES = "New items are placed by their attributes, and this space has none. Drop a catalogue on the map first."


class NewItemsTab(Panel):
    def __init__(self, workspace: Workspace, questions: Questions) -> None:
        super().__init__(workspace.state.current_changed)
        self._workspace, self._state, self._questions = workspace, workspace.state, questions
        self.caption, self.banner = label(role="muted", wrap=True), Banner(narrow=True)
        self.id = explained(QLineEdit(placeholderText="The new item's id"), "It must not be in the space yet")
        self.fields: dict[str, tuple[QCheckBox, QLineEdit]] = {}
        self._grid = QGridLayout()
        self._grid.setColumnStretch(1, 1)
        self.add = button("Add this item", self._add_typed, role="primary")
        self.add_file = button(
            "Add from a file…",
            lambda: dialogs.choose_text(self, self._estimate, "Choose a catalogue"),
            "Every item of a catalogue that is not in the space",
        )
        parts = self.caption, self.id, self._grid, row(self.add, self.add_file), self.banner
        self.setLayout(column(scrolling(column(*parts, STRETCH, margin=12))))

    def refresh(self) -> None:
        opened = self._state.current
        examples = dict(list(attributes_of(opened.space).items())[:MOST_ATTRIBUTES]) if opened else {}
        self.caption.setText(INVITATION if examples else NO_ATTRIBUTES)
        for widget in (self.id, self.add, self.add_file):
            widget.setVisible(bool(examples))
        if list(examples) == list(self.fields) or not opened:
            return
        empty(self._grid)
        self.fields, usual = {}, usual_attributes(opened.space)
        for line, (heading, example) in enumerate(examples.items()):
            tick = explained(QCheckBox(without_mnemonics(shortened(heading, 16))), "Compare items by this")
            tick.setChecked(heading in usual)
            self.fields[heading] = (
                tick,
                explained(QLineEdit(placeholderText=example and shortened(example)), f"The new item's {heading}"),
            )
            for place, part in enumerate(self.fields[heading]):
                self._grid.addWidget(part, line, place)

    def _add_typed(self) -> None:
        blank = [heading for heading, (tick, box) in self.fields.items() if tick.isChecked() and not box.text().strip()]
        if blank or not self.id.text().strip():
            self.banner.tell(notice_of(InputError(f"Fill in the {shortened(blank[0]) if blank else 'id'} first.")))
        else:
            values = {heading: [box.text().strip()] for heading, (_, box) in self.fields.items() if box.text().strip()}
            self._estimate({**values, "label": [self.id.text()]})

    def _estimate(self, items: Path | dict[str, list[str]]) -> None:
        if (old := self._state.current) is None:
            return
        before = old.scene

        def show(result: Scene) -> None:
            if old not in self._state.spaces:
                return
            if old.scene is not before:
                self.banner.tell(notice_of(InputError("The space changed meanwhile. Add the items again.")))
                return
            new = OpenSpace(old.name, result, old.origin, old.request, old.source, old.project, has_new_vectors=True)
            restore(new)
            new.named_selections, new.edits, new.saved_edits = dict(old.named_selections), old.edits, old.saved_edits
            self._workspace.supersede(old, new)
            self._questions.ask_about_row(len(old.space), complain=lambda notice: None)
            self.id.clear()
            text = f"Added {counted(len(new.space) - len(old.space), 'item')}, marked ≈ as estimated."
            notes = [note for note in result.notes if note not in before.notes]
            self._state.noticed.emit(Notice(" ".join([text, *notes]), offers={"Undo": partial(undo, new)}))

        def undo(new: OpenSpace) -> None:
            if new in self._state.spaces:
                self._workspace.supersede(new, old)

        self.banner.tell(None)
        by = [heading for heading, (tick, _) in self.fields.items() if tick.isChecked()]
        job = job_named("items.cold_start.cold_start", with_study(old, self._questions), items, by)
        self._workspace.loading.submit(
            partial(scene.made_scene, job), show, lambda error: self.banner.tell(notice_of(error)), "Estimating"
        )
