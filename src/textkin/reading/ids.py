"""Find a text or a passage by its id, however the user types it."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from textkin.core.errors import NoSuchText, TextkinError
from textkin.core.keywords import Id, Ids
from textkin.core.wording import listing, option, plural, suggestion
from textkin.reading.files import split_suffix
from textkin.reading.grid import folded


def passage_id(text: Id, number: int, passages: int) -> str:
    """Numbers start at 1, and are padded so that a text's passages sort in their order."""
    return f"{text}#{number:0{len(str(passages))}}"


def each_id(ids: Ids, known: pd.Index) -> list[Id]:
    """One id or several. A string may list them with commas, unless it is an id itself."""
    typed = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
    found: list[Id] = []
    for id in typed:
        if isinstance(id, str) and "," in id and not _matching_rows(known, re.sub(r"#\d+$", "", id)):
            found += [part.strip() for part in id.split(",")]
        else:
            found.append(id.item() if isinstance(id, np.generic) else id)
    return found


def find_row(ids: pd.Index, id: Id) -> int:
    """The row of an id, which may be typed with its extension, without its folder, or in another case."""
    rows = _matching_rows(ids, id)
    if len(rows) > 1:
        raise TextkinError(f"{id!r} could be any of {listing(ids[rows])}. Give the whole id.")
    if not rows:
        raise NoSuchText(f"There is no text {id!r}. {suggestion(id, ids)}")
    return rows[0]


def find_passage(texts: pd.Index, id: Id, is_cut: bool) -> tuple[int, int | None]:
    """The row of the text that an id names, and the passage's number if it names one, as in `emma#3`."""
    parts = re.fullmatch(r"(.+)#(\d{1,9})", str(id), re.DOTALL)
    if not parts or _matching_rows(texts, id):
        return find_row(texts, id), None
    row = find_row(texts, parts[1])
    if not is_cut:
        raise TextkinError(f"{id!r} names a passage. Give the {option('chunk')} that cut the texts.")
    return row, int(parts[2])


def require_passage(text: Id, number: int, passages: int) -> None:
    if not 1 <= number <= passages:
        raise TextkinError(f"{text!r} has {plural(passages, 'passage')}, and no number {number}. Choose another.")


def _matching_rows(ids: pd.Index, id: Id) -> list[int]:
    if pd.api.types.is_integer_dtype(ids) and str(id).strip().isdecimal():
        id = int(id)
    for exact in (id, str(id)):
        if exact in ids:
            return [ids.get_loc(exact)]
    full = folded(id).replace("\\", "/")
    wanted = {full, split_suffix(full)[0]}
    names = [folded(each) for each in ids.tolist()]
    return [row for row, name in enumerate(names) if name in wanted] or [
        row
        for row, name in enumerate(names)
        if any(name.endswith("/" + each) or each.endswith("/" + name) or each == name.lstrip("0") for each in wanted)
    ]
