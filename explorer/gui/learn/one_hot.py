"""The lesson that sets one-hot vectors beside dense ones."""

from functools import partial

from PySide6.QtCore import QRectF, QSignalBlocker, Signal
from PySide6.QtGui import QMouseEvent

from explorer.arrays import Array
from explorer.errors import shortened
from explorer.gui.diagram import CENTRE, RIGHT, Diagram, Pen, signed
from explorer.gui.learn.classroom import Classroom, LessonPage
from explorer.gui.learn.matrix import Matrix
from explorer.gui.state import State
from explorer.gui.widgets import ElidedLabel, choice, column, label, row
from explorer.lessons.encodings import DIMS, Encodings, encodings, table_bytes
from explorer.lessons.text import Text

SUMMARY = (
    "A one-hot vector is all zeros but for a 1 in its word's place, so no word is like any other. A dense vector is "
    "a few learned numbers, and words that are used alike come out alike. Blue is similar, and orange opposite."
)
HEADING_HEIGHT = 30
LARGE_WORDS, LARGE_DIMS = 100_000, 300


def size_text(size: float) -> str:
    unit = min((len(str(int(size))) - 1) // 3, 4)
    return f"{size / 1000**unit:.3g} {('bytes', 'kB', 'MB', 'GB', 'TB')[unit]}"


class Lookup(Diagram):
    """A one-hot vector stands beside the table, so that each of its numbers is next to the row that it multiplies."""

    chosen = Signal(int)

    def __init__(self, state: State) -> None:
        super().__init__(state, "A one-hot vector times the table")
        self.encodings: Encodings | None = None
        self.word = 0
        self._rows = QRectF()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.encodings and self._rows.contains(event.position()):
            self.chosen.emit(
                int((event.position().y() - self._rows.y()) / self._rows.height() * len(self.encodings.words))
            )

    def draw(self, pen: Pen, area: QRectF) -> None:
        if self.encodings is None:
            return
        words, one_hot, dense = self.encodings
        theme, step = pen.theme, min(area.height() / (len(words) + 2.6), 30)
        pen.size = min(step / 18, 1.15)
        names, most = area.width() * 0.19, float(abs(dense).max())
        cell = (area.width() - names - 26) / (DIMS + 0.7)
        table = area.x() + names + 26 + 0.7 * cell
        pen.text(QRectF(area.x(), area.y(), table - area.x() - 18, step), "one-hot", theme.muted, RIGHT)
        pen.text(QRectF(table - 18, area.y(), 18, step), "×", align=CENTRE, bold=True)
        pen.text(QRectF(table, area.y(), DIMS * cell, step), "the table W", theme.muted, CENTRE)
        self._rows = QRectF(area.x(), area.y() + step, area.width(), step * len(words))

        def vector(values: Array, top: float, faded: bool) -> None:
            for dim, value in enumerate(values.tolist()):
                pen.cell(QRectF(table + dim * cell, top, cell, step), value / most, signed(value), faded=faded)
            if not faded:
                pen.box(QRectF(table, top, DIMS * cell, step), None, theme.text, 2)

        for index, word in enumerate(words):
            top, bit = self._rows.y() + index * step, float(one_hot[self.word, index])
            pen.text(QRectF(area.x(), top, names, step), shortened(word), align=RIGHT, bold=bool(bit))
            pen.cell(QRectF(area.x() + names + 8, top, 0.7 * cell, step), bit, f"{bit:.0f}", faded=not bit)
            vector(dense[index], top, not bit)
        top = self._rows.bottom() + 0.6 * step
        pen.text(
            QRectF(area.x(), top, table - area.x() - 6, step),
            f"{shortened(words[self.word])}  =",
            align=RIGHT,
            bold=True,
        )
        vector(self.encodings.looked_up(self.word), top, False)


class Page(LessonPage):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__(classroom)
        self.summary = label(SUMMARY, "muted", wrap=True)
        self.matrices = [Matrix(self.state, f"Cosine similarity of {kind} vectors") for kind in ("one-hot", "dense")]
        self.memory = [label(wrap=True) for _ in self.matrices]
        self.lookup = Lookup(self.state)
        self.word = choice({}, "The word to look up", lambda index: self._choose(self.word.currentIndex()))
        self.word.setFixedSize(130, HEADING_HEIGHT)
        self._views: list[Matrix | Lookup] = [*self.matrices, self.lookup]
        for view in self._views:
            view.chosen.connect(self.word.setCurrentIndex)
        parts = row(spacing=12)
        for title, matrix, memory in zip(("One-hot", "Dense"), self.matrices, self.memory, strict=True):
            heading = ElidedLabel(f"{title}: how alike are two words?", size=1.1)
            heading.setFixedHeight(HEADING_HEIGHT)
            parts.addLayout(column(heading, matrix, memory, grow=matrix), 1)
        heading = ElidedLabel("Multiplying picks out a row", size=1.1)
        heading_row = row(heading, self.word, grow=heading)
        note = label(
            "Zeros cancel every row but one. So an embedding layer never multiplies: it just reads that row.", wrap=True
        )
        parts.addLayout(column(heading_row, self.lookup, note, grow=self.lookup), 1)
        self.setLayout(column(ElidedLabel("One-hot or dense", size=1.5), self.summary, parts, margin=14, grow=parts))

    def load(self, text: Text) -> None:
        self.work_out(partial(encodings, text.toy), self._show)

    def _show(self, found: Encodings) -> None:
        self.summary.setText(SUMMARY + self.classroom.toy_remark)
        size, whole = len(found.words), len(self.classroom.text.words)
        large = whole if whole > 1000 else LARGE_WORDS
        widths = (size, large), (DIMS, LARGE_DIMS)
        for matrix, memory, values, (dims, large_dims) in zip(
            self.matrices, self.memory, found.similarities, widths, strict=True
        ):
            matrix.show_values(found.words, values)
            memory.setText(
                f"Here: {size} words × {dims} numbers = {size_text(table_bytes(size, dims))}\n"
                f"At full size: {large:,} × {large_dims:,} = {size_text(table_bytes(large, large_dims))}"
            )
        self.lookup.encodings = found
        with QSignalBlocker(self.word):
            self.word.clear()
            self.word.addItems([shortened(word, 20) for word in found.words])
            self.word.setCurrentIndex(found.words.index("queen") if "queen" in found.words else 0)
        self._choose(self.word.currentIndex())

    def _choose(self, word: int) -> None:
        for view in self._views:
            view.word = word
            view.update()
