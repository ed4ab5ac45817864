"""Small pictures of a photo space's rows, read on a thread as they come into view."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QPainter

from explorer.gui.runner import Runner
from explorer.space import Space
lazy from explorer.formats.photos import thumbnail

SIDE = 192
MOST_KEPT, AT_ONCE = 1500, 8
# A row's picture. It is null if the photo cannot be read, or has not been yet.
Photos = Callable[[int], QImage]


def read_thumbnail(folder: str, label: str) -> QImage:
    if (pixels := thumbnail(folder, label, SIDE)) is None:
        return QImage()
    height, width, _ = pixels.shape
    return QImage(pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).convertToFormat(
        QImage.Format.Format_RGB32
    )


def photos_of(space: Space, read: Callable[[str, str], QImage] = read_thumbnail) -> Photos | None:
    embedder = space.study.embedder
    return (lambda row: read(embedder.folder, space.labels[row])) if embedder and embedder.folder else None


def draw_photo(painter: QPainter, box: QRectF, photo: QImage, *, fill: bool = True) -> None:
    """With `fill` it is cropped to the box, and otherwise shown whole."""
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    source, target = QRectF(photo.rect()), QRectF(box)
    smaller, other = (source, target) if fill else (target, source)
    centre = smaller.center()
    smaller.setSize(QSizeF(other.size()).scaled(smaller.size(), Qt.AspectRatioMode.KeepAspectRatio))
    smaller.moveCenter(centre)
    painter.drawImage(target, photo, source)


class Thumbnails(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._reading = Runner(self)
        self._kept: dict[tuple[str, str], QImage] = {}
        self._wanted: dict[tuple[str, str], None] = {}

    def of(self, space: Space) -> Photos | None:
        return photos_of(space, self._get)

    def _get(self, folder: str, label: str) -> QImage:
        if (image := self._kept.pop((folder, label), None)) is not None:
            self._kept[folder, label] = image
            return image
        self._wanted[folder, label] = None
        if not self._reading.busy:
            self._reading.submit(lambda progress: None, self._read_some, self._read_some)
        return QImage()

    def _read_some(self, nothing: object) -> None:
        """Once a whole frame has asked. What is still in view will ask again, and the rest is forgotten."""
        keys, self._wanted = [key for key in self._wanted if key not in self._kept][:AT_ONCE], {}
        self._reading.submit(
            lambda progress: [read_thumbnail(*key) for key in keys],
            partial(self._keep, keys),
            lambda error: self._keep(keys, [QImage()] * len(keys)),
        )

    def _keep(self, keys: list[tuple[str, str]], images: list[QImage]) -> None:
        self._kept = dict([*self._kept.items(), *zip(keys, images, strict=True)][-MOST_KEPT:])
        self.arrived.emit()
