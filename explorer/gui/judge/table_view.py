"""A section's table, with bars beside its numbers."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidgetItem

from explorer.gui.choice_list import ChoiceList
from explorer.gui.diagram import RIGHT, Pen
from explorer.gui.state import State
from explorer.gui.widgets import plain_tooltip, scaled_font
from explorer.judging.sections import Link, Table

BAR_WIDTH = 64


class TableView(ChoiceList):
    followed = Signal(Link)

    def __init__(self, state: State) -> None:
        super().__init__()
        self.shared = state
        self.table = Table("", (), ())
        self.setObjectName("findings")
        self.setRootIsDecorated(False)
        self.setItemDelegate(_Bars(self))
        self.header().setSectionsMovable(False)

    def show_block(self, table: Table) -> None:
        """The same table with other marks keeps its place."""
        is_same = (table.title, len(table.lines)) == (self.table.title, len(self.table.lines))
        current, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        self.table, metrics = table, self.fontMetrics()
        self.clear()
        self.setAccessibleName(table.title)
        self.setColumnCount(len(table.columns))
        self.setHeaderLabels([column.title for column in table.columns])
        texts = [
            [column.text(value) for column, value in zip(table.columns, line.cells, strict=True)]
            for line in table.lines
        ]
        self.addTopLevelItems(items := list(map(QTreeWidgetItem, texts)))
        bold, colour = scaled_font(self.font(), 1, self.font().Weight.DemiBold), QColor(self.shared.theme.warning)
        for item, line, cells in zip(items, table.lines, texts, strict=True):
            for place in line.marked:
                item.setFont(place, bold)
                item.setForeground(place, colour)
            for place in (place for place, text in enumerate(cells) if len(text) > 14):
                item.setToolTip(place, plain_tooltip(cells[place]))
        longest = [sorted((cells[place] for cells in texts), key=len)[-10:] for place in range(len(table.columns))]
        widths = [max(map(QFontMetrics(bold).horizontalAdvance, some), default=0) + 22 for some in longest]
        is_word = [not column.format for column in table.columns]
        has_bars = any(column.span for column in table.columns)
        widest = max((width for width, word in zip(widths, is_word, strict=True) if word), default=0)
        for place, column in enumerate(table.columns):
            # Bars take the spare room beside short words, and long words take it from bars.
            stretches = (
                bool(column.span)
                if has_bars and widest < 130
                else is_word[place] and (2 * widths[place] > widest or len(widths) == 2)
            )
            self.header().setSectionResizeMode(
                place, QHeaderView.ResizeMode.Stretch if stretches else QHeaderView.ResizeMode.Fixed
            )
            self.setColumnWidth(
                place, max(widths[place] + BAR_WIDTH * bool(column.span), metrics.horizontalAdvance(column.title) + 22)
            )
            if column.format:
                self.headerItem().setTextAlignment(place, RIGHT)
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if any(line.link for line in table.lines) else Qt.CursorShape.ArrowCursor
        )
        if is_same:
            self.setCurrentIndex(self.model().index(current, 0))
            self.executeDelayedItemsLayout()
            self.verticalScrollBar().setValue(scrolled)

    def choose(self, item: QTreeWidgetItem) -> None:
        if link := self.table.lines[self.indexOfTopLevelItem(item)].link:
            self.followed.emit(link)


class _Bars(QStyledItemDelegate):
    def __init__(self, view: TableView) -> None:
        super().__init__(view)
        self._view = view

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        if self._view.table.columns[index.column()].format:
            option.displayAlignment = RIGHT

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        table, theme = self._view.table, self._view.shared.theme
        column, value = table.columns[index.column()], table.lines[index.row()].cells[index.column()]
        if ends := column.bar(value):
            area = QRectF(option.rect).adjusted(9, 0, -option.fontMetrics.horizontalAdvance("−0.000") - 14, 0)
            bar = QRectF(
                area.x() + ends[0] * area.width(), area.center().y() - 4, (ends[1] - ends[0]) * area.width(), 8
            )
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            Pen(painter, theme).bar(bar, 1, theme.warning if value < 0 else theme.accent)
            painter.restore()
