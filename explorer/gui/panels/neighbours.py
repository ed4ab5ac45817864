"""One row's exact nearest neighbours."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QWidget

from explorer.errors import shortened
from explorer.gui.panels.hints import hints
from explorer.gui.panels.results import ResultList
from explorer.gui.panels.row_facts import RowFacts
from explorer.gui.questions import Questions
from explorer.gui.state import NEIGHBOURS, SAMPLE
from explorer.gui.widgets import ElidedLabel, choice, column, framed, label, narrowed, plain_tooltip, row
from explorer.projection.landing import landed_far
from explorer.search.finding import MOST_RESULTS, SearchOptions

METRICS = {"cosine": "Cosine", "dot": "Dot product", "euclidean": "Euclidean"}
METRIC_TIP = "Cosine compares directions. The dot product also favours long vectors. Euclidean is plain distance."
AMONG = {"all": "All rows", "filter": "In filter", "selection": "In selection"}
INVITATION = "Click a word on the map, or search for one, to see what lies nearest to it in the full space."


class NeighboursPanel(QWidget):
    def __init__(self, questions: Questions) -> None:
        super().__init__()
        self._state = questions.state
        self.title = ElidedLabel(size=1.5)
        self.caption = label(role="muted", wrap=True)
        self.facts = RowFacts()
        self.distance = choice(METRICS, METRIC_TIP, lambda metric: questions.change_options(metric=metric))
        self.count = QSpinBox(minimum=1, maximum=MOST_RESULTS, value=questions.options.k)
        self.count.setKeyboardTracking(False)
        self.count.setToolTip("How many neighbours to list")
        self.count.valueChanged.connect(lambda k: questions.change_options(k=k))
        self.results = ResultList(questions)
        self.hints = hints(questions)
        self.among = choice(AMONG, "Which rows may be neighbours", lambda among: questions.change_options(among=among))
        self._controls = framed(
            row(narrowed(self.distance, 6), narrowed(self.among, 6), self.count, spacing=6, grow=self.among)
        )
        self.count.setPrefix("Top ")
        self.far = label(role="muted", wrap=True)
        parts = self.title, self.caption, self.facts, self.hints, self._controls, self.results, self.far
        self.setLayout(column(*parts, margin=12, grow=self.results))
        self._state.focus_changed.connect(self._refresh)
        self._state.layout_changed.connect(self._count_far)
        questions.options_restored.connect(lambda: self._show_options(questions.options))
        self._refresh()

    def _show_options(self, options: SearchOptions) -> None:
        with QSignalBlocker(self.distance), QSignalBlocker(self.count), QSignalBlocker(self.among):
            self.among.setCurrentIndex(self.among.findData(options.among))
            self.distance.setCurrentIndex(self.distance.findData(options.metric))
            self.count.setValue(options.k)

    def _count_far(self) -> None:
        opened, finding = self._state.current, self._state.focus
        far = 0
        if opened and finding and finding.query.is_one_label and not opened.chart.is_solid:
            points = opened.chart.points
            far = int(landed_far(points, points[finding.query.rows[0]], [found.row for found in finding.results]).sum())
        self.far.setText(f"{far} of these landed far away on the map (dashed).")
        self.far.setVisible(far > 0)

    def _refresh(self) -> None:
        if self._state.tool != NEIGHBOURS:
            return
        opened, finding = self._state.current, self._state.focus
        self.results.show_finding(finding)
        self.title.setVisible(finding is not None)
        self._controls.setVisible(finding is not None)
        self.hints.setVisible(opened is not None and opened.origin == SAMPLE and finding is None)
        self._count_far()
        self.facts.setVisible(bool(opened and finding and finding.query.rows and opened.space.metadata.num_columns))
        if not opened or not finding:
            self.caption.setText(INVITATION)
            return
        if finding.query.vector:
            self.title.setText("Your vector")
            self.title.setToolTip("")
            self.caption.setText("The cross on the map shows where it falls.")
            return
        (chosen,) = finding.query.rows
        self.facts.show_row(opened.space, chosen)
        text = opened.space.labels[chosen]
        self.title.setText(shortened(text))
        self.title.setToolTip(plain_tooltip(shortened(text, 1000)))
        facts = f"Row {chosen + 1:,} of {len(opened.space):,}, length {opened.space.norms[chosen]:.3g}"
        self.caption.setText("\n".join([facts, *finding.query.notes]))
