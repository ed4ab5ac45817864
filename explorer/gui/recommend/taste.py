"""Liked and disliked items, and what they recommend."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QTreeWidgetItem

from explorer.analysis.regions import Regions
from explorer.errors import counted, shortened
from explorer.gui.banner import Banner
from explorer.gui.label_edit import LabelEdit
from explorer.gui.map.routes import cluster_colours
from explorer.gui.panels.panel import Panel
from explorer.gui.panels.results import ResultList
from explorer.gui.questions import Questions
from explorer.gui.runner import Runner
from explorer.gui.state import TASTE, notice_of
from explorer.gui.tally import Tally, swatch
from explorer.gui.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    choice,
    column,
    explained,
    framed,
    icon_button,
    label,
    narrowed,
    plain_tooltip,
    refill,
    row,
)
from explorer.items.recommending import Advice, advice
from explorer.items.taste import Taste, history, row_of, some_user
from explorer.items.variety import Flows, flows_of
from explorer.progress import Progress
from explorer.search.neighbours import Neighbour
from explorer.space import Space

LISTED, CHOSEN_IN_VIEW = 10, 3
INVITATION = (
    "Collect some items, by name or by clicking them on the map. Their mean is a taste, "
    "and the items nearest to it are its recommendations."
)
VARIETY_TIP = "Also list items from the regions that follow these ones, and draw on the map which follows which."


class TasteTab(Panel):
    def __init__(self, questions: Questions) -> None:
        state = self._state = questions.state
        super().__init__(state.current_changed, state.theme_changed)
        self._advising, self._finding = Runner(self), Runner(self)
        self._regions: Regions | None = None
        self._counted: tuple[Space, Regions, Flows] | None = None
        self.item = LabelEdit(questions, "Add an item that is liked")
        self.item.submitted.connect(self._add_typed)
        self.user = explained(QLineEdit(), "Start from someone's latest items in the log")
        self.user.setAcceptDrops(False)
        self.user.returnPressed.connect(lambda: self._take_user(self.user.text()))
        self._users = framed(
            row(self.user, button("Random", self._take_anyone, "Pick someone from the log"), spacing=6)
        )
        self._picked_name = ElidedLabel(role="strong")
        self.like, self.dislike = (
            button(title, partial(self._add_picked, liked), role="link")
            for title, liked in (("Like", True), ("Dislike", False))
        )
        back = icon_button("close", "Back to the taste", partial(self._advise, reveal=False))
        self._picked = framed(
            row(self._picked_name, self.like, self.dislike, back, margin=4, spacing=0, grow=self._picked_name), "chart"
        )
        self._picked_name.setIndent(4)
        self.banner, self._invitation = Banner(narrow=True), label(INVITATION, "muted", wrap=True)
        self.chosen = Tally("Liked and disliked items")
        self.chosen.setRootIsDecorated(False)
        self.chosen.chosen.connect(lambda row: self._change(lambda taste: taste.without(row)))
        self.variety = explained(QCheckBox("Variety"), VARIETY_TIP)
        self.variety.clicked.connect(self._show_variety)
        self.kind = narrowed(choice({}, "Which kind of row to recommend", lambda kind: self._advise()), 8)
        clear = button("Start again", lambda: self._change(lambda taste: Taste()), role="link")
        self._controls = framed(row(self.variety, self.kind, STRETCH, clear))
        self.plain, self.varied = ResultList(questions), ResultList(questions)
        self._titles = label("Plain", "strong"), label("Varied", "strong")
        lists = row(
            *(column(*pair, spacing=2) for pair in zip(self._titles, (self.plain, self.varied), strict=True)), spacing=0
        )
        self._notes = label(role="muted", wrap=True)
        parts = self.item, self._users, self._picked, self.banner, self._invitation, self.chosen, self._controls
        self.setLayout(column(*parts, lists, self._notes, margin=12, spacing=6, grow=lists))
        state.layout_changed.connect(self._follow_regions)
        state.focus_changed.connect(self._show_picked)
        self._show_picked()

    def lapse(self) -> None:
        self._finding.cancel()
        self._advising.cancel()

    def refresh(self) -> None:
        opened = self._state.current
        self.lapse()
        log = opened.space.study.log if opened else None
        self._users.setVisible(bool(log))
        self.user.setPlaceholderText(f"or a user, such as {shortened(log.owners[-1].as_py(), 16)}" if log else "")
        kinds = {kind: shortened(kind, 24) for kind in (opened.space.kinds if opened else ())}
        refill(
            self.kind, {"": "Any kind", **kinds}, self.kind.currentData() if self.kind.currentData() in kinds else ""
        )
        self.kind.setVisible(len(kinds) > 1)
        self._advise(reveal=False)

    def _look_up[Found](self, find: Callable[[Space], Found], done: Callable[[Found], object]) -> None:
        if opened := self._state.current:
            space = opened.space
            self._finding.submit(lambda progress: find(space), done, self._complain)

    def _add_typed(self) -> None:
        def add(row: int) -> None:
            self.item.clear()
            self._change(lambda taste: taste.adding(row, liked=True))

        if (text := self.item.text()).strip():
            self._look_up(lambda space: row_of(space, text), add)

    def _take_anyone(self) -> None:
        self._look_up(some_user, self._take_user)

    def _take_user(self, user: str) -> None:
        self.user.setText(user)
        self._look_up(lambda space: history(space, user), lambda rows: self._change(lambda taste: Taste(rows), user))

    def _add_picked(self, liked: bool) -> None:
        if focus := self._state.focus:
            self._change(lambda taste: taste.adding(focus.query.rows[0], liked=liked))

    def _change(self, change: Callable[[Taste], Taste], user: str = "") -> None:
        if opened := self._state.current:
            opened.taste = change(opened.taste)
            self.user.setText(user)
            self._advise(reveal=not self.variety.isChecked())

    def _show_variety(self, is_wanted: bool) -> None:
        if (opened := self._state.current) and is_wanted:
            self._state.rows_wanted.emit(opened.space.usable_rows)
        self._advise(reveal=not is_wanted)

    def _advise(self, *, reveal: bool = True) -> None:
        def show(result: Advice | None) -> None:
            self._show_lists(result)
            if opened and (result or TASTE in opened.findings):
                opened.flows = result.flows if result else None
                self._state.set_finding(TASTE, result.finding if result else None, reveal=reveal)

        def refuse(error: Exception) -> None:
            show(None)
            self._complain(error)

        opened = self._state.current
        self._advising.cancel()
        self.banner.tell(None)
        self._show_chosen()
        if opened and opened.taste.liked:
            space, taste, kind = opened.space, opened.taste, self.kind.currentData() or None
            regions = self._regions = opened.regions if self.variety.isChecked() else None

            def job(*, progress: Progress) -> Advice:
                return advice(space, taste, LISTED, kind, self._flows_among(space, regions) if regions else None)

            self._advising.submit(job, show, refuse)
        else:
            show(None)

    def _flows_among(self, space: Space, regions: Regions) -> Flows:
        """On the runner's thread. A space too small to have regions is clustered afresh."""
        if self._counted is None or self._counted[0] is not space or self._counted[1] is not regions:
            self._counted = space, regions, flows_of(space, regions.membership(0) if regions.all else None)
        return self._counted[2]

    def _follow_regions(self) -> None:
        opened = self._state.current
        if opened and self._regions and self._regions is not opened.regions and self.isVisible():
            self._advise(reveal=False)

    def _complain(self, error: Exception) -> None:
        self.banner.tell(notice_of(error))

    def _show_picked(self) -> None:
        opened, focus = self._state.current, self._state.focus
        self._picked.setVisible(bool(focus and focus.query.is_one_label))
        if opened and focus and focus.query.is_one_label:
            self._picked_name.setText(shortened(focus.query.text(opened.space.labels)))

    def _show_chosen(self) -> None:
        opened, theme = self._state.current, self._state.theme
        taste = opened.taste if opened else Taste()
        rows = [*taste.liked[::-1], *taste.disliked]
        self.chosen.clear()
        for each, name in zip(rows, opened.space.labels.names.take(rows) if opened else (), strict=True):
            is_liked = each in taste.liked
            item = QTreeWidgetItem(self.chosen, [shortened(name, 200)])
            item.setIcon(0, swatch(theme.warning if is_liked else theme.muted))
            item.setData(0, Qt.ItemDataRole.UserRole, each)
            item.setToolTip(0, plain_tooltip(f"{shortened(name, 400)}. Click to remove it."))
            self.chosen.set_count(item, "×" if is_liked else "disliked  ×", theme)
        lines = len(rows) if len(rows) <= CHOSEN_IN_VIEW else CHOSEN_IN_VIEW + 0.5
        self.chosen.setFixedHeight(int(lines * max(self.chosen.sizeHintForRow(0), 0)) + 2)
        for widget in (self.chosen, self._controls):
            widget.setVisible(bool(rows))
        self._invitation.setVisible(not taste.liked)

    def _show_lists(self, result: Advice | None) -> None:
        opened, flows = self._state.current, result.flows if result else None
        for widget in (*self._titles, self.varied):
            widget.setVisible(flows is not None)
        self._notes.setText(" ".join(result.varied.notes) if result and result.varied else "")
        self._notes.setVisible(bool(self._notes.text()))
        colours = cluster_colours(opened.regions, flows, self._state.theme) if opened and flows else []
        lists: tuple[list[Neighbour], ...] = (result.plain, result.varied or []) if result else ([], [])
        for title, name, view, found in zip(
            self._titles, ("Plain", "Varied"), (self.plain, self.varied), lists, strict=True
        ):
            rows = [each.row for each in found]
            clusters = flows.clusters[rows].tolist() if flows else []
            title.setText(f"{name}: {counted(len(set(clusters)), 'region')}")
            view.swatches = [colours[cluster] for cluster in clusters]
            because = opened.space.labels.names.take(map(result.reasons.__getitem__, rows)) if opened and result else []
            view.show_rows(
                found, [max(each.score, 0) for each in found], (), [f"for {shortened(name)}" for name in because]
            )
