"""The ways to colour the map, and the legend that explains the one in use."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from explorer.arrays import Array, frozen
from explorer.gui.state import State
from explorer.gui.theme import Theme
from explorer.gui.widgets import label, row
from explorer.scene import SHADES


class Colouring(NamedTuple):
    title: str
    # The words on each side of the legend's strip.
    before: str
    after: str


COLOURINGS = {
    "groups": Colouring("Groups", "", "Groups of similar vectors"),
    "order": Colouring("Row order", "First rows", "Last rows"),
    "length": Colouring("Vector length", "Short vectors", "Long vectors"),
    "none": Colouring("One colour", "", ""),
}


def palette(colouring: str, theme: Theme, strength: float = 1) -> Array:
    """(R, G, B) rows for a scene's colour numbers, faded towards the background by a strength below 1."""
    if colouring in ("groups", "none"):
        colours = _channels(theme.groups)
    else:
        stops = _channels(theme.scale)
        colours = np.column_stack(
            [np.interp(np.linspace(0, len(stops) - 1, SHADES), range(len(stops)), c) for c in stops.T]
        )
    canvas, unknown = _channels((theme.canvas, theme.faint))
    return canvas + (np.vstack([unknown, colours]) - canvas) * strength


def within(numbers: Array, selection: Array | None) -> Array:
    """Colour numbers in which every row outside the selection has the grey of a row with no value."""
    if selection is None:
        return numbers
    shown = np.zeros_like(numbers)
    shown[selection] = numbers[selection]
    return frozen(shown)


def _channels(colours: tuple[str, ...]) -> Array:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], float)


class _Strip(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.setFixedSize(QSize(90, 8))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = palette(self._state.colouring, self._state.theme)[1:].astype(int).tolist()
        step = self.width() / len(colours)
        with QPainter(self) as painter:
            for index, colour in enumerate(colours):
                painter.fillRect(QRectF(index * step, 0, step + 1, self.height()), QColor(*colour))


class Legend(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._state = state
        self._before, self._after = label(role="muted"), label(role="muted")
        self.setLayout(row(self._before, _Strip(state), self._after, margin=7))
        for signal in (state.colouring_changed, state.current_changed):
            signal.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        _, before, after = COLOURINGS[self._state.colouring]
        self._before.setText(before)
        self._before.setVisible(bool(before))
        self._after.setText(after)
        self.setVisible(bool(after and self._state.current))
        self.update()
