"""A view of the page is a list of blocks: each a figure, a table or sentences, with how to read it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from textkin.core.method import Method

type Block = dict[str, Any]


class View(NamedTuple):
    blocks: list[Block]
    ran: Method | None = None  # of the command that gives the same


def block(title: str, how: str, table: pd.DataFrame | None = None, **more: object) -> Block:
    """`more` is a `figure`, a `map`, a `tree` or `sentences`; and `csv`, the table behind a figure."""
    return {"title": title, "how": how, **({} if table is None else {"table": table_of(table)}), **more}


def table_of(frame: pd.DataFrame) -> dict[str, Any]:
    frame = frame if frame.index.name is None else frame.reset_index(allow_duplicates=True)
    columns = [[_plain(value) for value in values.tolist()] for _, values in frame.items()]
    return {"columns": list(map(str, frame.columns)), "rows": list(zip(*columns, strict=True))}


def _plain(value: object) -> object:
    if isinstance(value, float) and np.isfinite(value):
        return float(f"{value:.6g}")
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    return value if isinstance(value, str | int) else str(value)
