"""Labels as outlined pictures, laid out so that none overlaps."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QGuiApplication,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
)

from explorer.arrays import Array
from explorer.errors import shortened
from explorer.gui.widgets import scaled_font
lazy from explorer.drawing.lettering import place

LONGEST_LABEL = 32
HALO = 3
# The letters are smeared by these distances, at these opacities, across and then down.
HALO_OFFSETS = {-2: 0.35, -1: 1.0, 0: 1.0, 1: 1.0, 2: 0.35}
# The lines of a label stand this many pixels closer than in running text.
SUBTITLE_SIZE, TIGHTENING = 0.98, 3


class Ink(NamedTuple):
    colour: str
    halo: str
    size: float = 1.0
    bold: bool = False
    # Pixels between the label and its point, and of clear space around the label.
    gap: float = 6
    margin: float = 0
    # How many of the eight places around its point the label tries, and which comes first.
    tries: int = 8
    first: int = 0
    # A smaller line under the label.
    subtitle: str = ""


class Placed(NamedTuple):
    position: int
    box: QRectF
    side: int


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
    sizes = [_size(text, ink.subtitle, ink.size, ink.bold) for text, ink in zip(texts, inks, strict=True)]
    corners = place(
        np.ascontiguousarray(anchors, float).reshape(-1, 2),
        np.array(sizes, float).reshape(-1, 2),
        np.array([(ink.gap, ink.margin, ink.first, ink.tries) for ink in inks], float).reshape(-1, 4),
        np.array([box.getCoords() for box in blocked], float).reshape(-1, 4),
        np.array([(start.x(), start.y(), end.x(), end.y()) for start, end in lines], float).reshape(-1, 4),
        width,
        height,
    )
    ratio = painter.device().devicePixelRatioF()
    is_vector = painter.paintEngine().type() == QPaintEngine.Type.SVG
    placed, positions = [], np.flatnonzero(~np.isnan(corners[:, 0]))
    for position, (left, top, side) in zip(positions.tolist(), corners[positions].tolist(), strict=True):
        box, text, ink = QRectF(left, top, *sizes[position]), texts[position], inks[position]
        if is_vector:
            _write_outlined(painter, box.topLeft(), text, ink)
        else:
            painter.drawImage(box.topLeft(), _picture(text, ink.subtitle, ink[:4], ratio))
        placed.append(Placed(position, box, int(side)))
    return placed


def centred_box(text: str, ink: Ink, anchor: Array) -> QRectF:
    box = QRectF(0, 0, *_size(text, ink.subtitle, ink.size, ink.bold))
    box.moveCenter(QPointF(*anchor.tolist()))
    return box.adjusted(-1, -1, 1, 1)


def box_around(point: QPointF, radius: float) -> QRectF:
    return QRectF(point.x() - radius, point.y() - radius, 2 * radius, 2 * radius)


@lru_cache(32)
def _font(size: float, bold: bool) -> tuple[QFont, QFontMetrics]:
    font = scaled_font(QGuiApplication.font(), size, QFont.Weight.Bold if bold else QFont.Weight.Normal)
    return font, QFontMetrics(font)


def _lines(text: str, subtitle: str, size: float, bold: bool) -> list[tuple[str, QFont, QFontMetrics]]:
    below = [(shortened(subtitle, LONGEST_LABEL), *_font(SUBTITLE_SIZE, False))] if subtitle else []
    return [(shortened(text, LONGEST_LABEL), *_font(size, bold)), *below]


@lru_cache(20_000)
def _size(text: str, subtitle: str, size: float, bold: bool) -> tuple[int, int]:
    lines = _lines(text, subtitle, size, bold)
    width = max(metrics.horizontalAdvance(line) for line, _, metrics in lines)
    return width + 2 * HALO, sum(metrics.height() - TIGHTENING for *_, metrics in lines) + TIGHTENING + 2


def _set_out(text: str, subtitle: str, size: float, bold: bool) -> Iterator[tuple[QPointF, QFont, str]]:
    """Each line, centred, with the start of its baseline."""
    width, top = _size(text, subtitle, size, bold)[0], 1
    for line, font, metrics in _lines(text, subtitle, size, bold):
        yield QPointF((width - metrics.horizontalAdvance(line)) // 2, top + metrics.ascent()), font, line
        top += metrics.height() - TIGHTENING


def _write_outlined(painter: QPainter, corner: QPointF, text: str, ink: Ink) -> None:
    """As text that a drawing program can edit."""
    for start, font, line in _set_out(text, ink.subtitle, ink.size, ink.bold):
        outline = QPainterPath()
        outline.addText(corner + start, font, line)
        painter.strokePath(outline, QPen(QColor(ink.halo), 3, j=Qt.PenJoinStyle.RoundJoin))
        painter.setFont(font)
        painter.setPen(QColor(ink.colour))
        painter.drawText(corner + start, line)


@lru_cache(2_000)
def _picture(text: str, subtitle: str, look: tuple[str, str, float, bool], ratio: float) -> QImage:
    colour, halo, size, bold = look
    width, height = _size(text, subtitle, size, bold)
    letters = QImage(round(width * ratio), round(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    letters.setDevicePixelRatio(ratio)
    letters.fill(Qt.GlobalColor.transparent)
    smeared, picture = letters.copy(), letters.copy()
    with QPainter(letters) as painter:
        painter.setPen(QColor(colour))
        for start, font, line in _set_out(text, subtitle, size, bold):
            painter.setFont(font)
            painter.drawText(start, line)
    with QPainter(smeared) as painter:
        for x, opacity in HALO_OFFSETS.items():
            painter.setOpacity(opacity)
            painter.drawImage(QPointF(x, 0), letters)
    with QPainter(picture) as painter:
        for y, opacity in HALO_OFFSETS.items():
            painter.setOpacity(opacity)
            painter.drawImage(QPointF(0, y), smeared)
        painter.setOpacity(1)
        painter.drawImage(0, 0, picture.copy())
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(0, 0, width, height, QColor(halo))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        painter.drawImage(0, 0, letters)
    return picture
