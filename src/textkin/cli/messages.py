"""Notices and progress, on standard error."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from textkin.core.blocks import on_progress
from textkin.core.notices import log

_PATIENCE = 0.7  # seconds before a bar appears
_LOG_INTERVAL = 5  # seconds between lines, where there is no terminal to draw on


class _Notices(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            print(f"Note: {message}", file=sys.stderr)


class _Progress:
    def __init__(self) -> None:
        self._label, self._since = "", 0.0
        self._bar: Any = None

    def __call__(self, label: str, done: int, total: int) -> None:
        if label != self._label or done == 1:
            self.close()
            self._label, self._since = label, time.monotonic()
        waited = time.monotonic() - self._since
        if done == total:
            self.close()
        elif not sys.stderr.isatty():
            if waited > _LOG_INTERVAL:
                print(f"{label}: {done / total:.0%}", file=sys.stderr)
                self._since = time.monotonic()
        elif waited > _PATIENCE:
            self._bar = self._bar or _start_bar(label, total)
            self._bar.update(self._bar.task_ids[0], completed=done)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None


def _start_bar(label: str, total: int) -> Any:
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task(label, total=total)
    bar.start()
    bar.console.show_cursor(True)  # Ctrl-C gives no chance to bring it back
    return bar


@contextmanager
def messages(quiet: bool) -> Iterator[None]:
    handler, progress, level = logging.NullHandler() if quiet else _Notices(), _Progress(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    token = on_progress.set(on_progress.get() if quiet else progress)
    try:
        yield
    finally:
        progress.close()
        on_progress.reset(token)
        log.removeHandler(handler)
        log.setLevel(level)
