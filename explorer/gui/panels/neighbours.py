"""One row's exact nearest neighbours."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QWidget

from explorer.errors import shortened
from explorer.gui.panels.hints import sample_hints, shop_hints
from explorer.gui.panels.results import ResultList
from explorer.gui.panels.row_facts import RowFacts
from explorer.gui.panels.side_by_side import PhotoView
from explorer.gui.questions import Questions
from explorer.gui.state import NEIGHBOURS, SAMPLE, SHOP
from explorer.gui.widgets import ElidedLabel, choice, column, framed, label, narrowed, plain_tooltip, refill, row
from explorer.projection.landing import landed_far
from explorer.search.finding import MOST_RESULTS, OF_KIND, SearchOptions

METRICS = {"cosine": "Cosine", "dot": "Dot product", "euclidean": "Euclidean"}
METRIC_TIP = "Cosine compares directions. The dot product also favours long vectors. Euclidean is plain distance."
AMONG = {"all": "All rows", "filter": "In filter", "selection": "In selection"}
SENTENCE_INVITATION = "Click a point on the map, or search, to see what lies nearest to it in the full space."
INVITATION = "Click a word on the map, or search for one, to see what lies nearest to it in the full space."


class NeighboursPanel(QWidget):
    def __init__(self, questions: Questions, open_shop: Callable[[], object], open_log: Callable[[], object]) -> None:
        super().__init__()
        self._state, self._questions = questions.state, questions
        self.title = ElidedLabel(size=1.5)
        self.caption = label(role="muted", wrap=True)
        self.facts = RowFacts()
        self.distance = choice(METRICS, METRIC_TIP, lambda metric: questions.change_options(metric=metric))
        self.count = QSpinBox(minimum=1, maximum=MOST_RESULTS, value=questions.options.k)
        self.count.setKeyboardTracking(False)
        self.count.setToolTip("How many neighbours to list")
        self.count.valueChanged.connect(lambda k: questions.change_options(k=k))
        self.results = ResultList(questions)
        self.hints = {SAMPLE: sample_hints(questions, open_shop), SHOP: shop_hints(questions, open_log)}
        self.photo, self.keywords = PhotoView(self._state, 130), ResultList(questions)
        self._meaning_title, self.keywords_title = label("By meaning", "strong"), label(role="strong", wrap=True)
        self.among = choice(AMONG, "Which rows may be neighbours", lambda among: questions.change_options(among=among))
        self._controls = framed(
            row(narrowed(self.distance, 5), narrowed(self.among, 4), self.count, spacing=6, grow=self.among)
        )
        self.count.setPrefix("Top ")
        self.far = label(role="muted", wrap=True)
        about = self.title, self.caption, self.photo, self.facts, *self.hints.values(), self._controls
        lists = self._meaning_title, self.results, self.keywords_title, self.keywords
        layout = column(*about, *lists, self.far, margin=12, grow=self.results)
        layout.setStretchFactor(self.keywords, 1)
        self.setLayout(layout)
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
        kinds = {OF_KIND + kind: f"Only {shortened(kind, 24)}" for kind in (opened.space.kinds if opened else ())}
        among = self._questions.options.among
        refill(self.among, AMONG | kinds, among if among in AMONG | kinds else "all")
        self.title.setVisible(finding is not None)
        self._controls.setVisible(finding is not None)
        for origin, hints in self.hints.items():
            hints.setVisible(opened is not None and opened.origin == origin and finding is None)
        keywords = finding.keywords if finding else None
        self.keywords.show_rows(
            keywords or [], [found.score / keywords[0].score for found in keywords] if keywords else []
        )
        self.keywords.setVisible(bool(keywords))
        self.keywords_title.setText("By keywords (BM25)" if keywords else "By keywords: no row has any of these words")
        for widget in (self._meaning_title, self.keywords_title):
            widget.setVisible(keywords is not None)
        is_row = finding is not None and finding.query.is_one_label
        photos = self._state.thumbnails.of(opened.space) if opened and is_row else None
        self.photo.show_photo(photos, finding.query.rows[0] if finding and is_row else 0)
        self.photo.setVisible(photos is not None)
        self._count_far()
        self.facts.setVisible(bool(opened and is_row and opened.space.metadata.num_columns))
        if not opened or not finding:
            self.caption.setText(SENTENCE_INVITATION if opened and opened.has_model else INVITATION)
            return
        if not is_row:
            self.title.setText(shortened(finding.query.phrase or "Your vector"))
            self.title.setToolTip(plain_tooltip(finding.query.phrase[:1000]))
            mean = "The mean of its words. " if finding.query.terms else ""
            self.caption.setText("\n".join([f"{mean}The cross on the map shows where it falls.", *finding.query.notes]))
            return
        (chosen,) = finding.query.rows
        self.facts.show_row(opened.space, chosen)
        text = opened.space.labels.names[chosen]
        self.title.setText(shortened(text))
        self.title.setToolTip(plain_tooltip(shortened(text, 1000)))
        facts = f"Row {chosen + 1:,} of {len(opened.space):,}, length {opened.space.norms[chosen]:.3g}"
        if opened.space.labels.has_names:
            facts = f"Id {shortened(opened.space.labels[chosen], 24)}. {facts}"
        if opened.space.is_estimated[chosen]:
            facts += "\nIt has no history, so its vector is estimated from items like it."
        self.caption.setText("\n".join([facts, *finding.query.notes]))
