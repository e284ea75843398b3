"""Work for the page runs on threads, tells its progress, and can be cancelled."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from textkin.core.blocks import on_progress
from textkin.core.wording import field_names, on_command_line

_FIELDS = {
    "where": "the filter",
    "preset": "the preset",
    "metric": "the metric",
    "mfw": "the number of most frequent words",
    "stop_words": "the stop words",
    "exclude": "striking out",
}


class Cancelled(Exception):
    pass


@dataclass(eq=False)
class _Job:
    progress: tuple[str, int, int] | None = None
    is_cancelled: bool = False

    def report(self, label: str, done: int, total: int) -> None:
        """The library calls this between steps, which is where work can stop."""
        if self.is_cancelled:
            raise Cancelled
        self.progress = label, done, total


class Jobs:
    def __init__(self) -> None:
        self._running: dict[str, _Job] = {}

    async def run[Made](self, name: str, work: Callable[[], Made]) -> Made:
        job = self._running[name] = _Job()
        done: Future[Made] = Future()
        done.set_running_or_notify_cancel()

        def in_a_thread() -> None:
            on_progress.set(job.report)
            on_command_line.set(True)
            field_names.set(_FIELDS)
            try:
                done.set_result(work())
            except Exception as error:
                done.set_exception(error)

        threading.Thread(target=in_a_thread, daemon=True).start()  # so that no job holds up the end
        try:
            return await asyncio.wrap_future(done)
        finally:
            self._running.pop(name, None)

    def progress(self, names: list[str]) -> tuple[str, int, int] | None:
        jobs = (self._running.get(name) for name in names)
        return next((job.progress for job in jobs if job and job.progress and job.progress[1] < job.progress[2]), None)

    def cancel(self, names: list[str] | None = None) -> None:
        """These jobs, or all."""
        for name, job in list(self._running.items()):
            job.is_cancelled |= names is None or name in names
