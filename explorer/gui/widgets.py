"""Short ways to make the ordinary widgets. Text given to them is always plain text."""

import html
from collections.abc import Callable, Mapping

from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from explorer.gui.theme import icon

# In a row or column, a gap that takes the spare room.
STRETCH = None
ICON_SIZE = QSize(18, 18)
Part = QWidget | QLayout | None


def scaled_font(font: QFont, factor: float, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    result = QFont(font)
    result.setPointSizeF(font.pointSizeF() * factor)
    result.setWeight(weight)
    return result


def without_mnemonics(text: str) -> str:
    return text.replace("&", "&&")


def plain_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is rich text, so make it so, with everything escaped."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


class _ElidedComboBox(QComboBox):
    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        control, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(control, option, field, self).width()
        text = option.currentText or self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)
        painter = QStylePainter(self)
        painter.drawComplexControl(control, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()


def explained[Widget: QWidget](widget: Widget, tip: str) -> Widget:
    widget.setToolTip(plain_tooltip(tip))
    widget.setAccessibleDescription(tip)
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


class ElidedLabel(QLabel):
    """One line that ends in an ellipsis rather than widening its layout."""

    def __init__(self, text: str = "", role: str = "", size: float = 1) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        if size != 1:
            self.setFont(scaled_font(self.font(), size, QFont.Weight.DemiBold))

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, self.alignment(), text)


def button(text: str, clicked: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    widget = explained(QPushButton(without_mnemonics(text)), tip)
    widget.setProperty("role", role)
    widget.clicked.connect(lambda: clicked())
    return widget


def icon_button(name: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    widget = explained(QToolButton(), tip)
    widget.setIcon(icon(name))
    widget.setIconSize(ICON_SIZE)
    widget.clicked.connect(lambda: clicked())
    return widget


def action_button(action: QAction) -> QToolButton:
    widget = QToolButton()
    widget.setIconSize(ICON_SIZE)
    widget.setDefaultAction(action)
    return widget


def choice(options: Mapping[str, str], tip: str, chosen: Callable[[str], object] | None = None) -> QComboBox:
    """A drop-down list of value -> title."""
    widget = explained(_ElidedComboBox(), tip)
    for value, title in options.items():
        widget.addItem(title, value)
    if chosen:
        widget.currentIndexChanged.connect(lambda: chosen(widget.currentData()))
    return widget


def refill(box: QComboBox, options: Mapping[str, str], current: str | None) -> None:
    """Without a signal."""
    with QSignalBlocker(box):
        if list(options.items()) != [(box.itemData(at), box.itemText(at)) for at in range(box.count())]:
            box.clear()
            for value, title in options.items():
                box.addItem(title, value)
            box.view().setMinimumWidth(min(box.view().sizeHintForColumn(0) + 28, 420))
        box.setCurrentIndex(box.findData(current))


def narrowed(box: QComboBox, letters: int) -> QComboBox:
    """Its width then does not follow its longest entry."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(letters)
    return box


def row(*parts: Part, margin: int = 0, spacing: int = 8, grow: Part = None) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing, grow)


def column(*parts: Part, margin: int = 0, spacing: int = 8, grow: Part = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing, grow)


def framed(layout: QLayout, name: str = "") -> QFrame:
    """A widget around a layout. The style sheet knows it by its name."""
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(framed(layout))
    return area


def drop_down_from(anchor: QWidget, popover: QWidget) -> None:
    popover.adjustSize()
    popover.move(anchor.mapToGlobal(QPoint(anchor.width() - popover.width(), anchor.height() + 6)))
    popover.show()


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int, grow: Part) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        elif part is not None:
            layout.addLayout(part, int(part is grow))
    return layout
