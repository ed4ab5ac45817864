"""Labels as outlined pictures, laid out so that none overlaps."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QGuiApplication, QPainter, QPixmap

from explorer.arrays import Array
from explorer.errors import shortened
from explorer.gui.widgets import scaled_font

LONGEST_LABEL = 32
HALO = 2
HALO_OFFSETS = [(x, y) for x in (-1.4, 0, 1.4) for y in (-1.4, 0, 1.4)]


class Ink(NamedTuple):
    colour: str
    halo: str
    size: float = 1.0
    bold: bool = False
    # Pixels between the label and its point, and of clear space around the label.
    gap: float = 6
    margin: float = 0
    # How many of the eight places around its point the label tries.
    tries: int = 8


class Placed(NamedTuple):
    position: int
    box: QRectF


def draw_labels(
    painter: QPainter,
    texts: Sequence[str],
    anchors: Array,
    inks: Sequence[Ink],
    width: int,
    height: int,
    blocked: Iterable[QRectF] = (),
    lines: Iterable[tuple[QPointF, QPointF]] = (),
) -> list[Placed]:
    """Draws the labels that have room, earliest first, and says which they were. They avoid `lines` if they can."""
    from explorer.drawing.lettering import place

    sizes = np.array([_size(text, ink.size, ink.bold) for text, ink in zip(texts, inks, strict=True)], float).reshape(
        -1, 2
    )
    corners = place(
        np.ascontiguousarray(anchors, float).reshape(-1, 2),
        sizes,
        np.array([(ink.gap, ink.margin, ink.tries) for ink in inks], float).reshape(-1, 3),
        np.array([box.getCoords() for box in blocked], float).reshape(-1, 4),
        np.array([(start.x(), start.y(), end.x(), end.y()) for start, end in lines], float).reshape(-1, 4),
        width,
        height,
    )
    ratio = painter.device().devicePixelRatioF()
    placed = []
    for position in np.flatnonzero(~np.isnan(corners[:, 0])).tolist():
        box = QRectF(*corners[position].tolist(), *sizes[position].tolist())
        painter.drawPixmap(box.topLeft(), _picture(texts[position], inks[position][:4], ratio))
        placed.append(Placed(position, box))
    return placed


def box_around(point: QPointF, radius: float) -> QRectF:
    return QRectF(point.x() - radius, point.y() - radius, 2 * radius, 2 * radius)


@lru_cache(32)
def _font(size: float, bold: bool) -> tuple[QFont, QFontMetrics]:
    font = scaled_font(QGuiApplication.font(), size, QFont.Weight.Bold if bold else QFont.Weight.Normal)
    return font, QFontMetrics(font)


@lru_cache(20_000)
def _size(text: str, size: float, bold: bool) -> tuple[int, int]:
    metrics = _font(size, bold)[1]
    return metrics.horizontalAdvance(shortened(text, LONGEST_LABEL)) + 2 * HALO, metrics.height() + HALO


@lru_cache(2_000)
def _picture(text: str, look: tuple[str, str, float, bool], ratio: float) -> QPixmap:
    colour, halo, size, bold = look
    width, height = _size(text, size, bold)
    font, metrics = _font(size, bold)
    letters = QPixmap(round(width * ratio), round(height * ratio))
    letters.setDevicePixelRatio(ratio)
    letters.fill(Qt.GlobalColor.transparent)
    picture = letters.copy()
    with QPainter(letters) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(HALO, HALO // 2 + metrics.ascent(), shortened(text, LONGEST_LABEL))
    with QPainter(picture) as painter:
        for x, y in HALO_OFFSETS * 2:
            painter.drawPixmap(QPointF(x, y), letters)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(0, 0, width, height, QColor(halo))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        painter.drawPixmap(0, 0, letters)
    return picture
