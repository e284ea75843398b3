"""Notices: what bears on a result but does not stop the run. They are logged, and travel with the result."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from textkin.core.wording import printable

log = logging.getLogger("textkin")

# For each call that is under way, from the outermost in, its notices so far. None while they are silenced.
_calls: ContextVar[tuple[dict[str, None], ...] | None] = ContextVar("calls", default=())


def notice(message: str) -> None:
    calls, message = _calls.get(), printable(message)
    if calls is None:
        return
    if not calls or message not in calls[0]:
        log.warning(message)
    carry([message])


def carry(notices: Sequence[str]) -> None:
    """Take on the notices of an earlier step, which were logged when it ran."""
    for own in _calls.get() or ():
        own.update(dict.fromkeys(notices))


def noticed() -> tuple[str, ...]:
    """The notices of the innermost call, for its result."""
    calls = _calls.get()
    return tuple(calls[-1]) if calls else ()


@contextmanager
def collecting() -> Iterator[None]:
    """A call whose result has notices of its own. They also reach the calls around it."""
    calls = _calls.get()
    token = _calls.set(None if calls is None else (*calls, {}))
    try:
        yield
    finally:
        _calls.reset(token)


@contextmanager
def silenced() -> Iterator[None]:
    """For inner steps, whose notices would repeat or mislead."""
    token = _calls.set(None)
    try:
        yield
    finally:
        _calls.reset(token)
