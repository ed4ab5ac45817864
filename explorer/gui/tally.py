"""A list or tree of coloured names, each with a count."""

from collections.abc import Iterator
from functools import cache

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeWidgetItem, QTreeWidgetItemIterator

from explorer.gui.choice_list import ChoiceList
from explorer.gui.theme import Theme


class Tally(ChoiceList):
    # A click, Enter or Space, with the number that the item holds as its user data.
    chosen = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setObjectName("tally")
        self.setAccessibleName(name)
        self.setIconSize(QSize(12, 12))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)

    def every_item(self) -> Iterator[QTreeWidgetItem]:
        walk = QTreeWidgetItemIterator(self)
        while item := walk.value():
            yield item
            walk += 1

    def set_count(self, item: QTreeWidgetItem, text: str, theme: Theme) -> None:
        item.setText(1, text)
        item.setForeground(1, QColor(theme.muted))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def choose(self, item: QTreeWidgetItem) -> None:
        self.chosen.emit(item.data(0, Qt.ItemDataRole.UserRole))


def count_text(total: int, selected: int | None) -> str:
    return f"{selected:,} of {total:,}" if selected else f"{total:,}"


@cache
def swatch(colour: str) -> QIcon:
    picture = QPixmap(36, 36)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(2, 2, 32, 32)
    return QIcon(picture)
