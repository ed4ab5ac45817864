"""Runs jobs away from the window's thread and brings their results back to it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from explorer.errors import InputError
from explorer.jobs.outcomes import Cancelled, JobFailedError, failure_from
from explorer.jobs.worker import Worker
from explorer.progress import Status


@dataclass(frozen=True)
class _Ticket:
    title: str
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]


class Runner(QObject):
    """Runs jobs in order, on a thread or through a worker process. A job is a function with a `progress` keyword.

    Each job has a generation number. Cancelling forgets the numbers, and whatever they still send is dropped.
    """

    status_changed = Signal()
    _arrived = Signal(int, str, object)

    def __init__(self, parent: QObject, worker: Worker | None = None) -> None:
        super().__init__(parent)
        self.worker = worker
        self.status: Status | None = None
        self._thread = ThreadPoolExecutor(1, "runner")
        self._tickets: dict[int, _Ticket] = {}
        self._generation = 0
        self._closed = False
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._tickets)

    def submit(
        self,
        job: Callable[..., Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
        title: str = "",
    ) -> None:
        if self._closed:
            return
        self._generation += 1
        self._tickets[self._generation] = _Ticket(title, done, failed)
        self._thread.submit(self._run, self._generation, job)
        if len(self._tickets) == 1:
            self._show_next()

    def cancel(self) -> None:
        if self._tickets:
            self._tickets.clear()
            self._show_next()

    def close(self) -> None:
        self._closed = True
        self._tickets.clear()
        if self.worker:
            self.worker.close()
        self._thread.shutdown(cancel_futures=True)

    def _run(self, generation: int, job: Callable[..., Any]) -> None:
        def cancelled() -> bool:
            return generation not in self._tickets

        def progress(status: Status) -> None:
            if cancelled():
                raise Cancelled
            self._arrived.emit(generation, "status", status)

        try:
            if not cancelled():
                result = self.worker.run(job, progress, cancelled) if self.worker else job(progress=progress)
                self._arrived.emit(generation, "result", result)
        except Cancelled:
            pass
        except (InputError, JobFailedError) as error:
            self._arrived.emit(generation, "error", error)
        except Exception as error:
            self._arrived.emit(generation, "error", failure_from(error))

    def _deliver(self, generation: int, kind: str, content: Any) -> None:
        if generation not in self._tickets:
            return
        if kind == "status":
            self.status = content
            self.status_changed.emit()
            return
        ticket = self._tickets.pop(generation)
        self._show_next()
        (ticket.done if kind == "result" else ticket.failed)(content)

    def _show_next(self) -> None:
        self.status = next((Status(ticket.title) for ticket in self._tickets.values()), None)
        self.status_changed.emit()
