"""A ranked list of rows with a bar for each score."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from explorer.errors import shortened
from explorer.formats.spreadsheet import as_table
from explorer.gui.questions import Questions
from explorer.gui.state import State
from explorer.gui.theme import with_alpha
from explorer.gui.thumbnails import Photos, draw_photo
from explorer.gui.widgets import plain_tooltip, scaled_font
from explorer.search.finding import Finding
from explorer.search.neighbours import Neighbour

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LONGEST_SHOWN = 200
# Where labels are longer than this on average, each gets two lines.
LONG_LABEL = 20
PHOTO_SIDE = 52


def score_text(score: float) -> str:
    return f"{score:.3f}" if abs(score) < 100 else f"{score:.4g}"


class ResultList(QListWidget):
    """A click or Enter goes on to that row. The row under the mouse or the keyboard lights up on the map."""

    def __init__(self, questions: Questions) -> None:
        super().__init__()
        self.setObjectName("results")
        self.setAccessibleName("Results")
        self._state = questions.state
        self.results: list[Neighbour] = []
        self.bars: list[float] = []
        self.inputs: list[int] = []
        self.photos: Photos | None = None
        self.is_tall = False
        # A second line for each result.
        self.captions: list[str] = []
        # For a list that shares the dock's width: a colour for each result, in place of its rank and score.
        self.swatches: list[str] = []
        self._questions = questions
        self._state.thumbnails.arrived.connect(self.viewport().update)
        self.setMinimumHeight(50)
        self.setItemDelegate(_ResultPainter(self, questions.state))
        self.setMouseTracking(True)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda index: self._go_to(index.row()))
        self.entered.connect(lambda index: self._point_at(index.row()))
        self.currentRowChanged.connect(self._point_at)

    @property
    def is_narrow(self) -> bool:
        return bool(self.swatches)

    def show_finding(self, finding: Finding | None) -> None:
        if finding:
            self.show_rows(finding.results, finding.bars, finding.query.rows)
        else:
            self.show_rows([], [])

    def show_rows(
        self, results: Sequence[Neighbour], bars: list[float], inputs: Sequence[int] = (), captions: Sequence[str] = ()
    ) -> None:
        self.clear()
        self.results, self.bars, self.inputs = list(results), bars, list(inputs)
        self.photos = self._state.thumbnails.of(self._state.current.space) if self._state.current else None
        space = self._state.current.space if self._state.current else None
        names = space.labels.names.take(found.row for found in results) if space else []
        self.captions = list(captions)
        self.is_tall = bool(self.photos or captions or self.is_narrow) or sum(map(len, names)) > LONG_LABEL * len(names)
        for position, name in enumerate(names):
            is_estimated = space and space.is_estimated[results[position].row]
            self.addItem(("≈ " if is_estimated else "") + shortened(name, LONGEST_SHOWN))
            tip = [shortened(name, 1000) + (" (estimated)" if is_estimated else ""), *captions[position : position + 1]]
            if len(name) > 16 or captions or is_estimated:
                self.item(position).setToolTip(plain_tooltip(", ".join(tip)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            QGuiApplication.clipboard().setText(as_table(self.results))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._go_to(self.currentRow())
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._state.set_hovered(None)

    def _go_to(self, position: int) -> None:
        if 0 <= position < len(self.results):
            self._questions.ask_about_row(self.results[position].row)

    def _point_at(self, position: int) -> None:
        self._state.set_hovered(self.results[position].row if 0 <= position < self.count() else None)


class _ResultPainter(QStyledItemDelegate):
    def __init__(self, results: ResultList, state: State) -> None:
        super().__init__(results)
        self._list, self._state = results, state

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        lines = self._list.fontMetrics().height() * (1 + self._list.is_tall)
        return QSize(100, max(lines + 9, PHOTO_SIDE + 6 if self._list.photos else 0))

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        theme, metrics, position = self._state.theme, self._list.fontMetrics(), index.row()
        found, area = self._list.results[position], QRectF(option.rect)
        is_input = found.row in self._list.inputs
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            painter.setBrush(QColor(theme.wash))
            painter.drawRoundedRect(area, 5, 5)

        if self._list.is_narrow:
            painter.setBrush(QColor(self._list.swatches[position]))
            painter.drawRoundedRect(QRectF(area.x() + 2, area.y() + 5, 5, area.height() - 10), 2.5, 2.5)
            painter.setFont(scaled_font(self._list.font(), 0.9))
            words = area.adjusted(12, 0, -2, 0)
            self._write(painter, words, _in_two_lines(index.data(), painter.fontMetrics(), int(words.width())))
            painter.restore()
            return

        rank_width, score_width = metrics.horizontalAdvance("000"), metrics.horizontalAdvance("-00.000") + 6
        track = QRectF(0, area.center().y() - 3, area.width() * 0.26, 6)
        track.moveRight(area.right() - score_width)
        score = area.adjusted(0, 0, -6, 0)
        if self._list.is_tall:
            rank_width = metrics.horizontalAdvance("00") + 2 if len(self._list.results) < 100 else rank_width
            track = QRectF(area.right() - 44, area.center().y() + 5, 38, 6)
            score.translate(0, -7)
        painter.setBrush(with_alpha(theme.faint, 0.25))
        painter.drawRoundedRect(track, 3, 3)
        painter.setBrush(QColor(theme.warning if is_input else theme.accent))
        painter.drawRoundedRect(QRectF(track.x(), track.y(), track.width() * self._list.bars[position], 6), 3, 3)

        painter.setPen(QColor(theme.muted))
        painter.drawText(QRectF(area.x(), area.y(), rank_width, area.height()), RIGHT, str(position + 1))
        painter.drawText(score, RIGHT, score_text(found.score))
        words = area.adjusted(rank_width + 10, 0, track.left() - area.right() - 6, 0)
        text = index.data() + ("  (input)" if is_input else "")
        if self._list.photos:
            draw_photo(painter, QRectF(words.x(), words.y() + 3, PHOTO_SIDE, PHOTO_SIDE), self._list.photos(found.row))
            words.setLeft(words.x() + PHOTO_SIDE + 8)
            text = "\n".join(reversed(text.rsplit("/", 1)))
        elif self._list.captions:
            self._write(painter, words, f" \n{self._list.captions[position]}", theme.muted)
            text += "\n "
        elif self._list.is_tall:
            text = _in_two_lines(text, metrics, int(words.width()))
        self._write(painter, words, text)
        painter.restore()

    def _write(self, painter: QPainter, box: QRectF, text: str, colour: str = "") -> None:
        metrics, width = painter.fontMetrics(), int(box.width())
        painter.setPen(QColor(colour or self._state.theme.text))
        lines = (metrics.elidedText(line, Qt.TextElideMode.ElideRight, width) for line in text.split("\n"))
        painter.drawText(box, LEFT, "\n".join(lines))


def _in_two_lines(text: str, metrics: QFontMetrics, width: int) -> str:
    first = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
    if first == text:
        return text
    end = first.rfind(" ") if " " in first else len(first) - 1
    return f"{text[:end]}\n{text[end:].lstrip()}"
