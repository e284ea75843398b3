"""The phrases that messages share. A setting is named as its reader would type it: as a keyword, a flag or a field."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextvars import ContextVar
from difflib import get_close_matches
from itertools import islice

on_command_line = ContextVar("on_command_line", default=False)
field_names: ContextVar[Mapping[str, str] | None] = ContextVar("field_names", default=None)  # on the live page
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def flag(name: str) -> str:
    return "-k" if name == "k" else "--" + name.replace("_", "-")


def option(name: str, value: object = None) -> str:
    """`mfw=100` in Python, and `--mfw 100` on the command line. A switch has the value True."""
    if field := (field_names.get() or {}).get(name):
        return field if value is None or value is True else f"{field} “{value}”"
    if not on_command_line.get():
        return f"`{name}`" if value is None else f"{name}={value!r}"
    return flag(name) if value is None or value is True else f"{flag(name)} {value}"


def command(name: str) -> str:
    return f"textkin {name}" if on_command_line.get() else f"tk.{name}"


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return _CONTROLS.sub(lambda found: " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """The same, but with its lines and tabs."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROLS.sub(lambda found: found[0] if found[0] in "\t\n" else ascii(found[0])[1:-1], lines)


def shortened(text: str, most: int) -> str:
    """At the end of a word, if one is near."""
    return text if len(text) <= most else re.sub(r"[\s,;:]+\S{0,12}$", "", text[: most - 1]) + "…"


def listing(names: Collection[object], most: int = 8) -> str:
    shown = ", ".join(str(name) for name in islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def with_ids(ids: Collection[object]) -> str:
    """After a count, where a bare row number would read as another."""
    return f"with the id{'s' * (len(ids) > 1)} {listing(ids)}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """Nearly all is not 100%, and a little is not 0%."""
    return "over 99%" if 0.99 < share < 1 else "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def suggestion(typed: object, known: Iterable[object]) -> str:
    """A sentence that offers the known names nearest to a mistyped one, or else lists them."""
    names = {str(name).casefold(): str(name) for name in known}
    wanted = str(typed).casefold()
    close = get_close_matches(wanted, names, n=3) or [name for name in names if wanted in name][:3]
    if close:
        return f"Did you mean {' or '.join(repr(names[name]) for name in close)}?"
    return f"Choose from: {listing(names.values(), 24)}." if names else "There are none."
