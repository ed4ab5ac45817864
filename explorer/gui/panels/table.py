"""The selected rows as a table, or all that pass the filter when none is selected."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView

from explorer.arrays import Array
from explorer.charting.sheet import Sheet
from explorer.errors import counted, quoted
from explorer.gui.panels.panel import Panel
from explorer.gui.panels.table_model import RowsModel
from explorer.gui.questions import Questions
from explorer.gui.runner import Runner
from explorer.gui.state import Notice
from explorer.gui.widgets import ElidedLabel, column, explained, icon_button, row

MOST_COPIED_CELLS = 500_000
Keys = Qt.KeyboardModifier


class _Lines(QTableView):
    """Picks lines as a list does: a click or an arrow key for one, Shift for a run, Ctrl for one more or fewer."""

    picked = Signal()
    copy_wanted = Signal()

    def __init__(self, model: RowsModel) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self._model, self._anchor = model, 0
        self.setModel(model)
        self.setObjectName("rows")
        self.setAccessibleName("Rows")
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(30)
        header.setMaximumSectionSize(2000)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pick(self.indexAt(event.position().toPoint()).row(), event.modifiers())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_wanted.emit()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self._model.picked[:] = True
            self._announce()
        elif event.key() == Qt.Key.Key_Space:
            self._pick(before, Keys.ControlModifier)
        else:
            super().keyPressEvent(event)
            if self.currentIndex().row() != before and not event.modifiers() & Keys.ControlModifier:
                self._pick(self.currentIndex().row(), event.modifiers())

    def _pick(self, line: int, keys: Qt.KeyboardModifier) -> None:
        if line < 0:
            return
        picked = self._model.picked
        if not keys & Keys.ControlModifier:
            picked[:] = False
        if keys & Keys.ShiftModifier:
            picked[min(line, self._anchor) : max(line, self._anchor) + 1] = True
        else:
            picked[line], self._anchor = not picked[line], line
        self._announce()

    def _announce(self) -> None:
        self.viewport().update()
        self.picked.emit()


class TablePanel(Panel):
    def __init__(self, questions: Questions) -> None:
        state = self._state = questions.state
        super().__init__(state.selection_changed, state.paint_changed)
        self._sorting, self._finding = Runner(self), Runner(self)
        self._sheet: Sheet | None = None
        self._sheet_of: tuple[object, ...] = ()
        self._listed: tuple[object, ...] = (None, None, None)
        self._rows: Array = np.empty(0, int)
        self.model = RowsModel(state, self)
        self.lines = _Lines(self.model)
        self.lines.picked.connect(self._select_picked)
        self.lines.copy_wanted.connect(self._copy)
        self.lines.activated.connect(lambda index: questions.ask_about_row(int(self.model.rows[index.row()])))
        self.lines.entered.connect(self._point_at)
        self.lines.horizontalHeader().sortIndicatorChanged.connect(self._list)
        self.caption = ElidedLabel(role="strong")
        tip = "Type some text and press Enter, to select the rows that have it in their label or any column."
        self.match = explained(QLineEdit(placeholderText="Select rows that contain…", clearButtonEnabled=True), tip)
        self.match.setFixedWidth(240)
        self.match.returnPressed.connect(self._select_matching)
        copy = icon_button("copy", "Copy these rows", self._copy)
        close = icon_button("close", "Close the table (Ctrl+T)", partial(state.show_table, False))
        bar = row(self.caption, self.match, copy, close, grow=self.caption, spacing=4)
        bar.setContentsMargins(12, 4, 6, 4)
        self.setLayout(column(bar, self.lines, spacing=0, grow=self.lines))
        state.current_changed.connect(self._finding.cancel)

    def leaveEvent(self, event: object) -> None:
        self._state.set_hovered(None)

    def lapse(self) -> None:
        if self._sorting.busy:
            self._sorting.cancel()
            self._listed = None, None, None

    def refresh(self) -> None:
        opened = self._state.current
        space, paint = (opened.space, opened.paint) if opened else (None, None)
        sheet_of = space, paint.districts if paint else None
        if sheet_of != self._sheet_of:
            if self._sheet_of[:1] != sheet_of[:1]:
                self.model.show_rows(None, np.empty(0, int))
                self.lines.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
            self._sheet, self._sheet_of = Sheet(space, sheet_of[1]) if space else None, sheet_of
        selection, passing = opened.selection if opened else None, paint.passing if paint else None
        # While lines are picked here, the list holds still.
        is_picking = self._state.selector is self
        listed = self._sheet, self._listed[1] if is_picking else selection, passing
        has_stale_picks = not is_picking and self.model.picked.any()
        if space is None:
            self._sorting.cancel()
            self.caption.setText("")
        elif has_stale_picks or any(new is not old for new, old in zip(listed, self._listed, strict=True)):
            self._listed = listed
            if isinstance(listed[1], np.ndarray):
                rows, words = listed[1], " selected"
            elif passing is not None:
                rows, words = np.flatnonzero(passing), " through the filter"
            else:
                rows, words = np.arange(len(space)), ""
            self.caption.setText(counted(len(rows), "row") + words)
            self._rows = rows
            self._list()

    def _list(self) -> None:
        self._sorting.cancel()
        if (sheet := self._sheet) is None or self._listed[0] is not sheet:
            return

        def show(ordered: Array) -> None:
            is_new = self.model.sheet is None or self.model.sheet.headings != sheet.headings
            self.model.show_rows(sheet, ordered)
            if self._state.selector is self and self._state.current and self._state.current.selection is not None:
                self.model.picked = np.isin(ordered, self._state.current.selection, kind="table")
            for at in range(min(len(sheet.headings), 30) * is_new):
                fitted = max(self.lines.sizeHintForColumn(at), self.lines.horizontalHeader().sectionSizeHint(at))
                self.lines.setColumnWidth(at, min(max(fitted + 16, 130 if at == 1 else 80), 420))

        header = self.lines.horizontalHeader()
        at, descending = header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._sorting.submit(
            partial(sheet.in_order, self._rows, min(at, len(sheet.headings) - 1), descending),
            show,
            self._state.complain,
        )

    def _point_at(self, index: QModelIndex) -> None:
        self._state.set_hovered(int(self.model.rows[index.row()]))

    def _select_picked(self) -> None:
        self._state.select(np.sort(self.model.rows[self.model.picked]), selector=self)

    def _select_matching(self) -> None:
        def found(rows: Array) -> None:
            self._state.noticed.emit(None if len(rows) else Notice(f"No row contains {quoted(text)}."))
            if len(rows):
                self._state.pick(rows)

        if self._sheet and (text := self.match.text()):
            self._finding.cancel()
            self._finding.submit(partial(self._sheet.matching, text), found, self._state.complain)

    def _copy(self) -> None:
        rows = self.model.rows[self.model.picked] if self.model.picked.any() else self.model.rows
        if len(rows) * self.model.columnCount() > MOST_COPIED_CELLS:
            self._state.noticed.emit(Notice("That is too much for the clipboard. Select the rows and export them."))
        elif self.model.sheet:
            self._finding.submit(
                partial(self.model.sheet.copied, rows), QGuiApplication.clipboard().setText, self._state.complain
            )
