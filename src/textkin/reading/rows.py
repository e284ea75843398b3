"""A table with one document a row: of texts, or of numbers."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.settings import Reading
from textkin.core.wording import listing, option
from textkin.reading.grid import Table, find_name, folded
from textkin.reading.metadata import ID_NAMES, columns_of
from textkin.reading.values import MISSING, is_number, numbers

_SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")
TEXT_NAMES = ("text", "content", "body", "full_text", "content_text", "contents", "texte", "texto", "tekst")


def text_position(table: Table, reading: Reading) -> int | None:
    """The column of texts, if one was named or it is plain which it is."""
    if reading.text_column:
        return table.position(reading.text_column, option("text_column"))
    lengths = {}  # the mean length of a cell, for each column that is not numeric
    for position in range(min(len(table.names), 200)):
        sample = [cell for cell in table.column(position).iloc[:500].tolist() if isinstance(cell, str) and cell]
        if not all(is_number(cell) or cell in MISSING for cell in sample):
            lengths[position] = sum(map(len, sample)) / len(sample)
    named = [
        position
        for position in lengths
        if find_name(table.names[position], TEXT_NAMES) and not _holds_names(table, position)
    ]
    others = [position for position in lengths if find_name(table.names[position], ("id", "doc_id", "")) is None]
    if not (ranked := sorted(named or others, key=lambda position: -lengths[position])):
        return None
    longest = ranked[0]
    is_prose = named or lengths[longest] >= 40 or (len(table.names) <= 2 and _has_spaces(table, longest))
    return longest if is_prose and all(lengths[longest] > 3 * lengths[other] for other in ranked[1:]) else None


def _holds_names(table: Table, position: int) -> bool:
    """In a table of frequencies, `text` heads the texts' names."""
    return position == 0 and len(table.names) > 3 and not _has_spaces(table, 0) and max(map(len, table.texts(0))) < 100


def _has_spaces(table: Table, position: int) -> bool:
    return any(" " in cell for cell in table.texts(position))


def texts_of(table: Table, reading: Reading, id_column: str | None) -> tuple[list[str] | None, list[str], pd.DataFrame]:
    """The ids (None if there are none), the texts, and the other columns."""
    text = text_position(table, reading)
    if text is None:
        raise TextkinError(
            f"It is not plain which column of {table.origin} holds the texts: {listing(table.names, 12)}. "
            f"Name it with {option('text_column')}, or give {option('features', 'columns')} for a table of numbers."
        )
    if id_column:
        key: int | None = table.position(id_column, option("id_column"))
    else:
        key = _id_position(table, text)
    ids = None if key is None else _ids(table, key)
    is_wanted = key is not None and find_name(table.names[key], ("title", "url", "link"))
    return ids, table.texts(text), columns_of(table, [text] if key is None or is_wanted else [text, key])


def _id_position(table: Table, text: int) -> int | None:
    others = {name: position for position, name in reversed(list(enumerate(table.names))) if position != text}
    for name in (*ID_NAMES, "title", "url", "link"):
        if (found := find_name(name, others)) is not None and (name == "id" or _is_key(table, others[found])):
            return others[found]
    return 0 if text != 0 and _is_key(table, 0) else None


def _is_key(table: Table, position: int) -> bool:
    cells = {cell.strip() for cell in table.texts(position)}
    return len(cells - {""}) == len(table.cells)


def _ids(table: Table, position: int) -> list[str]:
    ids = [cell.strip() for cell in table.texts(position)]
    if "" in ids:
        raise TextkinError(
            f"{table.place(ids.index(''))} has no id. Fill it in, or name another {option('id_column')}."
        )
    if len(set(ids)) < len(ids):
        repeated = Counter(ids).most_common(1)[0][0]
        raise TextkinError(
            f"{table.place(ids.index(repeated, ids.index(repeated) + 1))} repeats the id {repeated!r}. "
            f"Give each row its own, or name another {option('id_column')}."
        )
    return ids


