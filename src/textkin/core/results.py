"""The one protocol of results: tables, notices, and the method that ran."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Protocol, Self, runtime_checkable

import pandas as pd

from textkin.core.errors import TextkinError
from textkin.core.method import Method
from textkin.core.notices import noticed
from textkin.core.recipe import Recipe


@runtime_checkable
class Result(Protocol):
    @property
    def ran(self) -> Method: ...

    @property
    def notices(self) -> tuple[str, ...]: ...

    def tables(self) -> Mapping[str, pd.DataFrame]:
        """The main one is `table`."""


class _Paragraph(str):
    """A Methods paragraph that holds its Method.

    pandas copies `attrs` at each step and stores them in Parquet as JSON. To it, this is a string.
    """

    ran: Method

    def __deepcopy__(self, memo: object) -> Self:
        return self


def labelled(frame: pd.DataFrame, ran: Method, notices: tuple[str, ...] | None = None, **facts: object) -> pd.DataFrame:
    """Make a result of a table. It takes the notices of the call under way, unless others are given."""
    paragraph = _Paragraph(ran.paragraph)
    paragraph.ran = ran
    said = list(noticed() if notices is None else notices)
    frame.attrs = {"recipe": ran.settings, "methods": paragraph, "notices": said, **facts}
    return frame


@dataclass(frozen=True)
class _Table:
    table: pd.DataFrame
    ran: Method
    notices: tuple[str, ...]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.table}


def as_result(thing: Result | pd.DataFrame) -> Result | None:
    """None for a table that textkin did not make."""
    if not isinstance(thing, pd.DataFrame):
        return thing if isinstance(thing, Result) else None
    if isinstance(paragraph := thing.attrs.get("methods"), _Paragraph):
        return _Table(thing, paragraph.ran, tuple(thing.attrs["notices"]))
    return None


def method_of(thing: Result | pd.DataFrame) -> Method:
    if (result := as_result(thing)) is None:
        raise TextkinError("This does not say how it was made. Give a result as a textkin function returned it.")
    return result.ran


def methods(result: Result | pd.DataFrame) -> str:
    """How a result was made, in words for a paper.

    Args:
        result: What any textkin function returned.

    Example:
        >>> tk.methods(tk.neighbors("examples/letters", metric="burrows", mfw=50))
        "We studied 9 texts with ... Texts were compared by Burrows's Delta. ..."
    """
    return method_of(result).paragraph


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """A result of several parts. `table` is its main table."""

    ran: Method
    table: pd.DataFrame
    notices: tuple[str, ...] = field(default_factory=noticed, kw_only=True)

    def __post_init__(self) -> None:
        for table in self.tables().values():
            labelled(table, self.ran, self.notices)

    @property
    def recipe(self) -> Recipe:
        return self.ran.recipe

    def to_frame(self) -> pd.DataFrame:
        return self.table.copy(deep=False)

    def parts(self) -> dict[str, Any]:
        about = {"recipe": self.ran.settings, "methods": self.ran.paragraph, "notices": list(self.notices)}
        return about | self._findings()

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: part for name, part in self._findings().items() if isinstance(part, pd.DataFrame)}

    def _findings(self) -> dict[str, Any]:
        names = [each.name for each in fields(self) if each.name not in ("ran", "notices") and each.name[0] != "_"]
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def __repr__(self) -> str:
        facts = [f"{name}={part:.4g}" for name, part in self._findings().items() if isinstance(part, float)]
        heading = f"<{type(self).__name__} {' '.join(facts)}; tables: {', '.join(self.tables())}>"
        return "\n".join([heading, str(self.table), *(f"Note: {each}" for each in self.notices)])

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """A notebook shows the chart. This is the one import from a later layer, and the layer check lists it."""
        from textkin.charts.draw import chart

        return {"text/plain": repr(self), **chart(self)._repr_mimebundle_()}
