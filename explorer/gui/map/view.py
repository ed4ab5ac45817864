"""The map: shows the state's layout and focus, and turns the mouse and keys into questions."""

from importlib import import_module

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from explorer.arrays import Floats
from explorer.drawing.viewport import blend
from explorer.gui.banner import notice_of
from explorer.gui.map.camera import Camera, animation
from explorer.gui.map.cloud import CloudItem
from explorer.gui.map.colouring import palette, within
from explorer.gui.map.lasso import Lasso
from explorer.gui.map.marks import LinksItem, Marks, marks_of
from explorer.gui.map.names import Lettered, NamesItem
from explorer.gui.plots import pass_drops_on
from explorer.gui.questions import Questions
from explorer.gui.runner import Runner

GLIDE_MS = 900
PICK_PIXELS = 9
DIMMED = 0.5
PAN_KEYS = {Qt.Key.Key_Left: (-80, 0), Qt.Key.Key_Right: (80, 0), Qt.Key.Key_Up: (0, 80), Qt.Key.Key_Down: (0, -80)}
ZOOM_KEYS = {Qt.Key.Key_Plus: 2, Qt.Key.Key_Equal: 2, Qt.Key.Key_Minus: 0.5}


class MapView(pg.GraphicsView):
    def __init__(self, questions: Questions) -> None:
        super().__init__(background=questions.state.theme.canvas)
        self._questions, self._state = questions, questions.state
        self.camera: Camera = Camera()
        self.setCentralItem(self.camera)
        self.cloud, self.links, self.names = CloudItem(), LinksItem(), NamesItem(self._obstacles)
        self.highlights = pg.ScatterPlotItem(antialias=True)
        self.highlights.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.lasso: Lasso = Lasso(self, self._state)
        for depth, item in enumerate((self.cloud, self.links, self.highlights, self.names, self.lasso.outline)):
            item.setZValue(depth)
            self.camera.addItem(item, ignoreBounds=True)
        self.setAccessibleName("Map")
        pass_drops_on(self)

        # Where each row is drawn now, which during a glide is between two layouts.
        self.points: Floats | None = None
        self._glide_start: Floats | None = None
        self.marks = Marks()
        self._pressed_at: QPointF | None = None
        self.glide = animation(self, GLIDE_MS, self._glide_to)
        self.glide.finished.connect(self._draw)

        # numba is imported and its kernels loaded on a thread, and until then the map stays empty.
        self._ready = False
        self.kernel_loading = Runner(self)
        self.kernel_loading.submit(
            lambda progress: import_module("explorer.drawing.loading").load_kernels(),
            self._become_ready,
            lambda error: self._state.noticed.emit(notice_of(error)),
        )
        self._state.current_changed.connect(self._show_space)
        self._state.layout_changed.connect(self._start_glide)
        self._state.focus_changed.connect(self._show_focus)
        self._state.colouring_changed.connect(self._draw)
        self._state.selection_changed.connect(self._draw)
        self._state.theme_changed.connect(self._draw)
        self._state.hover_changed.connect(self._show_hover)
        self.camera.sigRangeChanged.connect(self._remember_camera)
        self.camera.sigRangeChangedManually.connect(self._remember_camera)

    @property
    def is_still(self) -> bool:
        return all(motion.state() == QVariantAnimation.State.Stopped for motion in (self.glide, self.camera.flight))

    def show_everything(self, *, fly: bool = True) -> None:
        if self._state.current:
            self.camera.frame(self._state.current.points, closest=2000, fly=fly, overview=True)

    def row_at(self, position: QPointF) -> int | None:
        """What a click would choose: a marked dot, else a label, else the nearest point."""
        if self.points is None:
            return None
        from explorer.drawing.picking import nearest_point

        place, reach = self.camera.mapSceneToView(position), PICK_PIXELS / self.camera.viewport.scale
        marked = list(self.marks.colours)
        distances = np.hypot(*(self.points[marked] - (place.x(), place.y())).T)
        if marked and distances.min() < 0.6 * reach:
            return marked[distances.argmin()]
        if (named := self.names.row_at(position)) is not None:
            return named
        row = nearest_point(self.points, place.x(), place.y(), reach)
        return None if row < 0 else row

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed_at, self._pressed_at = self._pressed_at, None
        if (
            pressed_at is None
            or (event.position() - pressed_at).manhattanLength() > QApplication.startDragDistance() / 2
        ):
            return
        if event.button() == Qt.MouseButton.LeftButton:
            row = self.row_at(event.position())
            self._questions.clear() if row is None else self._questions.ask_about_row(row, reveal=False)
        elif event.button() in (Qt.MouseButton.BackButton, Qt.MouseButton.ForwardButton):
            self._questions.go(-1 if event.button() == Qt.MouseButton.BackButton else 1)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        row = None if event.buttons() else self.row_at(event.position())
        self._state.set_hovered(row)
        if not self.lasso.is_armed:
            self.viewport().setCursor(Qt.CursorShape.ArrowCursor if row is None else Qt.CursorShape.PointingHandCursor)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._state.set_hovered(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in PAN_KEYS:
            self.camera.pan(*PAN_KEYS[key])
        elif key in ZOOM_KEYS:
            self.camera.zoom(ZOOM_KEYS[key])
        elif key == Qt.Key.Key_Home:
            self.show_everything()
        else:
            event.ignore()

    def _obstacles(self) -> list[QRectF]:
        """The cards that float over the map, which labels keep out from under."""
        cards: list[QWidget] = self.findChildren(QFrame, options=Qt.FindChildOption.FindDirectChildrenOnly)
        return [QRectF(card.geometry()) for card in cards if card.isVisible()]

    def _become_ready(self, nothing: None) -> None:
        self._ready = True
        self._show_space()

    def _show_space(self) -> None:
        self.glide.stop()
        self.points = self._state.current.points if self._state.current and self._ready else None
        if self._state.current and self._state.current.camera:
            self.camera.jump(*self._state.current.camera)
        else:
            self.show_everything(fly=False)
        self._draw()

    def _remember_camera(self) -> None:
        if self._state.current and self.points is not None:
            self._state.current.camera = self.camera.place

    def _start_glide(self) -> None:
        if self._state.current and self.points is not None and self.points is not self._state.current.points:
            self.glide.stop()
            self._glide_start = self.points
            self.glide.start()
            self._reveal() if self._state.focus else self.show_everything()

    def _glide_to(self, share: float) -> None:
        if self._state.current and self._glide_start is not None:
            end = self._state.current.points
            self.points = end if share == 1 else blend(self._glide_start, end, share)
            self._draw()

    def _show_focus(self, reveal: bool) -> None:
        self._draw()
        if reveal and self._state.focus:
            self._reveal()

    def _reveal(self) -> None:
        """Frames the chief rows with the nearer results; a few far-flung ones would undo the zoom."""
        assert self._state.current
        if not self.marks.chief:
            return
        points = self._state.current.points
        chief, marked = points[list(self.marks.chief)], points[list(self.marks.colours)]
        distances = np.linalg.norm(marked[:, np.newaxis] - chief, axis=2).min(axis=1)
        near = marked[distances <= 3 * np.quantile(distances, 0.6)]
        middle = (near.min(axis=0) + near.max(axis=0)) / 2
        self.camera.frame(middle + 1.3 * (near - middle), closest=120 * len(points) ** 0.5)

    def _show_hover(self) -> None:
        self.names.hover(self._state.hovered)

    def _draw(self) -> None:
        opened, theme = self._state.current, self._state.theme
        self.setBackground(theme.canvas)
        if opened is None or self.points is None:
            self.marks = Marks()
            self.cloud.clear()
            self.highlights.clear()
            self.links.show_links(None)
            self.names.show_names(None)
            return
        marks = self.marks = marks_of(self._state.focus, theme)
        colours = palette(self._state.colouring, theme, DIMMED if marks.colours else 1)
        numbers = within(opened.scene.colours[self._state.colouring], opened.selection)
        self.cloud.show_points(self.points, numbers, colours, theme.canvas)
        self.links.show_links((self.points, marks, theme))
        rows = list(reversed(marks.colours))
        self.highlights.setData(
            pos=self.points[rows],
            size=[14 if row in marks.chief else 9 for row in rows],
            brush=[pg.mkBrush(marks.colours[row]) for row in rows],
            pen=pg.mkPen(theme.canvas, width=1.5),
        )
        moving = self.glide.state() == QVariantAnimation.State.Running
        self.names.show_names(Lettered(self.points, opened.space.labels, marks, theme, moving))
