"""A is to B as C is to ?, or any typed expression."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from explorer.errors import quoted, shortened
from explorer.gui.banner import Banner
from explorer.gui.label_edit import LabelEdit
from explorer.gui.panels.plane_diagram import PlaneDiagram
from explorer.gui.panels.results import ResultList, score_text
from explorer.gui.questions import Questions
from explorer.gui.state import ANALOGY, Notice
from explorer.gui.widgets import STRETCH, ElidedLabel, choice, column, explained, label, row
from explorer.labels import Labels
from explorer.search.analogy import roles
from explorer.search.expression import analogy_text
from explorer.search.finding import Finding

METHODS = {"3cosadd": "3CosAdd", "3cosmul": "3CosMul"}
METHOD_TIP = (
    "3CosAdd adds and subtracts unit vectors and ranks by cosine. "
    "3CosMul multiplies and divides the similarities, so that no one input dominates."
)
EXCLUDE_TIP = "Published analogy results drop the input words. With them kept, the nearest word is often an input."
INVITATION = "Fill in three words, or type an expression, and press Enter."


class AnalogyPanel(QWidget):
    def __init__(self, questions: Questions) -> None:
        super().__init__()
        self._questions, self._state = questions, questions.state
        self.words = [LabelEdit(questions, letter) for letter in "ABC"]
        self.answer = ElidedLabel("?", "answer")
        self.expression = LabelEdit(questions, "or 0.5*king - man + woman", expression=True)
        self.exclude = explained(QCheckBox("Exclude input words"), EXCLUDE_TIP)
        self.exclude.setChecked(questions.options.exclude_inputs)
        self.banner = Banner(narrow=True)
        self.method = choice(METHODS, METHOD_TIP, lambda method: self._change_options(method=method))
        self.other_setting = label(role="muted", wrap=True)
        self.results = ResultList(questions)
        self.results.setMinimumHeight(70)
        self.diagram = PlaneDiagram(self._state)

        questions.options_restored.connect(self._show_options)

        sentence = QGridLayout()
        for line, parts in enumerate(
            ((None, self.words[0], "is to", self.words[1]), ("as", self.words[2], "is to", self.answer))
        ):
            for place, part in enumerate(parts):
                if part is not None:
                    sentence.addWidget(label(part, "muted") if isinstance(part, str) else part, line, place)
        sentence.setColumnStretch(1, 1)
        sentence.setColumnStretch(3, 1)
        layout = column(
            sentence,
            self.expression,
            row(self.exclude, STRETCH, self.method),
            self.banner,
            self.other_setting,
            self.results,
            self.diagram,
            margin=12,
        )
        layout.setStretchFactor(self.results, 4)
        layout.setStretchFactor(self.diagram, 5)
        self.setLayout(layout)

        for word in self.words:
            word.submitted.connect(self._ask_words)
        self.expression.submitted.connect(self._ask_expression)
        self.exclude.toggled.connect(lambda on: self._change_options(exclude_inputs=on))
        self._state.focus_changed.connect(self._refresh)
        self._show(None)

    def _ask_words(self) -> None:
        if blank := next((word for word in self.words if not word.text().strip()), None):
            blank.setFocus()
        else:
            self.expression.setText(analogy_text(*(word.text().strip() for word in self.words)))
            self._ask_expression()

    def _ask_expression(self) -> None:
        self._questions.ask(self.expression.text(), complain=self._complain)

    def _show_options(self) -> None:
        with QSignalBlocker(self.method), QSignalBlocker(self.exclude):
            self.method.setCurrentIndex(self.method.findData(self._questions.options.method))
            self.exclude.setChecked(bool(self._questions.options.exclude_inputs))

    def _change_options(self, **changes: object) -> None:
        self._questions.change_options(self._complain, **changes)
        if self._state.focus is None and self.expression.text().strip():
            self._ask_expression()

    def _complain(self, notice: Notice | None) -> None:
        # The last answer goes, because it no longer belongs to what the boxes say.
        if notice and self._state.tool == ANALOGY:
            self._questions.clear()
        self.banner.tell(notice)

    def _refresh(self) -> None:
        if self._state.tool == ANALOGY:
            self._show(self._state.focus)

    def _show(self, finding: Finding | None) -> None:
        self.banner.tell(None)
        self.results.show_finding(finding)
        self.diagram.show_finding(finding)
        if not finding or not self._state.current:
            self.answer.setText("?")
            self.other_setting.setText(INVITATION)
            return
        labels, rows = self._state.current.space.labels.names, roles(finding.query)
        for word, text in zip(self.words, labels.take(rows) if rows else ["", "", ""], strict=True):
            word.setText(text)
        self.expression.setText(finding.query.text(labels))
        self.answer.setText(shortened(labels[finding.results[0].row]) if finding.results and rows else "?")
        self.other_setting.setText("\n".join([_other_setting(finding, labels), *finding.query.notes]))


def _other_setting(finding: Finding, names: Labels) -> str:
    start = f"With the inputs {'kept' if finding.options.exclude_inputs else 'excluded'}, "
    if (other := finding.other_answer) is None:
        return start + "no word would be left to answer."
    if finding.results and finding.results[0].row == other.row:
        return start + f"the answer is also {quoted(names[other.row])}."
    return start + f"the answer would be {quoted(names[other.row])} ({score_text(other.score)})."
