"""A log's first rows, what each column is taken for, and the sequences that follow from that."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGridLayout, QSpinBox, QWidget

from explorer.errors import shortened
from explorer.formats.events.roles import AND, HEADINGS, LOG_MEANINGS, ORDERS
from explorer.gui.preview_table import PreviewTable
from explorer.gui.state import State
from explorer.gui.widgets import ElidedLabel, choice, column, explained, label, narrowed, refill
from explorer.items.preview import LogSurvey

DATES = {"": "As they show", "day-first": "Day first", "month-first": "Month first"}
TITLES = {"gap": "New session after", "dates": "Dates", "order": "Order"}
EXAMPLES = 4


class LogPreview(QWidget):
    changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        # Only what the user has chosen. The rest is guessed afresh each time.
        self.options: dict[str, Any] = {}
        self.is_ready = False
        self.boxes = {
            name: narrowed(choice({}, LOG_MEANINGS[name].capitalize(), partial(self._choose, name)), 6)
            for name in (*HEADINGS, "order", "dates")
        }
        self.gap = explained(QSpinBox(maximum=10**6, singleStep=10, suffix=" min"), "Cut at a pause this long")
        self.gap.setSpecialValueText("Never")
        self.gap.setKeyboardTracking(False)
        self.gap.valueChanged.connect(partial(self._choose, "gap"))
        grid = QGridLayout()
        for at, (name, box) in enumerate({**self.boxes, "gap": self.gap}.items()):
            line, place = divmod(at, 3)
            grid.addWidget(label(" " * 2 * bool(place) + TITLES.get(name, name.title()), "muted"), line, 2 * place)
            grid.addWidget(box, line, 2 * place + 1)
            grid.setColumnStretch(2 * place + 1, 1)
        self.table, self.summary = PreviewTable(), ElidedLabel(role="strong")
        self.examples = [ElidedLabel(role="muted") for _ in range(EXAMPLES)]
        self.setLayout(column(grid, self.table, column(self.summary, *self.examples, spacing=2), grow=self.table))
        self.clear()

    def clear(self) -> None:
        self.options = {}
        with QSignalBlocker(self.gap):
            self.gap.setValue(0)
        self.show_survey(LogSurvey([], [], {}))

    def forget(self, name: str) -> None:
        self.options.pop(name, None)

    def show_survey(self, survey: LogSurvey) -> None:
        self.is_ready = survey.counts is not None
        for role in HEADINGS:
            chosen = survey.roles.get(role, self.options.get(role, ""))
            headings = [*survey.headings, *(survey.catalogue_headings if role == "group" else ()), chosen]
            refill(self.boxes[role], {"": "None"} | {each: shortened(each) for each in headings if each}, chosen)
        refill(self.boxes["order"], ORDERS, self.options.get("order") or list(ORDERS)[not survey.is_ordered])
        refill(self.boxes["dates"], DATES, self.options.get("dates") or "")
        for name, box in {**self.boxes, "gap": self.gap}.items():
            box.setEnabled(
                "time" in survey.roles or name in self.options if name in ("dates", "gap") else bool(survey.headings)
            )
        roles = {heading: role for role, each in survey.roles.items() for heading in (each, *each.split(AND))}
        shown = survey.headings[: len(survey.rows[0])] if survey.rows else []
        suffixes = {heading: f"  ({role})" for heading, role in roles.items() if heading.lower() != role}
        self.table.show_rows([shortened(each, 30) + suffixes.get(each, "") for each in shown], survey.rows)
        for place in (place for place, heading in enumerate(shown) if heading not in roles):
            for line in range(len(survey.rows)):
                if cell := self.table.item(line, place):
                    cell.setForeground(QColor(self._state.theme.faint))
        self.summary.setText(survey.summary)
        for at, example in enumerate(self.examples):
            example.setText("".join(survey.examples[at : at + 1]))

    def _choose(self, name: str, value: Any) -> None:
        self.options[name] = value if name in HEADINGS else value or None
        self.changed.emit()
