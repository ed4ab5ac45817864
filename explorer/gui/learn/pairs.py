"""The lesson in which a window slides along a sentence and makes training examples."""

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPen
from PySide6.QtWidgets import QSpinBox

from explorer.errors import shortened
from explorer.gui.arrow import draw_arrow
from explorer.gui.diagram import CENTRE, Bar, Bars, Diagram, Pen
from explorer.gui.learn.classroom import Classroom, LessonPage
from explorer.gui.method_choice import METHOD_TIP
from explorer.gui.state import State
from explorer.gui.theme import with_alpha
from explorer.gui.widgets import STRETCH, ElidedLabel, button, choice, column, explained, label, row
from explorer.lessons.text import Text
from explorer.lessons.windows import predictions, shares, window_positions, with_negatives
from explorer.model import METHODS

SUMMARY = (
    "Nobody labels the data: a window slides along the text and makes the examples. Skip-gram predicts each "
    "neighbour from the centre word, and CBOW the centre word from all of them. Random words are the wrong answers."
)
PLAY_MS, SHOWN_WORDS, LONGEST_LINE, NOISE_BARS, WIDEST = 900, 13, 2000, 12, 4


def chip(pen: Pen, left: float, middle: float, word: str, colour: str, *, solid: bool = False) -> QRectF:
    """A word in a rounded box."""
    height = pen.height + 12
    box = QRectF(left, middle - height / 2, pen.width(word, bold=True) + 18, height)
    pen.box(box, colour if solid else with_alpha(colour, 0.14), radius=7)
    pen.text(box, word, pen.theme.canvas if solid else colour, CENTRE, bold=True)
    return box


class Sentence(Diagram):
    chosen = Signal(int)

    def __init__(self, state: State) -> None:
        super().__init__(state, "The sentence and the window")
        self.words: dict[int, str] = {}
        self.centre, self.near, self.is_cbow = 0, [0], False
        self._boxes: dict[int, QRectF] = {}
        self.setFixedHeight(7 * self.line_height)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for position, box in self._boxes.items():
            if box.contains(event.position()):
                self.chosen.emit(position)

    def draw(self, pen: Pen, area: QRectF) -> None:
        if not self.words:
            return
        theme, gap = pen.theme, 14
        letters = sum(pen.width(word, bold=True) for word in self.words.values())
        pen.size = min((area.width() - len(self.words) * (18 + gap)) / letters, 1.9)
        widths = [pen.width(word, bold=True) + 18 + gap for word in self.words.values()]
        left, middle, self._boxes = area.center().x() - (sum(widths) - gap) / 2, area.center().y() + 18, {}
        for position, word in self.words.items():
            colour = theme.text if position == self.centre else theme.accent if position in self.near else theme.faint
            self._boxes[position] = chip(pen, left, middle, word, colour, solid=position == self.centre)
            left = self._boxes[position].right() + gap
        centre, frame = self._boxes[self.centre], self._boxes[self.centre]
        for position in self.near:
            frame, other = frame.united(self._boxes[position]), self._boxes[position]
            # Each arrow has a height and a foot of its own, the farthest highest and innermost.
            offset = position - self.centre
            foot = centre.center().x() + (WIDEST + 0.6 - abs(offset)) * (1 if offset > 0 else -1) * centre.width() / 10
            top = centre.top() - 20 - 10 * abs(offset)
            start, end = (other.center().x(), foot) if self.is_cbow else (foot, other.center().x())
            draw_arrow(pen.painter, QPointF(end, top), QPointF(end, centre.top() - 1), theme.accent, width=1.5)
            pen.painter.setPen(QPen(QColor(theme.accent), 1.5))
            pen.painter.drawPolyline([QPointF(start, centre.top()), QPointF(start, top), QPointF(end, top)])
        pen.box(frame.adjusted(-6, -6, 6, 6), None, theme.accent, 10)


class Examples(Diagram):
    def __init__(self, state: State) -> None:
        super().__init__(state, "The examples that this window gives")
        self.examples: list[tuple[list[str], str, list[str]]] = []

    def draw(self, pen: Pen, area: QRectF) -> None:
        theme, heading = pen.theme, QRectF(area.x(), area.y(), area.width(), self.line_height)
        if not self.examples:
            pen.text(area, "This word has no neighbour on its line, so it gives no example.", theme.muted, CENTRE)
            return
        for title, share in (("Input", 0), ("Predict, y = 1", 0.27), ("Negatives, y = 0", 0.52)):
            pen.text(heading.translated(share * area.width(), 0), title, bold=True)
        lines = sum(len(inputs) for inputs, _, _ in self.examples)
        step, top = min((area.height() - heading.height()) / lines, 64), heading.bottom() + 4
        widest = max(sum(pen.width(word, bold=True) for word in words) for _, _, words in self.examples) or 1
        pen.size = min((step - 15) / 17, (0.48 * area.width() - 72) / widest, 1.45)
        for inputs, word, negatives in self.examples:
            middle, target = top + step * len(inputs) / 2, area.x() + 0.27 * area.width()
            is_cbow = len(inputs) > 1
            for each in inputs:
                box = chip(pen, area.x(), top + step / 2, each, theme.accent if is_cbow else theme.text)
                draw_arrow(
                    pen.painter,
                    QPointF(box.right(), box.center().y()),
                    QPointF(target, middle),
                    theme.faint,
                    width=1.3,
                    inset=5,
                )
                top += step
            chip(pen, target, middle, word, theme.text if is_cbow else theme.accent)
            left = area.x() + 0.52 * area.width()
            for each in negatives:
                left = chip(pen, left, middle, each, theme.warning).right() + 6


