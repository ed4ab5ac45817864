"""Photos on the map, in place of labels."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from explorer.drawing.viewport import Viewport
from explorer.gui.map.palette import ink_colour
from explorer.gui.map.picture import Picture
from explorer.gui.thumbnails import draw_photo
lazy from explorer.drawing.lettering import CENTRED, candidates, place

# A photo grows with the zoom between these sides, in pixels.
SMALLEST, LARGEST = 42, 104
# With fewer in view, a photo that has no room on its point may stand beside it.
FEW_PHOTOS = 60


def draw_gallery(
    painter: QPainter, picture: Picture, view: Viewport, blocked: list[QRectF], first: list[int]
) -> dict[int, QRectF]:
    """Marked rows, then those in `first`, then others as they have room. Returns where each was drawn."""
    assert picture.photos
    marks, theme = picture.marks, picture.theme
    others = [*first, *candidates(picture.cloud.tiles, picture.cloud.looks, view).tolist()] * picture.shows_labels
    rows = list(dict.fromkeys([*marks.colours, *others]))
    side = round(np.clip(1.3 * view.scale / len(picture.points) ** 0.5, SMALLEST, LARGEST))
    styles = np.array(
        [(9, 2, CENTRED, 9 if row in marks.colours or len(rows) < FEW_PHOTOS else 1) for row in rows], float
    ).reshape(-1, 4)
    boxes = np.array([box.getCoords() for box in blocked], float).reshape(-1, 4)
    anchors, sizes = np.ascontiguousarray(view.to_pixels(picture.points[rows])), np.full((len(rows), 2), float(side))
    corners = place(anchors, sizes, styles, boxes, np.empty((0, 4)), view.width, view.height)
    drawn = {}
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for row, (left, top, _) in zip(rows, corners.tolist(), strict=True):
        if np.isnan(left) or (photo := picture.photos(row)).isNull():
            continue
        box = drawn[row] = QRectF(left, top, side, side)
        is_faded = bool(marks.colours) and row not in marks.colours
        painter.setOpacity(0.45 if is_faded else 1)
        draw_photo(painter, box, photo)
        colour = (
            QColor(marks.colours[row]) if row in marks.colours else ink_colour(theme, int(picture.looks[row]) & 255)
        )
        painter.setPen(QPen(colour, 3 if row in marks.colours else 2, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawRect(box)
    painter.setOpacity(1)
    return drawn
