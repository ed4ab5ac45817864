"""The rows of one group next to each other, as photos or in full text."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from explorer.arrays import Array
from explorer.errors import shortened
from explorer.gui.state import State
from explorer.gui.thumbnails import Photos, draw_photo
from explorer.gui.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    empty,
    framed,
    label,
    plain_tooltip,
    row,
    scrolling,
)

MOST_SHOWN = 20


class PhotoView(QWidget):
    def __init__(self, state: State, height: int) -> None:
        super().__init__()
        self._shown: tuple[Photos, int] | None = None
        self.setFixedHeight(height)
        state.thumbnails.arrived.connect(self.update)

    def show_photo(self, photos: Photos | None, row: int) -> None:
        self._shown = (photos, row) if photos else None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown and not (photo := self._shown[0](self._shown[1])).isNull():
            with QPainter(self) as painter:
                draw_photo(painter, QRectF(self.rect()), photo, fill=False)


class SideBySide(QWidget):
    keep_wanted = Signal(int)

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._cards = QGridLayout()
        self._cards.setSpacing(6)
        for side in range(2):
            self._cards.setColumnStretch(side, 1)
        self.setLayout(column(scrolling(column(self._cards, STRETCH))))

    def show_rows(self, rows: Array | None, is_spared: bool) -> None:
        empty(self._cards)
        if rows is None or self._state.current is None:
            return
        space, shown = self._state.current.space, rows[:MOST_SHOWN].tolist()
        photos, cosines = self._state.thumbnails.of(space), np.minimum(space.unit(shown) @ space.unit(shown[0]), 1)
        for at, (each, text) in enumerate(zip(shown, space.labels.names.take(shown), strict=True)):
            if photos:
                view, name = PhotoView(self._state, 120), ElidedLabel(shortened(text.rpartition("/")[2]))
                view.show_photo(photos, each)
                parts: list[QWidget] = [view, name]
            else:
                parts = [label(shortened(text, 600), wrap=True)]
                parts[0].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            keep = button("Keep", partial(self.keep_wanted.emit, each), "Keep this one instead", "link")
            verdict = label("Kept", "strong") if is_spared or not at else keep
            facts = ElidedLabel(f"{cosines[at]:.3f}" if at else f"Row {each + 1:,}", "muted")
            card = framed(column(*parts, STRETCH, row(facts, verdict, grow=facts), margin=6, spacing=2), "chart")
            card.setToolTip(plain_tooltip(f"Row {each + 1:,}: {shortened(text, 1000)}"))
            self._cards.addWidget(card, *divmod(at, 2))
        if len(rows) > MOST_SHOWN:
            self._cards.addWidget(label(f"and {len(rows) - MOST_SHOWN:,} more", "muted"), MOST_SHOWN // 2, 0)
