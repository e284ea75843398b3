"""What a command works on, and what it hands back."""

import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING, Any

from textkin.reading.files import Source

if TYPE_CHECKING:
    import pandas as pd

    from textkin.core.method import Method
    from textkin.core.results import Result


@dataclass
class Shown:
    """A result, and how a person should see it."""

    data: Result | pd.DataFrame
    heading: str = ""  # before the method in a few words
    essential: int | None = None  # the columns after these may be shortened
    sections: Sequence[str | pd.DataFrame] = ()  # in place of `data`, for the terminal
    footer: str = ""
    as_json: object = None  # in place of `data`, for --format json
    drawn: pd.DataFrame | None = None  # in place of `data`, for a chart
    arguments: Mapping[str, object] = field(default_factory=dict)  # those that the command applied itself

    @property
    def ran(self) -> Method:
        from textkin.core.results import method_of

        return method_of(self.data)


@dataclass
class Job:
    sources: list[Source]
    settings: dict[str, Any]  # as typed, with `recipe` if one is followed
    output: str | None
    format: str
    recipes: Sequence[str] = ()  # if several were given

    @property
    def width(self) -> int | None:
        """Of the terminal, if the result goes to one."""
        return None if self.output else width_of(sys.stdout)

    def run[Returned](self, function: Callable[..., Returned], **options: object) -> Returned:
        """Call the library with the options that were typed, so that its defaults stand for the rest."""
        typed = {name: value for name, value in options.items() if value not in (None, ())}
        return function(self.sources, **{**self.settings, **typed})


def width_of(stream: IO[str] | IO[bytes]) -> int | None:
    """None unless it is a terminal."""
    return shutil.get_terminal_size().columns if stream.isatty() else None
