"""Asks how to open a file, and shows its first rows as each answer would read them."""

from collections.abc import Callable
from functools import partial
from itertools import islice, pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QSpinBox,
    QWidget,
)

from explorer.errors import shortened, visible
from explorer.formats.options import MEANINGS, Choice
from explorer.formats.request import Preview, Request, preview
from explorer.gui.preview_table import PreviewTable
from explorer.gui.widgets import STRETCH, ElidedLabel, button, choice, column, explained, label, row
from explorer.gui.workspace import Workspace

TITLES = {
    "member": "File",
    "tensor": "Array",
    "vector_column": "Vectors",
    "label_column": "Labels",
    "encoding": "Encoding",
    "key": "Key",
}
MOST_VALUES = 2000


class OpenDialog(QDialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, request: Request, chosen: Callable[[Request], object]
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Open with options")
        self._runner, self._request, self._chosen = workspace.previewing, request, chosen
        self.boxes: dict[str, QComboBox] = {}
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.limited = explained(QCheckBox("Open only the first"), "Word files list their commonest words first.")
        self.first_rows = QSpinBox(minimum=1, maximum=2**31 - 1, singleStep=50_000, suffix=" rows")
        self.first_rows.setGroupSeparatorShown(True)
        self.first_rows.setValue(request.options.first_rows or 200_000)
        self.first_rows.setEnabled(False)
        self.limited.toggled.connect(self.first_rows.setEnabled)
        self.limited.setChecked(request.options.first_rows is not None)
        self.table = PreviewTable()
        self.message = label(role="muted", wrap=True)
        self.accept_button = button("Open", self.accept, role="primary")
        self.accept_button.setDefault(True)
        buttons = row(self.limited, self.first_rows, STRETCH, button("Cancel", self.reject), self.accept_button)
        title = ElidedLabel(visible(request.path.name), size=1.3)
        self.setLayout(
            column(title, self._form, self.message, self.table, buttons, margin=16, spacing=10, grow=self.table)
        )
        self.resize(760, 500)
        self._look()

    def done(self, result: int) -> None:
        self._runner.cancel()
        super().done(result)
        if result == QDialog.DialogCode.Accepted:
            first_rows = self.first_rows.value() if self.limited.isChecked() else None
            self._chosen(self._request.with_options(first_rows=first_rows))

    def _look(self) -> None:
        self.accept_button.setEnabled(False)
        self._say("Reading the first rows…")
        self._runner.cancel()
        self._runner.submit(
            partial(preview, self._request), self._show, lambda error: self._show(Preview([], problem=str(error)))
        )

    def _show(self, found: Preview) -> None:
        choices = [each for each in found.choices if len(each.values) > 1 or each.chosen is None]
        self._request = self._request.with_options(**{each.option: each.chosen for each in choices})
        focused = next((option for option, box in self.boxes.items() if box.hasFocus()), None)
        while self._form.rowCount():
            self._form.removeRow(0)
        self.boxes = {each.option: self._box(each) for each in choices}
        for option, box in self.boxes.items():
            self._form.addRow(label(TITLES[option]), box)
        for before, after in pairwise([*self.boxes.values(), self.limited]):
            self.setTabOrder(before, after)
        self.table.show_rows(found.headings, found.rows)
        reason = "This file can be read in more than one way. " if choices else ""
        self._say(found.problem or f"{reason}Its first rows, as they will open:", problem=bool(found.problem))
        self.accept_button.setEnabled(not found.problem)
        self.boxes.get(focused or next(iter(self.boxes), ""), self.accept_button).setFocus()

    def _box(self, offered: Choice) -> QComboBox:
        values = dict(islice(offered.values.items(), MOST_VALUES))
        if offered.chosen is not None:
            values.setdefault(offered.chosen, "")
        titles = {value: shortened(value, 70) + (f"   ({about})" if about else "") for value, about in values.items()}
        box = choice(titles, MEANINGS[offered.option].capitalize())
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setCurrentIndex(box.findData(offered.chosen))
        box.activated.connect(lambda: self._change(offered.option, box.currentData()))
        return box

    def _change(self, option: str, value: str) -> None:
        # Another file or array has other columns, and other vectors leave other columns for the labels.
        later = list(self.boxes)[list(self.boxes).index(option) + 1 :]
        self._request = self._request.with_options(**dict.fromkeys(later), **{option: value})
        self._look()

    def _say(self, text: str, *, problem: bool = False) -> None:
        self.message.setText(text)
        self.message.setProperty("role", "problem" if problem else "muted")
        self.style().polish(self.message)
