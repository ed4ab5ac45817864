"""The window's one training run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer import scene
from explorer.errors import visible
from explorer.gui.open_space import OpenSpace
from explorer.gui.runner import Runner
from explorer.jobs.steering import Steered
from explorer.scene import Scene
from explorer.space import Space
from explorer.training.reports import Steering

Failed = Callable[[Exception], object]


class Trainer(QObject):
    finished = Signal(OpenSpace)

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._runner = runner
        self._run: Steered | None = None

    @property
    def is_running(self) -> bool:
        return self._run is not None and self._runner.busy

    def survey(self, job: Callable[..., Any], done: Callable[[Any], object], failed: Failed) -> None:
        """In the trainer's process, which is then ready when training starts."""
        self._run = None
        self._runner.cancel()
        self._runner.submit(job, done, failed, "Reading")

    def train(self, job: Callable[..., Space], path: Path, title: str, steering: Steering, failed: Failed) -> None:
        def finish(result: Scene) -> None:
            name = f"{visible(path.name.partition('.')[0])} {title}"
            opened = OpenSpace(name, result, source=path, has_new_vectors=True)
            self.finished.emit(opened)

        self._runner.cancel()
        self._run = Steered(partial(scene.made_scene, job), steering)
        self._runner.submit(self._run, finish, failed, "Starting to train")

    def steer(self, steering: Steering) -> None:
        if self._run:
            self._run.value = steering
