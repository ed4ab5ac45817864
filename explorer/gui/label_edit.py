"""A text box that completes labels as you type."""

from PySide6.QtCore import QLocale, QModelIndex, QPersistentModelIndex, QSize, QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCompleter, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem

from explorer.errors import shortened
from explorer.gui.questions import Questions

# Room for a pasted vector of some thousands of numbers.
LONGEST_TEXT = 500_000


class _VisibleText(QStyledItemDelegate):
    def displayText(self, value: object, locale: QLocale | QLocale.Language) -> str:
        return "  " + shortened(str(value), 200)

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 8)


class LabelEdit(QLineEdit):
    """With `expression`, it completes the last operand of what is typed."""

    submitted = Signal()

    def __init__(self, questions: Questions, placeholder: str, *, expression: bool = False) -> None:
        super().__init__(placeholderText=placeholder, maxLength=LONGEST_TEXT)
        # A dropped file is for the window.
        self.setAcceptDrops(False)
        self.setAccessibleName(placeholder)
        self._questions, self._expression = questions, expression
        self._choices = QStringListModel(self)
        self.suggestions = QCompleter(self._choices, self)
        self.suggestions.setWidget(self)
        self.suggestions.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.suggestions.setMaxVisibleItems(12)
        self.suggestions.activated.connect(self._take)
        self.textEdited.connect(self._look_up)
        # Queued, so that a completion chosen with Enter is in the box before the question is asked.
        self.returnPressed.connect(self._submit, Qt.ConnectionType.QueuedConnection)

    def _look_up(self, text: str) -> None:
        self._questions.complete(text, self._offer, expression=self._expression)

    def _offer(self, choices: list[str]) -> None:
        popup = self.suggestions.popup()
        assert popup
        if not isinstance(popup.itemDelegate(), _VisibleText):
            popup.setItemDelegate(_VisibleText(popup))
        self._choices.setStringList(choices)
        if choices and self.text() and self.isVisible() and self.window().focusWidget() is self:
            self.suggestions.complete()
            # With nothing preselected, Enter asks about exactly what was typed.
            popup.setCurrentIndex(self._choices.index(-1))
        else:
            popup.hide()

    def _take(self, text: str) -> None:
        self.setText(text)
        self._submit()

    def _submit(self) -> None:
        self._questions.completing.cancel()
        if popup := self.suggestions.popup():
            popup.hide()
        self.setModified(False)
        self.submitted.emit()
