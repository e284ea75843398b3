"""Conditions on metadata: `genre=ode,elegy`, `author!=joint`, `year<1950`."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from textkin.core.arrays import Array, Matrix, dense
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.wording import listing, option, plural, suggestion
from textkin.reading.grid import cell_text, find_name, folded
from textkin.reading.values import (
    amounts,
    dates,
    early_year,
    is_number,
    numbers,
    numbers_as_written,
    precision_of,
    year_of,
)

CONDITION = re.compile(r"\s*([^<>=!]+?)\s*(<=|>=|!=|<>|==?|<|>)\s*(.*?)\s*", re.DOTALL)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def column(metadata: pd.DataFrame, name: str) -> pd.Series:
    """A metadata column by its name in any letter case. `id` and `document` are the ids."""
    if (found := find_name(name, metadata.columns)) is not None:
        return metadata[found]
    if folded(name) in ("id", "document"):
        return metadata.index.to_series(name="document")
    hint = (
        suggestion(name, metadata.columns) if len(metadata.columns) else f"Add some with {option('metadata', 'FILE')}."
    )
    raise TextkinError(f"The metadata has no column {name!r}. {hint}")


def matching(
    metadata: pd.DataFrame,
    conditions: Sequence[str],
    lengths: Callable[[], Array] | None = None,
    features: tuple[Sequence[Any], Matrix] | None = None,
) -> Array:
    """The rows that meet every condition.

    Where the metadata has no such column, `lengths` gives the texts' `words`, and `features` has the names and values
    of a table of numbers.
    """
    names = [parts[1] for condition in conditions if (parts := CONDITION.fullmatch(condition))]
    for name in names:
        if find_name(name, metadata.columns) is not None:
            continue
        if features and (found := find_name(name, map(str, features[0]))) is not None:
            values = features[1][:, [list(map(str, features[0])).index(found)]]
            metadata = metadata.assign(**{found: dense(values).ravel()})
        elif lengths and folded(name) == "words":
            metadata = metadata.assign(words=lengths())
    kept = np.ones(len(metadata), bool)
    for condition in conditions:
        kept &= meets(metadata, condition).fillna(False).to_numpy(bool)
    if not kept.any():
        raise TextkinError(f"No text matches {option('where', ' and '.join(conditions))}. Loosen the condition.")
    return np.flatnonzero(kept)


def meets(metadata: pd.DataFrame, condition: str) -> pd.Series:
    """True or False for each row, or missing where its value cannot be put in order."""
    if not (parts := CONDITION.fullmatch(condition)):
        raise TextkinError(f"{condition!r} is not a condition. Write it as genre=ode, author!=joint or year<1950.")
    values, relation, wanted = column(metadata, parts[1]), parts[2], parts[3].strip("'\"")
    relation = relation.replace("<>", "!=")  # as spreadsheets write it
    if relation == "==":
        wanted = _after_two_signs(values, wanted)
    if relation in _ORDERS:
        own, limit = _in_order(values, wanted)
        result = _ORDERS[relation](own, limit).astype("boolean").mask(own.isna())
        if unknown := list(metadata.index[own.isna().to_numpy()]):
            notice(f"{plural(len(unknown), 'text')} had no usable {values.name} for {condition}: {listing(unknown)}.")
        return result.set_axis(metadata.index)
    equal = _equal(values, wanted, relation != "!=")
    return pd.Series(equal != (relation == "!="), metadata.index, "boolean")


def _after_two_signs(values: pd.Series, wanted: str) -> str:
    """In `author==x` the second sign is the value's own, if some text has `=x` and none has `x`."""
    known = set(map(_key, values.explode().tolist()))
    for first in wanted, wanted.split(",")[0]:
        if _key(first) in known:
            break
        if _key(f"={first}") in known:
            return f"={wanted}"
    return wanted


