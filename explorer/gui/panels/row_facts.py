"""One row's metadata, a line for each of the first columns."""

from PySide6.QtWidgets import QFrame, QGridLayout

from explorer.columns import row_texts
from explorer.errors import shortened
from explorer.gui.widgets import ElidedLabel, label, plain_tooltip
from explorer.space import Space

MOST_COLUMNS = 6


class RowFacts(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("chart")
        self.lines = [(label(role="muted"), ElidedLabel()) for _ in range(MOST_COLUMNS)]
        grid = QGridLayout(self)
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(1, 1)
        for line, (name, value) in enumerate(self.lines):
            grid.addWidget(name, line, 0)
            grid.addWidget(value, line, 1)

    def show_row(self, space: Space, row: int) -> None:
        facts = list(row_texts(space.metadata, row, MOST_COLUMNS).items())
        for line, (name, value) in enumerate(self.lines):
            column, text = facts[line] if line < len(facts) else ("", "")
            name.setText(shortened(column, 16))
            value.setText(text and shortened(text, 200))
            value.setToolTip(plain_tooltip(text and shortened(text, 1000)))
            for widget in (name, value):
                widget.setVisible(line < len(facts))
