"""The axes of a linear or 3-D layout."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from explorer.drawing.viewport import Viewport
from explorer.gui.lettering import Ink, draw_labels
from explorer.gui.map.marks import pixel
from explorer.gui.map.picture import Guide
from explorer.gui.theme import Theme, with_alpha

INSET = 8
AXIS_LENGTH = 0.9
ARROWS = (("← {}", "{} →"), ("↓ {}", "↑ {}"))


def draw_guides(
    painter: QPainter, guides: list[Guide], view: Viewport, theme: Theme, blocked: list[QRectF]
) -> list[QRectF]:
    """Returns the room that their words take."""
    texts: list[str] = []
    anchors = []
    painter.setPen(QPen(with_alpha(theme.muted, 0.55), 1))
    for axis, guide in enumerate(guides):
        if guide.is_endless:
            x, y = view.to_pixels(guide.through).tolist()
            ends = np.array([(x, view.height), (x, 0)] if axis else [(0, y), (view.width, y)])
            painter.drawLine(QPointF(*ends[0].tolist()), QPointF(*ends[1].tolist()))
            ends = ends.clip(INSET, (view.width - INSET, view.height - INSET))
            words = [text and arrow.format(text) for arrow, text in zip(ARROWS[axis], guide.ends, strict=True)]
        else:
            tips = guide.through + np.outer((-AXIS_LENGTH, AXIS_LENGTH), guide.direction)
            painter.drawLine(pixel(view, tips[0]), pixel(view, tips[1]))
            ends, words = view.to_pixels(tips), list(guide.ends)
        texts += filter(None, words)
        anchors += [end for end, text in zip(ends, words, strict=True) if text]
    inks = [Ink(theme.text, theme.canvas, 1.1, True, gap=2)] * len(texts)
    return [each.box for each in draw_labels(painter, texts, np.array(anchors), inks, view.width, view.height, blocked)]
