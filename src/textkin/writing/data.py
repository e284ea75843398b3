"""Results for other programs."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from textkin.core.notices import notice
from textkin.core.wording import listing, plural, printable_lines

_CELLS_AT_ONCE = 2**18
_FORMULA = re.compile(r"\s*[=+\-@].|[\t\r]", re.DOTALL)
_NUMBER = re.compile(r"[-+]?[\d.,]+")


def write_csv(frames: Iterable[pd.DataFrame], stream: BinaryIO, separator: str = ",") -> None:
    def send(rows: Any) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
        stream.write(text.getvalue().encode(errors="replace"))

    for number, frame in enumerate(frames):
        if not number:
            send([map(_inert, frame.columns)])
        for rows in plain_rows(frame, _inert):
            send(rows)


def write_json(frames: Iterable[pd.DataFrame], stream: BinaryIO) -> None:
    """A list with one object a row."""
    encode, opening = json.JSONEncoder(ensure_ascii=False, default=str).encode, "[\n"
    for frame in frames:
        # Filling in a template is twice as fast as encoding a dict for each row. Numbers print as JSON has them.
        template = "{" + ", ".join(encode(str(name)).replace("%", "%%") + ": %s" for name in frame.columns) + "}"
        odd = [
            n
            for n, (_, cells) in enumerate(frame.items())
            if cells.dtype.kind == "b" or (cells.dtype.kind in "iuf" and cells.hasnans)
        ]
        frame = frame.copy(deep=False)
        for position in odd:
            frame.isetitem(position, frame.iloc[:, position].astype(object))
        for rows in plain_rows(frame, encode):
            objects = ",\n".join([template % tuple(row) for row in rows])
            stream.write((opening + objects).encode(errors="replace"))
            opening = ",\n"
    stream.write(b"[]\n" if opening == "[\n" else b"\n]\n")


def write_document(document: Any, stream: BinaryIO) -> None:
    """Nested JSON, in which tables become lists of objects. It is safe to paste into a page's script."""
    if isinstance(document, dict):
        document = {name: None if isinstance(part, float) and part != part else part for name, part in document.items()}
    text = json.dumps(document, ensure_ascii=False, indent=1, default=_as_json, allow_nan=False)
    stream.write(text.replace("<", "\\u003c").encode(errors="replace") + b"\n")


def _as_json(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        names = list(map(str, value.columns))
        return [dict(zip(names, row, strict=True)) for rows in plain_rows(value, lambda text: text) for row in rows]
    return value.tolist() if hasattr(value, "tolist") else str(value)


def say_if_guarded(frame: pd.DataFrame) -> None:
    """For a user's own table, which they would expect back as it was."""
    cells = (cell for _, column in frame.items() for cell in column.tolist() if isinstance(cell, str))
    if guarded := [cell[:20] for cell in cells if _is_formula(cell)]:
        notice(
            f"So that no spreadsheet runs them as formulas, {plural(len(guarded), 'cell')} got an apostrophe in front: "
            f"{listing(list(map(repr, guarded)), 3)}. To have them as they were, write .xlsx, .json or .parquet."
        )


def _is_formula(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def _inert(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    if not isinstance(value, str):
        return value
    value = value if value.isprintable() else printable_lines(value)
    return "'" + value if _is_formula(value) else value


def plain_rows(frame: pd.DataFrame, of_text: Callable[[Any], Any]) -> Iterator[Any]:
    step = max(_CELLS_AT_ONCE // max(frame.shape[1], 1), 1)
    is_matrix = frame.shape[1] > 100 and (frame.dtypes.iloc[1:] == "float64").all()
    for start in range(0, len(frame), step):
        part = frame.iloc[start : start + step]
        if (
            is_matrix and not np.isnan(numbers := part.iloc[:, 1:].to_numpy()).any()
        ):  # too wide to take column by column
            yield ([name, *row] for name, row in zip(_values(part.iloc[:, 0], of_text), numbers.tolist(), strict=True))
        else:
            yield zip(*(_values(column, of_text) for _, column in part.items()), strict=True)


def _values(column: pd.Series, of_text: Callable[[Any], Any]) -> list[Any]:
    values = (column.astype(object).where(column.notna(), None) if column.hasnans else column).tolist()
    if pd.api.types.is_numeric_dtype(column):
        return values
    try:
        written = {value: of_text(value) for value in set(values)}
    except TypeError:  # lists of tags
        return list(map(of_text, values))
    return list(map(written.__getitem__, values))
