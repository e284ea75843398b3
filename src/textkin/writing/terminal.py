"""Readable tables. Whatever a cell holds, it cannot move the cursor or recolor the terminal."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from rich.cells import cell_len, set_cell_size

from textkin.core.wording import option, printable

_LONGEST_FACT = 40
_GAP = "  "


def table_lines(frame: pd.DataFrame, essential: int | None = None, width: int | None = None) -> Iterator[str]:
    """The columns after the first `essential` are shortened, and left out where they pass `width`."""
    essential = frame.shape[1] if essential is None else essential
    columns, used, hidden = [], 0, []
    for position, (name, values) in enumerate(frame.items()):
        cells = [printable(str(name)), *_cells(values)]
        sizes = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
        size = max(sizes)
        if position >= essential:
            size = min(size, _LONGEST_FACT, max(width - used, 16) if width else size)
            if width and used + size > width:
                hidden.append(cells[0])
                continue
        used += size + len(_GAP)
        is_number = pd.api.types.is_numeric_dtype(values)
        columns.append([_fitted(cell, own, size, is_number) for cell, own in zip(cells, sizes, strict=True)])
        columns[-1].insert(1, "─" * size)
    for row in zip(*columns, strict=True):
        yield _GAP.join(row).rstrip()
    if hidden:
        yield f"({option('format')} csv also has: {', '.join(hidden)})"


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
