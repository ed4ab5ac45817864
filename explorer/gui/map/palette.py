"""A theme's colours in the places that `drawing.inks` gives them."""

from functools import cache

import numpy as np
from PySide6.QtGui import QColor

from explorer.arrays import Array, frozen
from explorer.drawing.inks import DIM, FIRST_CATEGORY, FIRST_OF_SCALE, PLAIN, SCALE_STEPS, UNKNOWN
from explorer.gui.theme import Theme

# How far each shade of a hue lies towards white, or below zero towards black.
LIGHTENING = (0.0, 0.27, -0.19, -0.35)


def channels(*colours: str) -> Array:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], float)


def gradient(stops: tuple[str, ...], steps: int) -> Array:
    along = np.linspace(0, len(stops) - 1, steps)
    return np.column_stack([np.interp(along, range(len(stops)), channel) for channel in channels(*stops).T])


@cache
def palette(theme: Theme, strength: float = 1) -> Array:
    """256 rows of (R, G, B), faded towards the background by a strength below 1."""
    canvas, faint = channels(theme.canvas, theme.faint)
    colours = np.zeros((256, 3))
    shades = [hue + abs(by) * (255 * (by > 0) - hue) for hue in channels(*theme.groups) for by in LIGHTENING]
    colours[UNKNOWN], colours[PLAIN] = faint, shades[0]
    colours[FIRST_CATEGORY : FIRST_CATEGORY + len(shades)] = shades
    colours[FIRST_OF_SCALE : FIRST_OF_SCALE + SCALE_STEPS] = gradient(theme.scale, SCALE_STEPS)
    colours = canvas + (colours - canvas) * strength
    colours[DIM] = canvas + (faint - canvas) * 0.48
    return frozen(colours)


def ink_colour(theme: Theme, ink: int) -> QColor:
    return QColor(*palette(theme)[ink].round().astype(int).tolist())


def name_colour(theme: Theme, ink: int, strength: float) -> str:
    """The ink's hue, moved towards the colour of text until it reads well."""
    canvas, text = channels(theme.canvas, theme.text)
    hue = palette(theme)[ink - (ink - FIRST_CATEGORY) % len(LIGHTENING)]
    return "#" + bytes((canvas + (0.42 * hue + 0.58 * text - canvas) * strength).astype(np.uint8)).hex()
