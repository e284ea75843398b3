"""How textkin speaks to its user: one error type, notices, and the phrases they share."""

import logging
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from importlib import import_module
from itertools import islice
from types import ModuleType

log = logging.getLogger("textkin")
_is_silenced = ContextVar("is_silenced", default=False)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class TextkinError(ValueError):
    """A problem that the user can put right. The message names it and the next step."""


class AlreadyDone(TextkinError):
    """A setting came too late, after the work that it governs."""

    flag = ""


class NewerFormat(TextkinError):
    """A stored file that a later release wrote. It must not be overwritten."""


def extra(module: str, name: str, purpose: str) -> ModuleType:
    """Import a library that only an extra installs."""
    try:
        return import_module(module)
    except ImportError:
        raise TextkinError(
            f'{purpose} needs the {name} extra. In textkin\'s folder, run: pip install ".[{name}]"'
        ) from None


def notice(message: str) -> None:
    """Tell the user something that bears on the result but does not stop the run."""
    if not _is_silenced.get():
        log.warning(printable(message))


@contextmanager
def silenced() -> Iterator[None]:
    """For inner steps, whose notices would repeat or mislead."""
    token = _is_silenced.set(True)
    try:
        yield
    finally:
        _is_silenced.reset(token)


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return _CONTROLS.sub(lambda found: " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1], text)


def listing(names: Collection[object], most: int = 8) -> str:
    shown = ", ".join(str(name) for name in islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def suggestion(typed: object, known: Iterable[object]) -> str:
    """A sentence that offers the known names nearest to a mistyped one, or else lists them."""
    names = {str(name).casefold(): str(name) for name in known}
    wanted = str(typed).casefold()
    close = get_close_matches(wanted, names, n=3) or [name for name in names if wanted in name][:3]
    if close:
        return f"Did you mean {' or '.join(repr(names[name]) for name in close)}?"
    return f"Choose from: {listing(names.values(), 24)}." if names else "There are none."
