"""The tab for each group's share of a search's results."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QPlainTextEdit, QSpinBox

from explorer.columns import likeliest_groups
from explorer.errors import shortened
from explorer.gui.judge.tab import Tab
from explorer.gui.questions import Questions
from explorer.gui.widgets import STRETCH, button, choice, column, explained, label, narrowed, refill, row
from explorer.gui.workspace import Workspace
from explorer.jobs.late import job_named
from explorer.space import Space

MOST_COLUMNS = 500


class OutcomesTab(Tab):
    TITLE = "Outcomes"
    INVITATION = "Type some queries and choose a metadata column, to see each group's share of the results."

    def __init__(self, workspace: Workspace, questions: Questions) -> None:
        super().__init__(workspace, questions)
        self.queries = explained(QPlainTextEdit(), "Anything that the search box takes")
        self.queries.setPlaceholderText("One query on each line")
        self.queries.setTabChangesFocus(True)
        self.queries.setFixedHeight(4 * self.fontMetrics().height() + 8)
        for box in (self.queries, self.queries.viewport()):
            box.setAcceptDrops(False)
        self.column = narrowed(choice({}, "The column whose values are the groups"), 16)
        self.column.setPlaceholderText("No metadata")
        self.count = explained(QSpinBox(minimum=1, maximum=100_000, value=20, prefix="Top "), "Results for each query")
        self.ask = button("Count", partial(self.run, needs_model=True), role="primary")
        side = column(row(label("Group by", "muted"), self.column), row(self.count, self.ask), STRETCH, spacing=6)
        self.set_controls(row(self.queries, side, spacing=12, grow=self.queries))

    def job(self, space: Space) -> partial[Any]:
        queries = self.queries.toPlainText().splitlines()
        return job_named(
            "judging.outcomes.outcomes", space, queries, self.column.currentData() or "", self.count.value()
        )

    def show_result(self, result: Any) -> None:
        opened = self.state.current
        headings = opened.space.metadata.column_names[:MOST_COLUMNS] if opened else []
        kept = self.column.currentData()
        usual = likeliest_groups(opened.space.metadata.select(headings)) if opened and kept not in headings else kept
        refill(self.column, {each: shortened(each) for each in headings}, usual)
