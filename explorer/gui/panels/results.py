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
from explorer.gui.widgets import plain_tooltip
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

    def show_finding(self, finding: Finding | None) -> None:
        if finding:
            self.show_rows(finding.results, finding.bars, finding.query.rows)
        else:
            self.show_rows([], [])

    def show_rows(self, results: Sequence[Neighbour], bars: list[float], inputs: Sequence[int] = ()) -> None:
        self.clear()
        self.results, self.bars, self.inputs = list(results), bars, list(inputs)
        self.photos = self._state.thumbnails.of(self._state.current.space) if self._state.current else None
        self.is_tall = bool(self.photos) or sum(len(found.label) for found in results) > LONG_LABEL * len(results)
        for position, found in enumerate(self.results):
            self.addItem(shortened(found.label, LONGEST_SHOWN))
            if len(found.label) > 16:
                self.item(position).setToolTip(plain_tooltip(shortened(found.label, 1000)))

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
        painter.setPen(QColor(theme.text))
        if self._list.photos:
            draw_photo(painter, QRectF(words.x(), words.y() + 3, PHOTO_SIDE, PHOTO_SIDE), self._list.photos(found.row))
            words.setLeft(words.x() + PHOTO_SIDE + 8)
            text = "\n".join(reversed(text.rsplit("/", 1)))
        elif self._list.is_tall:
            text = _in_two_lines(text, metrics, int(words.width()))
        lines = (metrics.elidedText(line, Qt.TextElideMode.ElideRight, int(words.width())) for line in text.split("\n"))
        painter.drawText(words, LEFT, "\n".join(lines))
        painter.restore()


def _in_two_lines(text: str, metrics: QFontMetrics, width: int) -> str:
    first = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
    if first == text:
        return text
    end = first.rfind(" ") if " " in first else len(first) - 1
    return f"{text[:end]}\n{text[end:].lstrip()}"
