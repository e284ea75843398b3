"""Map a function over blocks of work, on threads."""

import os
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any

# Called with (label, blocks done, blocks in all). The command line sets it to draw progress.
on_progress: ContextVar[Callable[[str, int, int], None]] = ContextVar("on_progress", default=lambda *_: None)


def map_blocks[Block, Result](
    function: Callable[[Block], Result], blocks: Sequence[Block], label: str, threads: int | None = None
) -> list[Result]:
    """The results in the blocks' order. An error in one block cancels those not yet begun."""
    report = on_progress.get() if label else lambda *_: None
    workers = len(blocks) if len(blocks) < 2 else min(threads or usable_cores(), len(blocks))
    results = []
    with closing(_on_threads(function, blocks, workers)) if workers > 1 else nullcontext(map(function, blocks)) as made:
        for result in made:
            results.append(result)
            report(label, len(results), len(blocks))
    return results


def _on_threads[Block, Result](
    function: Callable[[Block], Result], blocks: Sequence[Block], workers: int
) -> Generator[Result]:
    pool = ThreadPoolExecutor(workers)
    caller = copy_context()  # so that a thread's notices and messages are the caller's
    try:
        yield from pool.map(lambda block: caller.copy().run(function, block), blocks)
    finally:
        pool.shutdown(cancel_futures=True)


def tracked[Block](steps: Sequence[Block], label: str) -> Iterator[Block]:
    """Go through the steps of a long job, showing its progress in place of that of the work inside each."""
    report = on_progress.get()
    for done, step in enumerate(steps, 1):
        on_progress.set(lambda *_: None)
        try:
            yield step
        finally:
            on_progress.set(report)
        report(label, done, len(steps))


def slices(length: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _SerialBlas:
    """Holds BLAS to one thread while any caller runs it inside threads of our own."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers = 0
        self._limit: Any = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._callers:
                self._limit = _blas_controller().limit(limits=1, user_api="blas")
            self._callers += 1
        try:
            yield
        finally:
            with self._lock:
                self._callers -= 1
                if not self._callers:
                    self._limit.restore_original_limits()


@cache
def _blas_controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


serial_blas = _SerialBlas()
