"""The page that shows one SGD step: of a worked example, of a toy corpus, or on a trained space's own vectors."""

from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QScrollArea

from explorer.errors import counted, shortened
from explorer.gui.learn.classroom import Classroom, LessonPage
from explorer.gui.learn.step.arrows import ArrowPlot
from explorer.gui.learn.step.controls import StepControls
from explorer.gui.learn.step.lesson import LARGEST_VALUE, Lesson
from explorer.gui.learn.step.working import Working
from explorer.gui.method_choice import MethodChoice
from explorer.gui.open_space import OpenSpace
from explorer.gui.plots import chart_frame, colour_axes, quieten
from explorer.gui.widgets import ElidedLabel, button, choice, column, explained, framed, label, row
from explorer.lessons import real, toy, worked
from explorer.lessons.example import Example
from explorer.lessons.text import Text

WORKED, TOY = "A worked example", "The text, in 2-D"
SOURCE_TIP = "Where the vectors come from. A space that you train here joins this list."
PULLS = {
    "negative": "True neighbours pull the input towards them, and negatives push it away.",
    "hierarchical": "The word is a path of yes-or-no choices down a tree, and each of them pulls or pushes the input.",
    "softmax": "The right word pulls the input, and every other word pushes it, the harder the likelier it seems.",
    "glove": "Two words' dot product, with their biases, is nudged towards the logarithm of their count.",
}
DRAG = " Drag any tip; pale arrows show the next step."
PLAY = " Each dot is a word, coloured by its group in a finished run. Press Play and watch them gather."
GLOVE_PLAY = " They are W + C, on counts from the sentences run together."
REAL = " This is the plane of the input and its gradient. The space is not changed."


