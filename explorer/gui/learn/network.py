"""The lesson that draws word2vec as the network that it is."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QHideEvent, QPainterPath, QPen

from explorer.arrays import Array
from explorer.errors import shortened
from explorer.gui.diagram import CENTRE, RIGHT, Diagram, Pen, signed
from explorer.gui.learn.classroom import Classroom, LessonPage
from explorer.gui.learn.step.controls import StepControls
from explorer.gui.learn.step.lesson import Lesson
from explorer.gui.method_choice import METHOD_TIP
from explorer.gui.state import State
from explorer.gui.theme import with_alpha
from explorer.gui.widgets import ElidedLabel, choice, column, label, row
from explorer.lessons import toy
from explorer.lessons.text import Text
from explorer.model import METHODS

DIMS = 4
SUMMARIES = {
    "skipgram": "The centre word's 1 picks its row of W, which is the hidden layer. ",
    "cbow": "The neighbours' 1s pick their rows of W, and the hidden layer is the mean of those. ",
}
SUMMARY = "Its dot product with each row of C scores that word, and the softmax makes the scores add up to 1."
# Each part's heading, and its edges as shares of the width.
PARTS = {
    "Input": (0.0, 0.105),
    "W: the embeddings": (0.12, 0.31),
    "Hidden h": (0.375, 0.445),
    "C: the output vectors": (0.51, 0.70),
    "C · h": (0.715, 0.765),
    "Softmax: the prediction": (0.78, 1.0),
}


class Network(Diagram):
    def __init__(self, lesson: Lesson, state: State) -> None:
        super().__init__(state, "The network, with its numbers")
        self._lesson = lesson
        lesson.changed.connect(self.update)

    def draw(self, pen: Pen, area: QRectF) -> None:
        if self._lesson.toy is None or (step := self._lesson.next) is None:
            return
        source, example, theme = self._lesson.toy.source, step.before, pen.theme
        words, active = [shortened(word, 20) for word in source.words], example.rows[: example.inputs]
        height = min(area.height() / (len(words) + 1.3), 34)
        pen.size = min(height / 17, area.width() / 1000, 1.25)
        top = area.center().y() - height * (len(words) - 1.3) / 2
        parts = [QRectF(area.x() + a * area.width(), top, (b - a) * area.width(), height) for a, b in PARTS.values()]
        for title, part in zip(PARTS, parts, strict=True):
            pen.text(part.translated(0, -1.3 * height), title, align=RIGHT if title == "Input" else CENTRE, bold=True)
        inputs, W, hidden, C, scores, output = parts
        right, most = example.labels.index(True), max(float(abs(source.model.W).max()), 1)
        units = [
            QRectF(hidden.x(), top + height * len(words) / 2 + (dim - DIMS / 2) * 44 + 4, hidden.width(), 36)
            for dim in range(DIMS)
        ]
        layer = units[0].united(units[-1]).adjusted(-5, -5, 5, 5)

        def wire(start: QPointF, end: QPointF, colour: str, alpha: float) -> None:
            path, bend = QPainterPath(start), QPointF((end.x() - start.x()) / 2, 0)
            path.cubicTo(start + bend, end - bend, end)
            pen.painter.strokePath(path, QPen(with_alpha(colour, alpha), 1 + alpha))

        def vector(box: QRectF, values: Array, marked: str, faded: bool) -> None:
            for dim, value in enumerate(values.tolist()):
                cell = QRectF(box.x() + dim * box.width() / DIMS, box.y(), box.width() / DIMS, height)
                pen.cell(cell, value / most, signed(value), faded=faded)
            if marked:
                pen.box(box, None, marked, 2)

        for index, word in enumerate(words):
            down, count, is_right = index * height, active.count(index), index == right
            here, chance, middle = inputs.translated(0, down), float(step.probabilities[index]), top + down + height / 2
            pen.text(here.adjusted(0, 0, -height - 14, 0), word, "" if count else theme.muted, RIGHT, bold=bool(count))
            pen.cell(here.adjusted(here.width() - height - 8, 0, 0, 0), count, str(count), faded=not count)
            vector(W.translated(0, down), source.model.W[index], theme.text if count else "", not count)
            if count:
                wire(QPointF(W.right(), middle), QPointF(layer.left(), layer.center().y()), theme.text, 0.9)
            fan = QPointF(layer.right(), layer.center().y())
            wire(fan, QPointF(C.left(), middle), theme.accent if is_right else theme.faint, 1 if is_right else 0.35)
            vector(C.translated(0, down), source.model.C[index], theme.accent if is_right else "", False)
            pen.text(scores.translated(0, down), signed(step.scores[index]), align=RIGHT, size=0.95, bold=is_right)
            here, colour = output.translated(0, down), theme.accent if is_right else theme.muted
            names, number = here.width() * 0.3, pen.width("0.000", bold=True)
            pen.text(here.adjusted(0, 0, names - here.width(), 0), word, colour, RIGHT, bold=is_right)
            track = here.adjusted(names + 8, 3, -number - 8, -3)
            pen.bar(track, 1, theme.panel)
            pen.bar(track, chance / max(step.probabilities.max(), 0.3), theme.accent if is_right else theme.faint)
            pen.text(here, f"{chance:.3f}", colour, RIGHT, size=0.95, bold=is_right)
        pen.box(layer, None, theme.text, 6)
        for unit, value in zip(units, example.hidden.tolist(), strict=True):
            pen.cell(unit, value / most, signed(value), size=1.15)


class Page(LessonPage):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__(classroom)
        self.lesson = Lesson(self)
        self.summary, self.task = label(role="muted", wrap=True), ElidedLabel(role="strong")
        methods = {name: METHODS[name] for name in SUMMARIES}
        self.method = choice(methods, METHOD_TIP, lambda name: self.load(self.classroom.text))
        self.network, self.controls = Network(self.lesson, self.state), StepControls(self.lesson)
        title = ElidedLabel("The network", size=1.5)
        below = row(self.controls, self.task, spacing=20)
        below.setStretch(0, 1)
        below.setStretch(1, 1)
        heading = row(title, label("Method", "muted"), self.method, grow=title)
        self.setLayout(column(heading, self.summary, self.network, below, margin=14, grow=self.network))
        self.lesson.changed.connect(self._refresh)

    def load(self, text: Text) -> None:
        method = self.method.currentData()
        self.summary.setText(SUMMARIES[method] + SUMMARY + self.classroom.toy_remark)
        self.work_out(
            lambda: toy.Toy.of(text.toy, method, "softmax", DIMS), lambda made: self.lesson.begin(made, toy.RATE)
        )

    def hideEvent(self, event: QHideEvent) -> None:
        self.lesson.play(False)

    def _refresh(self) -> None:
        if (step := self.lesson.next) and self.lesson.toy:
            self.task.setText(f"Step {self.lesson.toy.steps + 1:,}:  {step.before.task}.  Loss {step.loss:.2f}")