class Page(LessonPage):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__(classroom)
        self._line = self._position = self._draws = 0
        self.sentence, self.examples = Sentence(self.state), Examples(self.state)
        self.noise = Bars(self.state, "The noise distribution")
        self.sentence.chosen.connect(lambda position: self._go(self._line, position))
        self.method = choice(
            {name: METHODS[name] for name in ("skipgram", "cbow")}, METHOD_TIP, lambda name: self._refresh()
        )
        tip = "Words on each side. In training each position draws its own reach, from 1 up to this."
        self.reach = explained(QSpinBox(minimum=1, maximum=WIDEST, value=2), tip)
        self.reach.valueChanged.connect(self._refresh)
        self.line = explained(QSpinBox(minimum=1), "Which line of the text")
        self.line.valueChanged.connect(lambda number: self._go(number - 1, 0))
        self._player = QTimer(self, interval=PLAY_MS)
        self._player.timeout.connect(lambda: self._slide(1))
        self.next = button("Next", lambda: self._slide(1), "Slide the window one word on", "primary")
        self.play = button("Play", lambda: self._play(not self._player.isActive()), "Keep sliding")
        self.play.setMinimumWidth(72)
        controls = row(
            *(button("Back", lambda: self._slide(-1)), self.next, self.play),
            *(button("Draw again", self._draw_again, "Draw other negatives"), STRETCH),
            *(label("Method", "muted"), self.method, label("  Window", "muted"), self.reach),
            *(label("  Sentence", "muted"), self.line),
        )
        below = row(self.examples, self.noise, spacing=10)
        below.setStretch(0, 3)
        below.setStretch(1, 2)
        title, summary = ElidedLabel("Pairs", size=1.5), label(SUMMARY, "muted", wrap=True)
        self.setLayout(column(title, summary, self.sentence, controls, below, margin=14, grow=below))

    def load(self, text: Text) -> None:
        with QSignalBlocker(self.line):
            self.line.setMaximum(len(text.line_starts))
        self._go(0, min(2, len(text.line(0, LONGEST_LINE)) - 1))

    def hideEvent(self, event: QHideEvent) -> None:
        self._play(False)

    def _play(self, playing: bool) -> None:
        self._player.start() if playing else self._player.stop()
        self.play.setText("Pause" if playing else "Play")

    def _draw_again(self) -> None:
        self._draws += 1
        self._refresh()

    def _slide(self, step: int) -> None:
        text, line, position = self.classroom.text, self._line, self._position + step
        if not 0 <= position < len(text.line(line, LONGEST_LINE)):
            line = (line + step) % len(text.line_starts)
            position = 0 if step > 0 else len(text.line(line, LONGEST_LINE)) - 1
        self._go(line, position)

    def _go(self, line: int, position: int) -> None:
        self._line, self._position = line, position
        with QSignalBlocker(self.line):
            self.line.setValue(line + 1)
        self._refresh()

    def _refresh(self) -> None:
        text, position, reach, method = (
            self.classroom.text,
            self._position,
            self.reach.value(),
            self.method.currentData(),
        )
        rows = text.line(self._line, LONGEST_LINE)

        def name(word: int) -> str:
            return shortened(text.words[word], 14)

        first = max(min(position - SHOWN_WORDS // 2, len(rows) - SHOWN_WORDS), 0)
        self.sentence.words = dict(enumerate(map(name, rows[first:][:SHOWN_WORDS].tolist()), first))
        self.sentence.centre, self.sentence.near = position, window_positions(rows, position, reach)
        self.sentence.is_cbow = method == "cbow"
        found = with_negatives(text, predictions(rows, position, reach, method), [self._line, position, self._draws])
        self.examples.examples = [
            (list(map(name, inputs)), name(word), list(map(name, wrong))) for inputs, word, wrong in found
        ]
        drawn = list(dict.fromkeys(word for each in found for word in each.negatives))
        listed = sorted(list(dict.fromkeys([0, *drawn, *range(len(text.words))[:NOISE_BARS]]))[:NOISE_BARS])
        bars = [
            Bar(name(word), noise, share, f"{100 * noise:.2g}%", is_warm=word in drawn)
            for word, share, noise in zip(listed, *shares(text, listed), strict=True)
        ]
        self.noise.show_bars(
            "Negatives are drawn by count to the power 0.75", bars, "Orange: drawn here. Thin bars: share of the text."
        )
        self.sentence.update()
        self.examples.update()
