"""Some rows of a sheet, in some order, for a table view. Nothing is made for a row until it is in sight."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from explorer.arrays import Array
from explorer.charting.sheet import Sheet
from explorer.gui.state import State
from explorer.gui.widgets import plain_tooltip

Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
TOP = QModelIndex()


class RowsModel(QAbstractTableModel):
    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self.sheet: Sheet | None = None
        self.rows: Array = np.empty(0, int)
        # Whether each line is picked. Qt's own selection takes seconds over a million lines.
        self.picked: Array = np.empty(0, bool)

    def show_rows(self, sheet: Sheet | None, rows: Array) -> None:
        self.beginResetModel()
        self.sheet, self.rows, self.picked = sheet, rows, np.zeros(len(rows), bool)
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.sheet.headings) if self.sheet else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if self.sheet and orientation == Qt.Orientation.Horizontal and section < len(self.sheet.headings):
            return {
                Role.DisplayRole: self.sheet.headings[section] + " ",
                Role.TextAlignmentRole: self._side(section),
            }.get(Role(role))
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        assert self.sheet
        match role:
            case Role.DisplayRole:
                return self.sheet.text(int(self.rows[index.row()]), index.column())
            case Role.ToolTipRole:
                return plain_tooltip(text) if len(text := self.data(index)) > 24 else None
            case Role.TextAlignmentRole:
                return self._side(index.column())
            case Role.BackgroundRole if self.picked[index.row()]:
                return QColor(self._state.theme.wash)
        return None

    def _side(self, column: int) -> Qt.AlignmentFlag:
        return (
            Align.AlignRight if self.sheet and self.sheet.is_numeric(column) else Align.AlignLeft
        ) | Align.AlignVCenter
