"""Join a metadata table to the documents by id, never by position."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
import pandas as pd

from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.wording import listing, option, plural
from textkin.reading.files import split_suffix
from textkin.reading.grid import Table, find_name, folded
from textkin.reading.values import typed

ID_NAMES = (
    "id",
    "document",
    "doc_id",
    "document_id",
    "text_id",
    "filename",
    "file",
    "slug",
    "name",
    "key",
    "",
)


# For each table, the keys that no source has matched so far. None unless several sources share it.
_spare_rows: ContextVar[dict[str, list[str]] | None] = ContextVar("spare_rows", default=None)


@contextmanager
def shared_metadata() -> Iterator[None]:
    """The sources that are read inside share one table, so a row has no text only if none of them has it."""
    if _spare_rows.get() is not None:
        yield
        return
    spare: dict[str, list[str]] = {}
    token = _spare_rows.set(spare)
    try:
        yield
    finally:
        _spare_rows.reset(token)
    for origin, keys in spare.items():
        _say_spare(origin, keys)


def _say_spare(origin: str, keys: list[str]) -> None:
    if keys:
        notice(f"{origin} has no text for {plural(len(keys), 'row')}: {listing(keys)}.")


def columns_of(table: Table, left_out: Collection[int]) -> pd.DataFrame:
    """The table's other columns as metadata, under names that differ."""
    columns: dict[str, pd.Series] = {}
    for position, name in enumerate(table.names):
        if position not in left_out:
            unique = name if name and name not in columns else f"{name or 'column'} {position + 1}"
            columns[unique] = typed(table.column(position), table.decimal_comma).reset_index(drop=True)
    return pd.DataFrame(columns, pd.RangeIndex(len(table.cells)))


def join(table: Table, index: pd.Index, id_column: str | None) -> tuple[pd.DataFrame, list[str], list[str]]:
    """The table's rows in the documents' order, the ids that have no row, and the keys that have no text."""
    ids = [str(each) for each in index.tolist()]
    position = table.position(id_column, "id_column") if id_column else _id_position(table, ids)
    keys = table.texts(position)
    if table.header_line and table.names[position] in ids and table.names[position] not in keys:
        raise TextkinError(
            f"{table.origin} has no header: its first row is that of {table.names[position]!r}. "
            "Put a row above it that names the columns."
        )
    rows = _match(table, keys, ids)
    if (rows < 0).all():
        raise TextkinError(
            f"No row of {table.origin} matches a text. The texts' ids are {listing(ids, 3)}; "
            f"its column {table.names[position]!r} has {listing(keys, 3)}. "
            f"Name the right one with {option('id_column')}."
        )
    if without := [each for each, row in zip(ids, rows, strict=True) if row < 0]:
        notice(f"{table.origin} has no row for {plural(len(without), 'text')}: {listing(without)}.")
    used = {keys[row] for row in rows if row >= 0}
    extra = [key for key in keys if key.strip() and key not in used]
    if (spare := _spare_rows.get()) is None:
        _say_spare(table.origin, extra)
    else:
        before = set(spare.get(table.origin, extra))
        spare[table.origin] = [key for key in extra if key in before]
    # A column such as `title` may serve as the key and still be wanted.
    is_only_key = find_name(table.names[position], ID_NAMES) is not None or id_column or not position
    return columns_of(table, [position] if is_only_key else []).reindex(rows).set_axis(index), without, extra


def overlay(under: pd.DataFrame, over: pd.DataFrame) -> pd.DataFrame:
    """Both frames' columns. Where both have a value, `over` wins."""
    if not len(over.columns):
        return under
    merged = over.copy()
    for name in under.columns:
        same = find_name(name, over.columns)
        if same is None:
            merged[name] = under[name]
        elif over[same].isna().any():
            merged[same] = typed(over[same].astype(object).where(over[same].notna(), under[name].astype(object)))
    return merged


def _bare(key: str) -> str:
    return split_suffix(folded(key).replace("\\", "/").removeprefix("./"))[0]


def _last_part(key: str) -> str:
    name = _bare(key).rpartition("/")[2].removesuffix(".0")
    return name.lstrip("0") or "0" if name.isdecimal() else name


# From the strictest to the loosest: how a row's key and a document's id are compared.
_COMPARISONS: list[tuple[Callable[[str], str], Callable[[str], str]]] = [
    (str, str),
    (lambda key: split_suffix(key.strip())[0], str),
    (folded, folded),
    (_bare, folded),
    (_last_part, lambda id: _last_part(id + ".x")),
]


def _match(table: Table, keys: list[str], ids: list[str]) -> np.ndarray:
    """For each id its row, or −1."""
    rows = np.full(len(ids), -1)
    free = {row for row, key in enumerate(keys) if key.strip()}
    for of_key, of_id in _COMPARISONS:
        documents, candidates = defaultdict(list), defaultdict(list)
        for document in np.flatnonzero(rows < 0).tolist():
            documents[of_id(ids[document])].append(document)
        for row in sorted(free) if documents else ():
            if of_key is not _last_part or not _other_folder(keys[row], ids, documents.get(of_key(keys[row]), [])):
                candidates[of_key(keys[row])].append(row)
        for key in sorted(documents.keys() & candidates.keys()):
            first, *others = candidates[key]
            if len(documents[key]) > 1:
                raise TextkinError(
                    f"{table.place(first)}: {keys[first]!r} could be any of "
                    f"{listing([ids[each] for each in documents[key]])}. Write the whole id."
                )
            for other in others:
                if not table.cells.iloc[other].equals(table.cells.iloc[first]):
                    raise TextkinError(
                        f"{table.place(other)}: a second row for the text {ids[documents[key][0]]!r}, after "
                        f"{table.row_word} {table.cells.index[first]}. Keep one of them."
                    )
            rows[documents[key][0]] = first
            free.difference_update(candidates[key])
    return rows


def _other_folder(key: str, ids: list[str], documents: list[int]) -> bool:
    """test/a is not train/a, though a and corpus/train/a both are."""
    folder = "/" + _bare(key).rpartition("/")[0]
    folders = ["/" + folded(ids[each]).rpartition("/")[0] for each in documents]
    return folder != "/" and all(
        own != "/" and not folder.endswith(own) and not own.endswith(folder) for own in folders
    )


def matches_by_column(table: Table, ids: list[str]) -> list[int]:
    wanted = {_last_part(each + ".x") for each in ids}
    columns = (table.texts(position) for position in range(min(len(table.names), 100)))
    return [len(wanted.intersection(_last_part(key) for key in set(keys) if len(key) < 500)) for keys in columns]


def _id_position(table: Table, ids: list[str]) -> int:
    matches = matches_by_column(table, ids)
    named = [
        position for position, found in enumerate(matches) if found and find_name(table.names[position], ID_NAMES[:-1])
    ]
    # A column of row numbers matches numbered texts as well as the real ids do.
    return max(named or range(len(matches)), key=lambda position: (matches[position], bool(table.names[position])))
