"""Results for other programs."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np
import orjson
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.blocks import slices
from textkin.core.formulas import GUARD, needs_guard
from textkin.core.notices import notice
from textkin.core.wording import listing, printable_lines

_CELLS_AT_ONCE = 2**18
_WIDE = 100  # columns: more are too many to take one by one


def write_csv(frames: Iterable[pd.DataFrame], stream: BinaryIO, separator: str = ",") -> None:
    needs_quotes = re.compile(f'[{separator}"\r\n]').search
    guarded: dict[str, None] = {}

    def field(value: Any) -> str:
        text = _cell(value)
        if not isinstance(value, int | float) and needs_guard(text):
            guarded[text[:20]] = None
            text = GUARD + text
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    def send(rows: Iterable[Iterable[str]]) -> None:
        lines = [line or '""' for line in map(separator.join, rows)]  # a blank line would be no row
        stream.write(("\n".join(lines) + "\n").encode(errors="replace"))

    for number, frame in enumerate(frames):
        if not number:
            send([map(field, frame.columns)])
        for part in _parts(frame):
            if part.shape[1] > _WIDE and _are_plain_floats(part.iloc[:, 1:]):
                numbers = _printed(part.iloc[:, 1:].to_numpy())[2:-2].replace(",", separator).split(f"]{separator}[")
                send(zip(_fields(part.iloc[:, 0], field), numbers, strict=True))
            else:
                send(zip(*(_fields(column, field) for _, column in part.items()), strict=True))
    if guarded:
        notice(
            f"So that no spreadsheet runs them as formulas, these got an apostrophe in front: "
            f"{listing(list(map(repr, guarded)), 3)}. To have them as they were, write .xlsx, .json or .parquet."
        )


def write_json(frames: Iterable[pd.DataFrame], stream: BinaryIO) -> None:
    """A list with one object a row."""
    encode, opening = json.JSONEncoder(ensure_ascii=False, default=str).encode, "[\n"
    for frame in frames:
        for part in _parts(frame):
            # One list takes every name and value in its turn, so that no row is built by itself.
            pieces = [""] * (2 * part.size)
            for place, (name, column) in enumerate(part.items()):
                before = f"{', ' if place else '},\n{'}{encode(str(name))}: "
                pieces[2 * place :: 2 * part.shape[1]] = [before] * len(part)
                pieces[2 * place + 1 :: 2 * part.shape[1]] = _fields(column, encode)
            stream.write(f"{opening}{''.join(pieces)[3:]}}}".encode(errors="replace"))
            opening = ",\n"
    stream.write(b"[]\n" if opening == "[\n" else b"\n]\n")


def _fields(column: pd.Series, written: Callable[[Any], str]) -> list[str]:
    if column.dtype in (np.int64, np.float64) and np.isfinite(numbers := column.to_numpy()).all():
        return _printed(numbers)[1:-1].split(",")
    if pd.api.types.infer_dtype(column) != "string":  # 1, 1.0 and True are one to a dict
        return list(map(written, _with_nones(column)))
    codes, distinct = pd.factorize(column)
    return np.array([*map(written, distinct.tolist()), written(None)], object)[codes].tolist()


def _are_plain_floats(frame: pd.DataFrame) -> bool:
    return bool((frame.dtypes == "float64").all() and np.isfinite(frame.to_numpy()).all())


def _printed(numbers: Array) -> str:
    """In the fewest digits that give each back exactly, as Python does, but ten times as fast."""
    return orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY).decode()


def write_document(document: Any, stream: BinaryIO) -> None:
    """Nested JSON, in which tables become lists of objects. It is safe to paste into a page's script."""
    if isinstance(document, dict):
        document = {name: None if isinstance(part, float) and part != part else part for name, part in document.items()}
    text = json.dumps(document, ensure_ascii=False, indent=1, default=_as_json, allow_nan=False)
    stream.write(text.replace("<", "\\u003c").encode(errors="replace") + b"\n")


def _as_json(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        names = list(map(str, value.columns))
        return [dict(zip(names, row, strict=True)) for row in plain_rows(value)]
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _cell(value: Any) -> str:
    text = "" if value is None else ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return text if text.isprintable() else printable_lines(text)


def _parts(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    return (frame.iloc[rows] for rows in slices(len(frame), max(_CELLS_AT_ONCE // max(frame.shape[1], 1), 256)))


def plain_rows(frame: pd.DataFrame, of_text: Callable[[Any], Any] = lambda text: text) -> Iterator[tuple[Any, ...]]:
    for part in _parts(frame):
        columns = [
            _with_nones(column) if pd.api.types.is_numeric_dtype(column) else map(of_text, _with_nones(column))
            for _, column in part.items()
        ]
        yield from zip(*columns, strict=True)


def _with_nones(column: pd.Series) -> list[Any]:
    return (column.astype(object).where(column.notna(), None) if column.hasnans else column).tolist()
