"""A table of numbers, with one document a row."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.wording import option
from textkin.reading.grid import Table, find_name, folded
from textkin.reading.metadata import ID_NAMES, columns_of
from textkin.reading.rows import Rows, ids_in, is_key
from textkin.reading.values import MISSING, is_number, numbers

_FIRST_NAMES = ("id", "doc_id", "document")
_SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")


def numbers_of(table: Table, id_column: str | None) -> tuple[Rows, Array, list[str]]:
    """The rows' ids and labels, the values, and their columns' names."""
    if len(table.cells) > 2 and folded(last := table.texts(0)[-1]).rstrip(":") in _SUMMARIES:
        table = replace(table, cells=table.cells.iloc[:-1])
        table = table.noting(
            "left out", f"the last row is left out, as its name, {last!r}, marks a summary of the others"
        )
    if table.header_line and not id_column and _is_a_row_of_numbers(table.names):
        table = table.headless()
    others = len(table.names) - len(vector_columns(table))
    has_vectors, table = others < len(table.names), spread_vectors(table)
    is_numeric = numeric_columns(table)
    key = table.position(id_column, "id_column") if id_column else _id_position(table, is_numeric)
    if key is not None and not id_column and find_name(table.names[key], ("id", "document", "")) is None:
        table = table.noting("id column", f"the ids are taken from the column {table.names[key]!r}")
    # Beside vectors, a number such as a year is a fact about the row, and would swamp them.
    features = [place for place, numeric in enumerate(is_numeric) if numeric and place != key]
    features = [place for place in features if place >= others] if has_vectors else features
    if not features:
        raise TextkinError(
            f"{table.origin} has no column of numbers. For texts, leave out {option('features', 'columns')}."
        )
    names = table.names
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
    rows = Rows(None if key is None else ids_in(table, key), labels, table.notes)
    return rows, values, [names[position] for position in features]


def _is_a_row_of_numbers(names: list[str]) -> bool:
    """Whole numbers may well be names: years, or the columns of an array."""
    if find_name(names[0], _FIRST_NAMES) is not None:
        return False
    return len(names) > 1 and all(map(is_number, names[1:])) and not all(name.isdecimal() for name in names[1:])


def _id_position(table: Table, is_numeric: list[bool]) -> int | None:
    if not table.has_ids:
        return None
    if find_name(table.names[0], (*_FIRST_NAMES, "")) is not None:
        return 0
    # Labels such as a species may come first and repeat; then the rows are numbered.
    if not is_numeric[0] and len(set(table.texts(0))) > len(table.cells) / 2:
        return 0
    keys = [place for place, numeric in enumerate(is_numeric) if not numeric and is_key(table, place)]
    named = [place for place in keys if find_name(table.names[place], ID_NAMES) is not None]
    return next(iter(named or keys), None)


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


def vector_columns(table: Table) -> list[int]:
    first = table.cells.iloc[0].tolist()
    return [place for place, cell in enumerate(first) if isinstance(cell, list) and cell and is_number(str(cell[0]))]


def spread_vectors(table: Table) -> Table:
    """A column whose cells are lists of numbers, such as embeddings, becomes a column for each, after the others."""
    if not (lists := vector_columns(table)):
        return table
    parts = [table.cells.iloc[:, [position for position in range(len(table.names)) if position not in lists]]]
    for position in lists:
        vectors = [cell if isinstance(cell, list) else [] for cell in table.column(position)]
        parts.append(pd.DataFrame(vectors, table.cells.index).add_prefix(f"{table.names[position]}_"))
    return replace(table, cells=pd.concat(parts, axis=1))