def numbers_of(table: Table, id_column: str | None) -> tuple[list[str] | None, Array, list[str], pd.DataFrame]:
    """The ids (None if there are none), the values, their columns' names, and the columns of labels."""
    if len(table.cells) > 2 and folded(last := table.texts(0)[-1]).rstrip(":") in _SUMMARIES:
        notice(f"{table.place(-1)} is left out: its name, {last!r}, marks a summary of the other rows.")
        table = replace(table, cells=table.cells.iloc[:-1])
    table = spread_vectors(table)
    is_numeric = numeric_columns(table)
    key = table.position(id_column, option("id_column")) if id_column else None
    is_named = find_name(table.names[0], ("id", "doc_id", "document", "")) is not None
    if key is None and (is_named or not is_numeric[0]):
        # Labels such as a species may come first and repeat; then the rows are numbered.
        is_label = not is_numeric[0] and len(set(table.texts(0))) <= len(table.cells) / 2 and not is_named
        key = None if is_label else 0
    features = [position for position, numeric in enumerate(is_numeric) if numeric and position != key]
    if not features:
        raise TextkinError(
            f"{table.origin} has no column of numbers. For texts, leave out {option('features', 'columns')}."
        )
    names = table.names
    if len(features) > 1 and all(is_number(names[p]) and not names[p].isdecimal() for p in features[:5]):
        notice(f"The first row of {table.origin} looks like numbers, and was taken as its header.")
    dtypes, values = table.cells.dtypes.tolist(), np.empty((len(table.cells), len(features)))
    is_parsed = np.array([pd.api.types.is_numeric_dtype(dtypes[position]) for position in features])
    parsed, unparsed = (table.cells.iloc[:, np.array(features)[chosen]] for chosen in (is_parsed, ~is_parsed))
    values[:, is_parsed] = parsed.to_numpy(np.float64, na_value=np.nan)
    flat = list(map(str, unparsed.to_numpy(object).ravel().tolist()))
    values[:, ~is_parsed] = numbers(flat, table.origin, table.decimal_comma).reshape(unparsed.shape)
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        cell = table.texts(features[column])[row].strip()
        raise TextkinError(
            f"{table.place(row)}, column {names[features[column]]!r}: "
            f"{f'{cell!r} is not a number' if cell else 'a value is missing (NaN)'}. Mend it, or remove the row."
        )
    labels = columns_of(table, {*features, key} if key is not None else set(features))
    return (
        None if key is None else _ids(table, key),
        values,
        [names[position] for position in features],
        labels,
    )


def numeric_columns(table: Table) -> list[bool]:
    """Columns in which most filled cells are numbers: a slip in one of those is an error, not a label."""
    sample = table.cells.iloc[:: max(len(table.cells) // 15, 1)].to_numpy(object).T.tolist()
    found = []
    for position, (dtype, cells) in enumerate(zip(table.cells.dtypes, sample, strict=True)):
        if pd.api.types.is_numeric_dtype(dtype) or all(is_number(str(cell)) for cell in cells):
            found.append(True)
        else:
            filled = [cell for cell in table.texts(position) if cell.strip() not in MISSING]
            found.append(bool(filled) and sum(map(is_number, filled)) >= len(filled) / 2)
    return found


def spread_vectors(table: Table) -> Table:
    """A column whose cells are lists of numbers, such as embeddings, becomes a column for each."""
    first = table.cells.iloc[0].tolist()
    lists = [p for p, cell in enumerate(first) if isinstance(cell, list) and cell and is_number(str(cell[0]))]
    if not lists:
        return table
    parts = [table.cells.iloc[:, [position for position in range(len(first)) if position not in lists]]]
    for position in lists:
        vectors = [cell if isinstance(cell, list) else [] for cell in table.column(position)]
        parts.append(pd.DataFrame(vectors, table.cells.index).add_prefix(f"{table.names[position]}_"))
    return replace(table, cells=pd.concat(parts, axis=1))
