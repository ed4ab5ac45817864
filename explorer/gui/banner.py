"""A message inside the window, beside its cause."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from explorer.gui.state import Notice
from explorer.gui.widgets import STRETCH, button, column, empty, icon_button, label, row


class Banner(QFrame):
    """Offers stand beside the text, or under it in a `narrow` place."""

    def __init__(self, *, narrow: bool = False) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumWidth(100)
        self._offers = QGridLayout()
        self._columns = 2 if narrow else 8
        dismiss = icon_button("close", "Dismiss", self.hide)
        if narrow:
            layout = column(row(self.message, dismiss, grow=self.message), row(self._offers, STRETCH), spacing=2)
        else:
            layout = row(self.message, self._offers, dismiss, grow=self.message)
        layout.setContentsMargins(10, 6, 6, 6)
        self.setLayout(layout)
        self.hide()

    def tell(self, notice: Notice | None) -> None:
        empty(self._offers)
        if notice:
            self.message.setText(notice.text)
            for index, (title, action) in enumerate(notice.offers.items()):
                offer = button(title, partial(self._accept, action))
                self._offers.addWidget(offer, *divmod(index, self._columns))
                offer.show()
            self.setProperty("problem", notice.problem)
            self.style().polish(self)
        self.setVisible(notice is not None)

    def _accept(self, action: Callable[[], object]) -> None:
        self.hide()
        action()


class FloatingBanner(Banner):
    """Lies over the top of another widget, so that nothing moves when it appears."""

    WIDEST, INSET = 760, 12

    def __init__(self, host: QWidget) -> None:
        super().__init__()
        self.setParent(host)
        self.hide()
        host.installEventFilter(self)

    def tell(self, notice: Notice | None) -> None:
        super().tell(notice)
        self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _fit(self) -> None:
        host, layout = self.parentWidget(), self.layout()
        if host and layout and not self.isHidden():
            layout.invalidate()
            one_line = max(map(self.message.fontMetrics().horizontalAdvance, self.message.text().split("\n")))
            width = min(one_line + self._offers.sizeHint().width() + 80, self.WIDEST, host.width() - 2 * self.INSET)
            self.setGeometry(self.INSET, self.INSET, width, self.heightForWidth(width))
            self.raise_()
