"""What the Judge page's tabs share: a row of controls, a job, and the section that it gives."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from explorer import scene
from explorer.gui.banner import Banner
from explorer.gui.judge.section_view import SectionView
from explorer.gui.models import run_with_model
from explorer.gui.open_space import Judged, OpenSpace
from explorer.gui.panels.panel import Panel
from explorer.gui.questions import Questions
from explorer.gui.state import MAP, NEARBY, Notice, notice_of
from explorer.gui.widgets import column, label
from explorer.gui.workspace import Workspace
from explorer.judging import sections
from explorer.judging.sections import Link
from explorer.scene import Scene
from explorer.search.expression import Query, Term
from explorer.space import Space

NOTHING_OPEN = "Open some vectors first."


class Tab(Panel):
    TITLE: ClassVar[str]
    INVITATION: ClassVar[str]
    # Whether it needs nothing from the user, and so runs when it is first shown.
    RUNS_UNASKED: ClassVar[bool] = False

    def __init__(self, workspace: Workspace, questions: Questions, beside: QWidget | None = None) -> None:
        state = self.state = workspace.state
        super().__init__(state.current_changed, state.theme_changed)
        self.workspace, self._questions, self._runner = workspace, questions, workspace.judging
        self.banner, self.view = Banner(), SectionView(state, beside)
        self.view.followed.connect(self.follow)
        self._invitation = label(role="muted", wrap=True)
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._body = QStackedWidget()
        for widget in (self._invitation, self.view):
            self._body.addWidget(widget)
        self._waiting: dict[str, Judged] | None = None
        self._runner.status_changed.connect(self._show_status)
        state.current_changed.connect(self.banner.hide)

    def set_controls(self, controls: QLayout) -> None:
        self.setLayout(column(controls, self.banner, self._body, margin=14, spacing=10, grow=self._body))

    def job(self, space: Space) -> partial[Any] | None:
        """None if the controls are not filled in."""
        raise NotImplementedError

    def show_result(self, result: Any) -> None:
        """For the controls that depend on it. It may be None."""

    @property
    def result(self) -> Any:
        judged = self.state.current.judgements.get(self.TITLE) if self.state.current else None
        return judged.result if judged else None

    def run(self, *, needs_model: bool = False) -> None:
        if (opened := self.state.current) is None or (job := self.job(opened.space)) is None:
            return
        # If the space is given other vectors meanwhile, it gets other judgements too.
        judgements = opened.judgements
        judgements.setdefault(self.TITLE, Judged())

        def keep(result: Any) -> None:
            judgements[self.TITLE] = Judged(result)
            self.refresh()

        def tell(notice: Notice | None) -> None:
            # The last result goes, because it no longer belongs to what the controls say.
            keep(None)
            if opened is self.state.current:
                self.banner.tell(notice)

        self.banner.tell(None)
        self._waiting = judgements
        if needs_model:
            run_with_model(self._runner, job, keep, tell, self.TITLE)
        else:
            self._runner.submit(job, keep, lambda error: tell(notice_of(error)), self.TITLE)
        self._show_status()

    def derive(self, job: Callable[..., Any], change: str) -> None:
        """Opens the space that a job makes. With it, the job may give this tab's result for that space."""
        if (opened := self.state.current) is None:
            return

        def show(made: tuple[Scene, Any]) -> None:
            new = OpenSpace(f"{opened.name}, {change}", made[0], source=opened.source, has_new_vectors=True)
            if made[1] is not None:
                new.judgements[self.TITLE] = Judged(made[1])
            self.workspace.add(new)

        self._runner.submit(
            partial(scene.derived_scene, job),
            show,
            lambda error: self.banner.tell(notice_of(error)),
            "Making a new space",
        )

    def refresh(self) -> None:
        opened = self.state.current
        # Not at once, since this tab may be only on the way to another.
        QTimer.singleShot(0, self, self._run_unasked)
        judged = opened.judgements.get(self.TITLE) if opened else None
        if judged and judged.result is not None:
            self.view.show_section(judged.section())
        self._body.setCurrentIndex(int(self.result is not None))
        self.show_result(self.result)
        self._show_status()

    def _run_unasked(self) -> None:
        opened = self.state.current
        if opened and self.RUNS_UNASKED and self.TITLE not in opened.judgements and self.isVisible():
            self.run()

    def follow(self, link: Link) -> None:
        if (opened := self.state.current) is None:
            return
        if link.action == sections.DETAIL:
            opened.judgements[self.TITLE].detail = link.value
            self.refresh()
            return
        self.state.set_page(MAP)
        self.state.set_panel(NEARBY)
        match link:
            case sections.ROWS, rows:
                self.state.select(np.unique(rows))
                self.state.rows_wanted.emit(rows)
                self.state.show_table(True)
            case sections.ROW, row:
                self._questions.ask_about_row(row)
            case sections.QUERY, text:
                self._questions.ask(text)
            case sections.ANALOGY, ((a, b, c), exclude):
                self._questions.restore_options(
                    replace(self._questions.options, method="3cosadd", exclude_inputs=exclude)
                )
                self._questions.ask(Query((Term(b), Term(a, -1), Term(c))))

    def _show_status(self) -> None:
        opened, status = self.state.current, self._runner.status
        self._waiting = self._waiting if status else None
        is_waiting = opened is not None and self._waiting is opened.judgements
        self._invitation.setText(
            f"{status.text}…" if status and is_waiting else self.INVITATION if opened else NOTHING_OPEN
        )
