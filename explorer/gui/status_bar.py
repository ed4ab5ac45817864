"""The bottom line: the open space's size, the running jobs, and the file's notes."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from explorer.errors import counted, shortened
from explorer.gui.runner import Runner
from explorer.gui.state import Notice, State
from explorer.gui.widgets import ElidedLabel, button, framed, label, plain_tooltip, row
from explorer.study import step_text

BAR_STEPS = 1000


def show_fraction(bar: QProgressBar, fraction: float | None) -> None:
    """None makes the bar sweep."""
    # A bar repaints at once, and with it the rest of the window, which may be half-way through a change of space.
    bar.setUpdatesEnabled(False)
    bar.setRange(0, 0 if fraction is None else BAR_STEPS)
    bar.setValue(round((fraction or 0) * BAR_STEPS))
    bar.setUpdatesEnabled(True)


class JobStrip(QWidget):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.runner = runner
        self.text = ElidedLabel()
        self.text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(120)
        self.cancel = button("Cancel", runner.cancel, "Stop this job", "link")
        self.setLayout(row(self.text, self.bar, self.cancel, grow=self.text))
        runner.status_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        status = self.runner.status
        self.setVisible(status is not None)
        if status:
            self.text.setText(status.text)
            self.text.setToolTip(plain_tooltip(status.text))
            show_fraction(self.bar, status.fraction)


class StatusBar(QStatusBar):
    def __init__(self, state: State, runners: Iterable[Runner]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._state = state
        self.shape = label(role="muted")
        self.notes = button("", self._show_notes, "What was odd about this file", "link")
        self.columns = button("", self.show_details, "The metadata, and how this space was made", "link")
        self.strips = {runner: JobStrip(runner) for runner in runners}
        jobs = framed(row(*self.strips.values(), spacing=16))
        layout = row(self.shape, self.columns, self.notes, jobs, grow=jobs)
        layout.setContentsMargins(8, 0, 6, 0)
        # A permanent widget stays while menus clear the status message.
        self.addPermanentWidget(framed(layout), 1)
        self.setFixedHeight(self.fontMetrics().height() + 16)
        state.current_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        opened = self._state.current
        notes = opened.scene.notes if opened else []
        self.shape.setText(
            f"{counted(len(opened.space), 'row')} × {counted(opened.space.dims, 'dimension')}"
            if opened
            else "Nothing is open"
        )
        columns = opened.space.metadata.num_columns if opened else 0
        self.columns.setText(counted(columns, "metadata column"))
        self.columns.setVisible(bool(columns))
        self.notes.setText(counted(len(notes), "note"))
        self.notes.setVisible(bool(notes))

    def show_details(self) -> None:
        if opened := self._state.current:
            names = shortened(", ".join(opened.space.metadata.column_names), 400)
            lines = [
                f"Metadata: {names}"
                if opened.space.metadata.num_columns
                else "It has no metadata. Drop a table to add some."
            ]
            self._state.noticed.emit(
                Notice("\n".join(lines + list(map(step_text, opened.space.study.provenance[-8:]))))
            )

    def _show_notes(self) -> None:
        if self._state.current:
            self._state.noticed.emit(Notice("\n".join(self._state.current.scene.notes)))