def _equal(values: pd.Series, wanted: str, required: bool) -> Array:
    cells = [set(map(_as_written, cell if isinstance(cell, list) else [cell])) for cell in values.tolist()]
    written = set().union(*cells)
    # A spreadsheet drops leading zeros, so they count only where they tell two values apart.
    key = _key if len(set(map(_key, written))) == len(written) else _as_written
    key_of = {text: key(text) for text in written}
    held = [{key_of[text] for text in cell} for cell in cells]
    is_numeric = pd.api.types.is_numeric_dtype(values)
    if not is_numeric and (own := amounts(list(map(cell_text, values.tolist())))) is not None:
        held = [keys | {cell_text(amount)} - {""} for keys, amount in zip(held, own.tolist(), strict=True)]
        is_numeric = True
    known = set().union(*held)
    choices = [wanted] if key(wanted) in known else [each.strip().strip("'\"") for each in wanted.split(",")]
    if is_numeric:  # so that 10.50 finds 10.5
        choices = [cell_text(float(each)) if re.fullmatch(r"-?\d+\.\d+", each) else each for each in choices]
    is_of_dates = "date" in folded(values.name) or "year" in folded(values.name)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", wanted) or (is_of_dates and _names_a_month(wanted)):
        days, day = _in_order(values, wanted)
        return (days == day).to_numpy()
    if is_of_dates and all(re.fullmatch(r"-?\d{1,4}", choice) or early_year(choice) for choice in choices):
        choices = [str(early_year(choice) or choice) for choice in choices]
        years = [year_of(cell_text(cell)) for cell in values.tolist()]
        held = [own | {key(year)} if year else own for own, year in zip(held, years, strict=True)]
        known = set().union(*held)
    for choice in choices:
        if key(choice) not in known:
            shown = values.explode().dropna().map(cell_text).unique()
            is_turned = choice.startswith(("<", ">"))
            advice = (
                f"To compare, write {values.name}{choice[0]}={choice[1:]}." if is_turned else suggestion(choice, shown)
            )
            message = f"No text has {values.name} {choice!r}. {advice}"
            if required and not known & set(map(key, choices)):
                raise TextkinError(message)
            notice(message)
    keys = set(map(key, choices))
    return np.array([not keys.isdisjoint(cell) for cell in held])


def _names_a_month(wanted: str) -> bool:
    """With its year, and perhaps its day. A list of years, or 1850-51, does not."""
    is_one_date = re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])|(\d\d?\w*\.? )?[^\W\d]{3,}\.?( \d\d?,)? \d{1,4}( \D+)?", wanted)
    if not is_one_date or pd.isna(day := dates([wanted], option("where"))[0]):
        return False
    return day.day_of_year > 1 or bool(re.search("(?i)jan|-01|ene|genn|stycz", wanted))  # else only its year was read


def _as_written(value: object) -> str:
    return folded(cell_text(value))


def _key(value: object) -> str:
    text = _as_written(value)
    return text.lstrip("0") or "0" if text.isdecimal() else text


def _in_order(values: pd.Series, wanted: str) -> tuple[pd.Series, Any]:
    """The column and the limit, both as numbers or both as days."""
    origin = f"Column {values.name}"
    if is_number(wanted) and not np.isnan(limit := numbers([wanted], option("where"))[0]):
        return pd.Series(as_numbers(values)), limit
    if precision_of(wanted) == "Y" and (year := early_year(wanted)):
        return pd.Series(as_numbers(values)), year
    limit = dates([wanted], option("where"))[0]
    if pd.isna(limit):
        raise TextkinError(f"< and > compare numbers or dates such as 1999-12-31, and {wanted!r} is neither.")
    days = dates([cell_text(cell).strip() for cell in values.tolist()], origin)
    if precision_of(wanted) == "M":  # March is neither before nor after its own days
        return days.dt.year * 12 + days.dt.month, limit.year * 12 + limit.month
    return days, limit


def as_numbers(values: pd.Series) -> Array:
    """A column's numbers, NaN where there is none. A date counts as its year."""
    if "date" in folded(values.name) and pd.api.types.is_numeric_dtype(values) and values.between(10_000, 70_000).all():
        return dates(values.map(cell_text).tolist(), "").dt.year.to_numpy(np.float64, na_value=np.nan)
    if pd.api.types.is_numeric_dtype(values):
        return values.to_numpy(np.float64, na_value=np.nan)
    cells = [cell_text(cell) for cell in values.tolist()]
    found = numbers_as_written(cells, f"Column {values.name}")
    for row in np.flatnonzero(np.isnan(found)):
        found[row] = year_of(cells[row]) or np.nan
    return found
