"""The sample's map as the last launch drew it, which stands in while the kernels load."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSaveFile, QTimer
from PySide6.QtGui import QImage

from explorer.folders import cache_folder
from explorer.gui.map.view import MapView
from explorer.gui.runner import Runner
from explorer.gui.state import SAMPLE, State
from explorer.progress import Progress

KEY = "Drawn for"
# Long enough for the first live frame to have been shown.
SETTLING_MS = 100


class FirstFrame(QObject):
    def __init__(self, view: MapView, state: State) -> None:
        """The window must have been shown, so that the view has its size."""
        super().__init__(view)
        self._view, self._state, self._saving = view, state, Runner(self)
        self._path = cache_folder() / "sample.png"
        image = QImage(str(self._path))
        if image.text(KEY) == self._circumstances:
            view.stand_in = image
        view.stage.picture_changed.connect(self._hand_over)

    @property
    def _circumstances(self) -> str:
        return f"{self._view.size().toTuple()} {self._view.devicePixelRatioF()} {self._state.theme.canvas}"

    def _hand_over(self) -> None:
        if self._view.picture is not None:
            self._view.stage.picture_changed.disconnect(self._hand_over)
            self._view.stand_in = None
            QTimer.singleShot(SETTLING_MS, self, self._keep)

    def _keep(self) -> None:
        opened = self._state.current
        if opened and opened.origin == SAMPLE and opened.camera is None and not self._state.focus:
            self._state.set_hovered(None)
            image = self._view.grab().toImage()
            image.setText(KEY, self._circumstances)
            self._saving.submit(partial(_save, image, self._path), lambda nothing: None, lambda error: None)


def _save(image: QImage, path: Path, *, progress: Progress) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    file = QSaveFile(str(path))
    if file.open(QSaveFile.OpenModeFlag.WriteOnly) and image.save(file, "PNG", 80):  # type: ignore[call-overload]
        file.commit()
