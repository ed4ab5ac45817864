"""Paints a picture of the map, layer by layer, on the screen or into a file."""

import textwrap
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPen

from explorer.drawing.cloud import Cloud
from explorer.drawing.inks import DIM
from explorer.drawing.viewport import Viewport
from explorer.errors import shortened
from explorer.gui.map.guides import draw_guides
from explorer.gui.map.marks import draw_marks, pixel
from explorer.gui.map.names import Names
from explorer.gui.map.picture import Picture
from explorer.gui.map.routes import draw_routes
from explorer.gui.thumbnails import draw_photo
lazy from explorer.drawing import raster

LONGEST_HOVER, HOVER_LINE, HOVER_PHOTO = 400, 70, 180
# More shapes than this would make an SVG that drawing programs choke on, so its dots become one image.
MOST_VECTOR_DOTS = 25_000
SVG_IMAGE_RATIO = 3


class MapPainter:
    def __init__(self) -> None:
        self.names = Names()
        self._drawn: tuple[object, Viewport | None] = (None, None)
        self._pixels: Any = None

    def paint(self, painter: QPainter, picture: Picture, view: Viewport, blocked: list[QRectF]) -> None:
        """Words keep out of the `blocked` boxes."""
        if painter.paintEngine().type() == QPaintEngine.Type.SVG:
            self._paint_vector_cloud(painter, picture.cloud, view)
        else:
            self._paint_cloud(painter, picture.cloud, view, float(painter.device().devicePixelRatioF()))
        blocked = blocked + draw_guides(painter, picture.guides, view, picture.theme, blocked)
        if picture.routes:
            blocked += draw_routes(painter, picture.routes, view, picture.theme)
        draw_marks(painter, picture.marks, picture.points, view, picture.theme)
        self.names.draw(painter, picture, view, blocked)

    def _paint_cloud(self, painter: QPainter, cloud: Cloud, view: Viewport, ratio: float, dots: bool = True) -> None:
        fine = view.magnified(ratio)
        if cloud is not self._drawn[0] or fine != self._drawn[1]:
            self._pixels, self._drawn = raster.rasterise(cloud, fine, ratio, dots=dots), (cloud, fine)
        image = QImage(self._pixels.data, fine.width, fine.height, QImage.Format.Format_RGB32)
        painter.drawImage(QRectF(0, 0, fine.width / ratio, fine.height / ratio), image)

    def _paint_vector_cloud(self, painter: QPainter, cloud: Cloud, view: Viewport) -> None:
        places = view.to_pixels(cloud.tiles.points)
        shown = np.flatnonzero(((places >= 0) & (places <= (view.width, view.height))).all(axis=1))
        if len(shown) > MOST_VECTOR_DOTS:
            self._paint_cloud(painter, cloud, view, SVG_IMAGE_RATIO)
            return
        self._paint_cloud(painter, cloud, view, 2, dots=False)
        radii = raster.dot_radii(raster.dot_radius(len(shown), view, 1), cloud.is_sized)
        painter.setPen(Qt.PenStyle.NoPen)
        for look in sorted(np.unique(cloud.looks[shown]).tolist(), key=lambda look: (look & 255 != DIM, -look)):
            red, green, blue = cloud.palette[look & 255].astype(int).tolist()
            painter.setBrush(QColor(red, green, blue, 215))
            for x, y in places[shown[cloud.looks[shown] == look]].round(1).tolist():
                painter.drawEllipse(QPointF(x, y), radii[look >> 8], radii[look >> 8])


def draw_hover(painter: QPainter, picture: Picture, view: Viewport, row: int, text: str, remark: str) -> None:
    anchor, theme, metrics = pixel(view, picture.points[row]), picture.theme, painter.fontMetrics()
    lines = [*textwrap.wrap(shortened(text, LONGEST_HOVER), HOVER_LINE), *filter(None, [remark])]
    photo = picture.photos(row) if picture.photos else QImage()
    above = 0 if photo.isNull() else HOVER_PHOTO + 4
    width = max(*map(metrics.horizontalAdvance, lines), above) + 16
    chip = QRectF(0, 0, width, metrics.lineSpacing() * len(lines) + 8 + above)
    chip.moveLeft(max(2, min(anchor.x() - chip.width() / 2, view.width - chip.width() - 2)))
    chip.moveTop(anchor.y() - chip.height() - 9 if anchor.y() > chip.height() + 12 else anchor.y() + 10)
    painter.setPen(QPen(QColor(theme.text), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(anchor, 6, 6)
    painter.setBrush(QColor(theme.text))
    painter.drawRoundedRect(chip, 5, 5)
    painter.setPen(QColor(theme.canvas))
    if above:
        draw_photo(painter, QRectF(chip.x() + 8, chip.y() + 8, width - 16, HOVER_PHOTO - 4), photo, fill=False)
    painter.drawText(chip.adjusted(0, above, 0, 0), Qt.AlignmentFlag.AlignCenter, "\n".join(lines))
