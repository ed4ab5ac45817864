"""Every point of the map as one picture."""

from typing import Any

from PySide6.QtGui import QColor, QImage, QPainter

from explorer.arrays import Array, Floats
from explorer.gui.plots import PixelItem


class CloudItem(PixelItem):
    def __init__(self) -> None:
        super().__init__()
        self._content: tuple[Floats, Array, Array, int] | None = None
        self._drawn_for: object = None
        self._pixels: Any = None

    def show_points(self, points: Floats, colours: Array, palette: Array, background: str) -> None:
        self._content, self._drawn_for = (points, colours, palette, QColor(background).rgb()), None
        self.update()

    def clear(self) -> None:
        self._content = None
        self.update()

    def paint_pixels(self, painter: QPainter, to_pixels: Any) -> None:
        if self._content is None:
            return
        from explorer.drawing.raster import rasterise

        ratio = float(painter.device().devicePixelRatioF())
        view = self.getViewBox().viewport.magnified(ratio)
        if view != self._drawn_for:
            self._pixels, self._drawn_for = rasterise(*self._content, view, ratio), view
        image = QImage(self._pixels.data, view.width, view.height, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        painter.drawImage(0, 0, image)
