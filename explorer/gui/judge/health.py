"""The Health tab."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QSpinBox

from explorer.gui.judge.tab import Tab
from explorer.gui.questions import Questions
from explorer.gui.widgets import STRETCH, button, explained, label, row
from explorer.gui.workspace import Workspace
from explorer.jobs.late import job_named
from explorer.space import Space


class HealthTab(Tab):
    TITLE, INVITATION, RUNS_UNASKED = "Health", "Press Check to measure this space.", True

    def __init__(self, workspace: Workspace, questions: Questions) -> None:
        super().__init__(workspace, questions)
        self.check = button("Check", self.run, role="primary")
        tip = "The strongest components often say only how frequent a word is. About one in a hundred is usual."
        self.drop = explained(QSpinBox(maximum=100), tip)
        self.centre = button(
            "Make a centred space", self._centre, "A new space without the mean row. This one stays open."
        )
        self.set_controls(row(self.check, STRETCH, label("Top components to drop", "muted"), self.drop, self.centre))

    def job(self, space: Space) -> partial[Any]:
        return job_named("judging.health.health", space)

    def show_result(self, result: Any) -> None:
        self.check.setVisible(result is None)

    def _centre(self) -> None:
        if opened := self.state.current:
            drop = self.drop.value()
            self.derive(
                job_named("judging.reshaping.centred", opened.space, drop), f"less top {drop}" if drop else "centred"
            )