class Page(LessonPage):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__(classroom)
        lesson = self.lesson = Lesson(self)
        self._sources: list[str | OpenSpace] = []
        self._seed = 0
        self.arrows, self.working = ArrowPlot(lesson, self.state), Working(lesson, self.state)
        self.controls, self.method = StepControls(lesson), MethodChoice(self)
        self.source = choice({}, SOURCE_TIP, lambda nothing: self._begin_afresh())
        self.source.setMinimumWidth(190)
        self.summary, self.progress = label(role="muted", wrap=True), ElidedLabel(role="muted")
        self.inputs = explained(QLineEdit(), "The input word or, for CBOW, several")
        self.predicted = explained(QLineEdit(), "The word to predict")
        for box in (self.inputs, self.predicted):
            box.returnPressed.connect(self._begin)
        self.another = button("Another", self._begin_afresh, "Draw another common word")
        self._choosing = framed(row(label("Input"), self.inputs, label(" Predicts"), self.predicted, self.another))
        self.problem = label(role="problem", wrap=True)
        self._history = pg.PlotWidget(enableMenu=False)
        quieten(self._history)
        self._history.setFixedHeight(78)
        self._losses = self._history.plot(antialias=True, symbolSize=5, symbolPen=None)

        title, picture = ElidedLabel("One SGD step", size=1.5), chart_frame(self.arrows)
        heading = row(
            *(title, label("Method", "muted"), self.method.methods, self.method.objectives),
            *(label("  Vectors", "muted"), self.source),
            grow=title,
        )
        left = column(picture, self.controls, self.progress, chart_frame(self._history), spacing=6, grow=picture)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(self.working)
        parts = row(framed(left), framed(column(self._choosing, self.problem, scroller, grow=scroller)), spacing=18)
        parts.setStretch(0, 1)
        parts.setStretch(1, 1)
        self.setLayout(column(heading, self.summary, parts, margin=14, grow=parts))

        self.method.changed.connect(self._begin)
        lesson.changed.connect(self._refresh)
        lesson.failed.connect(classroom.state.complain)
        self.state.theme_changed.connect(self._refresh)
        self.state.spaces_changed.connect(self._list_sources)
        self._list_sources()

    @property
    def _chosen(self) -> str | OpenSpace:
        return self._sources[self.source.currentIndex()]

    def load(self, text: Text) -> None:
        if self._chosen == TOY:
            self._begin()

    def hideEvent(self, event: QHideEvent) -> None:
        self.lesson.play(False)

    def _list_sources(self) -> None:
        chosen = self._chosen if self._sources else None
        self._sources = [WORKED, TOY, *(opened for opened in self.state.spaces if opened.space.study.model)]
        with QSignalBlocker(self.source):
            self.source.clear()
            self.source.addItems(
                [each if isinstance(each, str) else shortened(each.name, 30) for each in self._sources]
            )
            self.source.setCurrentIndex(self._sources.index(chosen) if chosen in self._sources else 0)
        if chosen not in self._sources:
            self._begin()

    def _begin_afresh(self) -> None:
        self._seed += 1
        self.inputs.clear()
        self.predicted.clear()
        self._begin()

    def _begin(self) -> None:
        chosen, method = self._chosen, self.method
        self.lesson.play(False)
        self._runner.cancel()
        self._choosing.setVisible(isinstance(chosen, OpenSpace))
        self.problem.hide()
        if isinstance(chosen, OpenSpace) and (model := chosen.space.study.model):
            method.choose(model.method, model.loss, fixed=True)
            words = self.inputs.text().split(), self.predicted.text().strip()
            self.work_out(partial(real.real_example, chosen.space, *words, self._seed), self._take_real, self._refuse)
            advice = REAL
        elif chosen == TOY:
            method.choose(method.method, method.loss)
            is_glove, text = method.loss == "glove", self.classroom.text.toy
            take = partial(self._take, rate=toy.GLOVE_RATE if is_glove else toy.RATE)
            self.work_out(partial(toy.Toy.of, text, method.method, method.loss, 2), take)
            advice = PLAY + (GLOVE_PLAY if is_glove else "") + self.classroom.toy_remark
        else:
            method.choose(method.method, method.loss)
            rate = worked.GLOVE_RATE if method.loss == "glove" else worked.RATE
            self._take(worked.worked_example(method.method, method.loss), rate, is_editable=True)
            advice = DRAG
        self.summary.setText(PULLS[method.loss] + advice)

    def _take(self, start: Example | toy.Toy, rate: float, *, is_editable: bool = False) -> None:
        self.working.is_editable = is_editable
        self.lesson.begin(start, rate)

    def _take_real(self, found: real.RealExample) -> None:
        self.inputs.setText(" ".join(found.inputs))
        self.predicted.setText(found.word)
        self._take(found.example, real.RATE)

    def _refuse(self, error: Exception) -> None:
        self.problem.setText(str(error))
        self.problem.show()

    def _refresh(self) -> None:
        lesson, theme = self.lesson, self.state.theme
        steps, losses = zip(*lesson.losses, strict=True) if lesson.losses else ((), ())
        colour_axes(self._history, theme.canvas, theme.line, theme.muted)
        pen, symbol = pg.mkPen(theme.accent, width=2), "o" if len(steps) < 40 else None
        self._losses.setData(steps, losses, pen=pen, symbol=symbol, symbolBrush=theme.accent)
        most = max([*losses, 0.1])
        self._history.getAxis("left").setTicks([[(0, "0"), (most, f"{most:.3g}")]])
        self._history.setRange(xRange=(0, max([*steps, 10])), yRange=(-0.2 * most, 1.25 * most), padding=0.02)
        text = (
            f"Loss {losses[-1]:.4f} after {counted(lesson.steps, 'step')}" if losses else "No step has been taken yet"
        )
        text += f", {lesson.toy.passes:.1f} passes through the examples" if lesson.toy and losses else ""
        warning = f"The next step would pass {LARGEST_VALUE:g}: lower the learning rate."
        self.progress.setText(text if lesson.can_step else warning)
