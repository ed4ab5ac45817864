"""How well search by meaning and by keywords answer a file of queries."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QTreeWidgetItem

from explorer.analysis.retrieval import DEPTH, Retrieval
from explorer.errors import shortened
from explorer.gui import dialogs
from explorer.gui.banner import Banner
from explorer.gui.models import run_with_model
from explorer.gui.panels.panel import Panel
from explorer.gui.questions import Questions
from explorer.gui.runner import Runner
from explorer.gui.tally import Tally
from explorer.gui.widgets import ElidedLabel, button, column, explained, framed, label, plain_tooltip
from explorer.jobs.late import job_named

INVITATION = (
    "Choose a table with a query and a right answer on each line. An answer names rows by their label, or by a value "
    "in any column, such as an id or a category."
)
MEASURES = {
    "Recall@10": "The share of a query's right answers that are among its first ten results",
    "MRR": f"The mean of one over the rank of the first right answer, or 0 beyond {DEPTH}",
}
MOST_LISTED = 200


class ScorePanel(Panel):
    def __init__(self, questions: Questions, in_worker: Runner) -> None:
        super().__init__(questions.state.current_changed, questions.state.theme_changed)
        self._state, self._scoring = questions.state, in_worker
        self.caption, self.banner = label(role="muted", wrap=True), Banner(narrow=True)
        choose = button("Choose a file of queries…", lambda: dialogs.choose_text(self, self.score))
        self.figures = [[label(role="strong") for _ in MEASURES] for _ in range(2)]
        grid = QGridLayout()
        for at, (measure, tip) in enumerate(MEASURES.items(), 1):
            grid.addWidget(explained(label(measure, "muted"), tip), 0, at)
        for line, (title, figures) in enumerate(zip(("By meaning", "By keywords"), self.figures, strict=True), 1):
            for at, widget in enumerate([label(title), *figures]):
                grid.addWidget(widget, line, at)
        self._table = framed(grid, "chart")
        self._worst_title = label("The worst queries, with their ranks by meaning and by keywords", "muted", wrap=True)
        self.worst = Tally("The worst queries")
        self.worst.setRootIsDecorated(False)
        self.worst.chosen.connect(lambda at: questions.ask(self._queries[at]))
        self._queries: list[str] = []
        parts = self.caption, choose, self.banner, self._table, self._worst_title, self.worst
        self.setLayout(column(ElidedLabel("Score the search", size=1.25), *parts, margin=12, grow=self.worst))

    def score(self, path: Path) -> None:
        def show(result: Retrieval) -> None:
            assert opened
            opened.retrieval = result
            self.refresh()

        if opened := self._state.current:
            self.banner.tell(None)
            job = job_named("searching.score_search", opened.space, path)
            run_with_model(self._scoring, job, show, self.banner.tell, "Scoring the queries")

    def refresh(self) -> None:
        result = self._state.current.retrieval if self._state.current else None
        self.caption.setText(
            f"Scored {len(result.queries):,} different queries. {' '.join(result.notes)}" if result else INVITATION
        )
        for widget in (self._table, self._worst_title):
            widget.setVisible(result is not None)
        self.worst.clear()
        if result is None:
            return
        for figures, scores in zip(self.figures, (result.semantic, result.keyword), strict=True):
            for figure, value in zip(figures, scores, strict=True):
                figure.setText(f"{value:.3f}")
        self._queries = [each.query for each in result.queries[:MOST_LISTED]]
        for at, (query, answers, *ranks) in enumerate(result.queries[:MOST_LISTED]):
            item = QTreeWidgetItem(self.worst, [shortened(query, 200)])
            item.setToolTip(0, plain_tooltip(f"{shortened(query, 400)} Right: {shortened(', '.join(answers), 400)}"))
            item.setData(0, Qt.ItemDataRole.UserRole, at)
            self.worst.set_count(item, " · ".join(str(rank or "none") for rank in ranks), self._state.theme)
