"""Asks the open space for neighbours and analogies, off the window's thread, and puts the findings in the state."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.answering import answer, needs_model
from explorer.arrays import Array
from explorer.errors import shortened
from explorer.gui.models import run_with_model
from explorer.gui.open_space import OpenSpace
from explorer.gui.runner import Runner
from explorer.gui.state import ANALOGY, INSPECT, NEARBY, NEIGHBOURS, RECOMMEND, TASTE, Notice, State, notice_of
from explorer.jobs.late import job_named
from explorer.search.expression import Query, Term, UnknownLabelError, completions
from explorer.search.finding import Finding, SearchOptions
from explorer.study import TEXTS

# Shows a notice beside the place where a question was asked, or clears it.
Complain = Callable[[Notice | None], object]


class Questions(QObject):
    # The options were set from elsewhere than the panels' own controls.
    options_restored = Signal()

    def __init__(self, state: State, with_model: Runner) -> None:
        super().__init__(state)
        self.state, self.encoding = state, with_model
        self.options = SearchOptions()
        self.searching, self.completing = Runner(self), Runner(self)
        self._repeat: Callable[[], None] | None = None
        self._searched: Array | None = None
        state.current_changed.connect(self._start_afresh)
        for signal in (state.paint_changed, state.selection_changed, state.focus_changed):
            signal.connect(self._follow_limit)

    def ask(
        self,
        question: str | Query | Path,
        *,
        reveal: bool = True,
        remember: bool = True,
        complain: Complain | None = None,
    ) -> None:
        opened, tell = self.state.current, complain or self.state.noticed.emit
        if opened is None:
            return

        def show(finding: Finding) -> None:
            query, last = finding.query, opened.history.current
            if remember and (last is None or replace(last, notes=()) != replace(query, notes=())):
                opened.history.visit(query)
            if remember and self.state.panel not in (INSPECT, RECOMMEND):
                self.state.set_panel(NEARBY)
            tell(None)
            self.state.set_finding(ANALOGY if query.is_expression else NEIGHBOURS, finding, reveal=reveal)

        def refuse(error: Exception) -> None:
            if isinstance(error, UnknownLabelError) and error.corrections:
                mended = list(error.corrections.items())[:4]
                offers = {shortened(close, 20): partial(self.ask, text, complain=complain) for close, text in mended}
                tell(Notice(f"{error.cause} Did you mean:", problem=True, offers=offers))
            else:
                tell(notice_of(error))

        def look_up(query: str | Query) -> None:
            self._searched = self._among()
            self.searching.submit(partial(answer, opened.space, query, self.options, self._searched), show, refuse)

        def route(is_for_model: bool) -> None:
            if is_for_model and embedder:
                job = job_named("searching.model_query", embedder, opened.space.dims, question)
                run_with_model(self.encoding, job, look_up_if_current, tell, "Searching")
            elif not isinstance(question, Path):
                look_up(question)

        # The model's job is not cancelled, which would unload the model, so its result may be stale.
        def look_up_if_current(query: Query) -> None:
            if self._repeat is repeat and opened is self.state.current:
                look_up(query)

        repeat = self._repeat = partial(self.ask, question, reveal=reveal, remember=remember, complain=complain)
        embedder = opened.space.study.embedder
        self.searching.cancel()
        if embedder and isinstance(question, str):
            self.searching.submit(partial(needs_model, opened.space, question), route, refuse)
        else:
            route(isinstance(question, Path))

    def load_model(self, opened: OpenSpace) -> None:
        """Ahead of the first search. That search is also the time to hear of any trouble."""
        if (embedder := opened.space.study.embedder) and embedder.kind == TEXTS:
            job = job_named("searching.model_query", embedder, opened.space.dims, "a trial", download=False)
            self.encoding.submit(job, lambda query: None, lambda error: None, "Loading the model")

    def ask_about_row(self, row: int, *, reveal: bool = True, complain: Complain | None = None) -> None:
        self.ask(Query((Term(row),)), reveal=reveal, complain=complain)

    def change_options(self, complain: Complain | None = None, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        if self.searching.busy and self._repeat:
            self._repeat()
        elif self.state.focus and self.state.tool != TASTE:
            self.ask(self.state.focus.query, reveal=False, remember=False, complain=complain)

    def restore_options(self, options: SearchOptions) -> None:
        self.options = options
        self.options_restored.emit()

    def can_go(self, steps: int) -> bool:
        return self.state.current is not None and self.state.current.history.can_move(steps)

    def go(self, steps: int) -> None:
        if self.state.current and self.can_go(steps):
            self.ask(self.state.current.history.move(steps), remember=False)

    def clear(self) -> None:
        if self.state.current:
            self.searching.cancel()
            self._repeat = None
            self.state.set_finding(self.state.tool, None)

    def complete(self, text: str, done: Callable[[list[str]], object], *, expression: bool) -> None:
        self.completing.cancel()
        if self.state.current:
            labels = self.state.current.space.labels
            job = partial(completions, text, labels) if expression else partial(labels.completions, text)
            self.completing.submit(lambda progress: job(), done, lambda error: done([]))

    def _among(self) -> Array | None:
        opened = self.state.current
        if opened and self.options.among == "filter":
            return opened.paint.passing if opened.paint else None
        return opened.selection if opened and self.options.among == "selection" else None

    def _follow_limit(self) -> None:
        if self._among() is not self._searched and self.state.focus and self.state.tool == NEIGHBOURS:
            self.change_options()

    def _start_afresh(self) -> None:
        self.searching.cancel()
        self.completing.cancel()
        # Findings made under other options would contradict the panels' controls.
        if opened := self.state.current:
            opened.findings = {tool: found for tool, found in opened.findings.items() if found.options == self.options}
