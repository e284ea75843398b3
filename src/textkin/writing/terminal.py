"""Readable tables. Whatever a cell holds, it cannot move the cursor or recolor the terminal."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from rich.cells import cell_len, set_cell_size

from textkin.core.wording import listing, option, printable

_LONGEST_FACT, _NARROWEST = 40, 16
_MOST_CONTINUED = 30  # columns, in further tables below
_GAP = "  "


@dataclass
class _Column:
    cells: list[str]  # the first is its name
    sizes: list[int]  # of the cells
    size: int
    is_number: bool
    wraps: bool  # or else a cell that is too long is cut

    @classmethod
    def of(cls, name: object, values: pd.Series, is_essential: bool) -> _Column:
        cells = [printable(str(name)), *_cells(values)]
        sizes = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
        size = max(sizes) if is_essential else min(max(sizes), _LONGEST_FACT)
        return cls(cells, sizes, size, pd.api.types.is_numeric_dtype(values), is_essential)

    def lines(self) -> list[list[str]]:
        """For each cell, its lines."""
        return [
            [_fitted(line, cell_len(line), self.size, self.is_number) for line in wrapped(cell, self.size)]
            if own > self.size and self.wraps
            else [_fitted(cell, own, self.size, self.is_number)]
            for cell, own in zip(self.cells, self.sizes, strict=True)
        ]


def table_lines(frame: pd.DataFrame, essential: int | None = None, width: int | None = None) -> Iterator[str]:
    """To fit `width`, the first `essential` columns wrap or go on below. Later ones are cut, or only named."""
    essential = frame.shape[1] if essential is None else essential
    columns = [_Column.of(name, values, place < essential) for place, (name, values) in enumerate(frame.items())]
    shown = _within(columns, essential, width) if width else columns
    for number, row in enumerate(zip(*(column.lines() for column in shown), strict=True)):
        for parts in zip_longest(*row):
            yield _GAP.join(part or " " * column.size for part, column in zip(parts, shown, strict=True)).rstrip()
        if number == 0:
            yield _GAP.join("─" * column.size for column in shown)
    if 1 < len(shown) < essential <= _MOST_CONTINUED:
        yield ""
        rest = frame.iloc[:, [0, *range(len(shown), frame.shape[1])]]
        yield from table_lines(rest, essential - len(shown) + 1, width)
    elif hidden := [column.cells[0] for column in columns[len(shown) :]]:
        yield from wrapped(f"({option('format')} csv also has: {listing(hidden, 12)})", width)


def wrapped(text: str, width: int | None) -> list[str]:
    """At spaces, where it can be."""
    if not width or cell_len(text) <= width:
        return [text]
    from rich.console import Console  # which takes a while
    from rich.text import Text

    return [line.plain.rstrip() for line in Text(text).wrap(Console(), width, overflow="fold")]


def _within(columns: list[_Column], essential: int, width: int) -> list[_Column]:
    """Those that fit, with their sizes lowered."""

    def excess(some: list[_Column]) -> int:
        return sum(column.size + len(_GAP) for column in some) - len(_GAP) - width

    def least(column: _Column) -> int:
        return column.size if column.is_number else min(column.size, _NARROWEST)

    room = np.cumsum([least(column) + len(_GAP) for column in columns[:essential]]) - len(_GAP)
    shown = columns[: max(int((room <= width).sum()), 1)]
    while excess(shown) > 0 and (loose := [column for column in shown if column.size > least(column)]):
        max(loose, key=lambda column: column.size).size -= 1
    for column in columns[essential:] if len(shown) == essential else ():
        column.size = max(min(column.size, -excess(shown) - len(_GAP)), least(column))
        if excess([*shown, column]) > 0:
            break
        shown.append(column)
    return shown


def _fitted(cell: str, own: int, size: int, is_number: bool) -> str:
    if own > size:
        return set_cell_size(cell, size - 1) + "…"
    return " " * (size - own) + cell if is_number else cell + " " * (size - own)


def _cells(values: pd.Series) -> list[str]:
    if pd.api.types.is_float_dtype(values):
        numbers = values.to_numpy(np.float64, na_value=np.nan)
        spec = _number_format(numbers)
        return ["" if number != number else format(number + 0.0, spec) for number in numbers.tolist()]
    return [_text(value) for value in values.tolist()]


def _number_format(numbers: np.ndarray) -> str:
    """One format for a column, which shows about four digits of its largest number."""
    finite = np.abs(numbers[np.isfinite(numbers)])
    largest = finite.max(initial=0)
    if largest and not 1e-5 <= largest < 1e10:
        return ".3e"
    if largest >= 10 and (finite % 1 == 0).all():
        return ".0f"
    return f".{int(np.clip(3 - np.floor(np.log10(largest or 1)), 1, 7))}f"


def _text(value: Any) -> str:
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    elif not isinstance(value, str):
        return "" if pd.isna(value) else str(value)
    # The spaces at the ends of a character n-gram are part of it.
    return re.sub(r"^ | $", "␣", printable(value)) if value[:1] == " " or value[-1:] == " " else printable(value)
