"""Turns the state into the picture on the map, and glides from one layout to the next."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, QVariantAnimation, Signal

from explorer.arrays import Array, Floats
from explorer.charting.chart import Chart
from explorer.drawing.cloud import Cloud, Tiles
from explorer.drawing.viewport import blend
from explorer.gui.map.camera import animation
from explorer.gui.map.picture import Ground, Picture, Pose, cloud_of, picture_of, pose_of
from explorer.gui.map.routes import cluster_colours, routes_of
from explorer.gui.runner import Runner
from explorer.gui.state import TASTE, State
lazy from explorer.drawing.loading import load_kernels
lazy from explorer.drawing.tiles import one_tile, tiled

GLIDE_MS = 900


class Stage(QObject):
    picture_changed = Signal()
    space_shown = Signal()
    glide_started = Signal()

    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self.picture: Picture | None = None
        # Where the rows of the chart belong, and where they are now, which during a glide is on the way there.
        self.target: Pose | None = None
        self.pose: Pose | None = None
        self._chart: Chart | None = None
        self._glide_start: Floats | None = None
        self._dots: tuple[tuple[object, ...], tuple[Cloud, Array | None]] | None = None
        self._ground = Ground()
        self.glide = animation(self, GLIDE_MS, self._glide_to)

        # numba is imported and its kernels loaded on a thread, and until then the map stays empty.
        self._is_ready = False
        self.kernel_loading, self.tiling = Runner(self), Runner(self)
        QTimer.singleShot(0, self, self._load_kernels)
        state.current_changed.connect(self._show_space)
        state.layout_changed.connect(self._start_glide)
        for signal in (state.focus_changed, state.paint_changed, state.selection_changed, state.theme_changed):
            signal.connect(self._compose)

    @property
    def is_gliding(self) -> bool:
        return self.glide.state() == QVariantAnimation.State.Running

    def turn(self, yaw: float, pitch: float) -> None:
        """Turns a 3-D chart by so many radians."""
        if (opened := self._state.current) and opened.chart.is_solid and self.target:
            opened.turn = opened.turn[0] + yaw, min(max(opened.turn[1] + pitch, -1.57), 1.57)
            self.glide.stop()
            self.pose = self.target = pose_of(opened.chart, opened.turn)
            self.tiling.cancel()
            self._compose()

    def settle(self) -> None:
        """Sorts the points into tiles, now that they have come to rest."""
        self.tiling.cancel()
        if (target := self.target) is None or target.tiles.side > 1:
            return

        def use(tiles: Tiles) -> None:
            self.target = target._replace(tiles=tiles)
            if not self.is_gliding:
                self.pose = self.target
                self._compose()

        self.tiling.submit(lambda progress: tiled(target.points), use, self._state.complain)

    def _load_kernels(self) -> None:
        """Not before the window is up, since the two threads would take turns."""
        self.kernel_loading.submit(lambda progress: load_kernels(), self._become_ready, self._state.complain)

    def _become_ready(self, nothing: None) -> None:
        self._is_ready = True
        self._show_space()

    def _aim(self) -> None:
        opened = self._state.current if self._is_ready else None
        self.glide.stop()
        self._ground = Ground()
        self._chart, self.target = (opened.chart, pose_of(opened.chart, opened.turn)) if opened else (None, None)
        self.settle()

    def _show_space(self) -> None:
        self._aim()
        self.pose = self.target
        self.space_shown.emit()
        self._compose()

    def _start_glide(self) -> None:
        if self._state.current and self.pose and self._state.current.chart is not self._chart:
            self._glide_start = self.pose.points
            self._aim()
            self.glide.start()
            self._glide_to(0)
            self.glide_started.emit()

    def _glide_to(self, share: float) -> None:
        if self.target and self._glide_start is not None:
            points = blend(self._glide_start, self.target.points, share)
            self.pose = self.target if share == 1 else Pose(points, one_tile(points), is_gliding=True)
            self._compose()

    def _compose(self) -> None:
        opened, theme = self._state.current, self._state.theme
        if opened is None or opened.paint is None or self.pose is None or self._chart is None:
            self.picture = self._dots = None
        else:
            inputs = self.pose, opened.paint, opened.selection, theme
            if self._dots is None or any(old is not new for old, new in zip(self._dots[0], inputs, strict=True)):
                self._dots = inputs, cloud_of(*inputs, self._ground)
            parts = self._chart, self.pose, opened.paint, self._dots[1], self._state.focus
            self.picture = picture_of(opened.space.labels.names, *parts, theme, self._state.thumbnails.of(opened.space))
            if opened.flows and self._state.focus and self._state.tool == TASTE:
                routes = routes_of(opened.flows, self.pose.points, cluster_colours(opened.regions, opened.flows, theme))
                self.picture = replace(self.picture, routes=routes, shows_labels=False)
        self.picture_changed.emit()
