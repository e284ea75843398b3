"""A metadata column as periods in their order. No period is finer than what the column says."""

import calendar
import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.keywords import Series
from textkin.core.notices import notice
from textkin.core.wording import listing
from textkin.exploring.labels import Labels, labelled_rows, labels_of
from textkin.reading import where
from textkin.reading.grid import cell_text, find_name
from textkin.reading.values import MISSING, dates, year_in

MOST_PERIODS = 30
_TEXTS_A_PERIOD = 5  # on average, where there are enough
_MOST = 0.7  # of the filled cells, which must be numbers or years
_NAME, _YEAR = r"[^\W\d]{3,}\.?,?", r"[12]\d{3}"
_DAY = rf"{_YEAR}([-/.]\d\d?){{2}}([ T].*)?|(\d\d?[-/.]){{2}}{_YEAR}( .*)?"
_DAY += rf"|({_NAME} )?(\d\d?\w*\.?[ -]{_NAME}|{_NAME} \d\d?\w*,?)[ -]{_YEAR}.*"
_MONTH = rf"{_YEAR}[-/](0[1-9]|1[0-2])|(0?[1-9]|1[0-2])[-/]{_YEAR}|{_NAME}[ -]{_YEAR}"
_QUARTER = rf"Q[1-4]\W?{_YEAR}|{_YEAR}\W?Q[1-4]"
_CALENDAR = [name.lower()[:3] for name in (*calendar.month_name[1:], *calendar.day_name)]


@dataclass(frozen=True)
class Periods:
    labels: Labels
    places: dict[str, float] | None = None  # of each on a line, if they are numbers or dates
    are_dates: bool = False  # months or days, named as in 2020-03

    def take(self, rows: Array) -> Periods:
        return replace(self, labels=self.labels.take(rows))


def periods_of(metadata: pd.DataFrame, by: str, bins: Series | None) -> Periods:
    name = find_name(by, metadata.columns)
    if name is None or bins is not None:
        periods = Periods(labels_of(metadata, by, bins))
    else:
        periods = _on_a_line(metadata[name]) or _categories(labels_of(metadata, by))
    labelled_rows(periods.labels, metadata.index, "The trend leaves out")
    return periods


def _on_a_line(column: pd.Series) -> Periods | None:
    title, cells = str(column.name), column.map(cell_text).astype("str").str.strip().reset_index(drop=True)
    is_filled = ~cells.isin(MISSING) & (cells != "")
    if pd.api.types.is_bool_dtype(column) or not is_filled.any():
        return None

    def all_are(pattern: str) -> bool:
        return bool(cells[is_filled & cells.str.contains(r"\d")].str.fullmatch(pattern, case=False).all())

    if cells[is_filled].str.fullmatch(r"(\d\d?[-/.]){2}\d\d( .*)?").mean() > _MOST:
        raise TextkinError(
            f"The dates of {title}, such as {cells[is_filled].iloc[0]}, lack their century. Write them as 1999-12-31."
        )
    if all_are(rf"{_YEAR}(0[1-9]|1[0-2])([012]\d|3[01])"):
        cells = cells.str.replace(r"(\d{4})(\d\d)(\d\d)", r"\1-\2-\3", regex=True)
    numbers = where.as_numbers(cells.rename(title) if cells.str.contains(r"\d[-/]\d").any() else column)
    if np.isfinite(numbers).sum() <= _MOST * is_filled.sum():
        return None
    if all_are(_QUARTER):
        return _of_quarters(title, cells, numbers)
    is_short = np.nanmax(numbers) - np.nanmin(numbers) <= 3
    if is_short and all_are(f"{_DAY}|{_MONTH}") and not _are_spans(cells):
        days = pd.Series(dates(cells.tolist(), f"The column {title}").to_numpy())
        # A word that is no month's name, as in "about 1871", would be read as January.
        is_named = (
            cells.str.fullmatch(rf"{_NAME}[ -]{_YEAR}") & (days.dt.month == 1) & ~cells.str.match(r"(?i)j.n|ene|gen")
        )
        if not is_named.any():
            are_days = all_are(_DAY) and (days.max() - days.min()).days <= 2 * MOST_PERIODS
            codes, starts = pd.factorize(days.dt.to_period("D" if are_days else "M"), sort=True)
            return _placed(Labels(title, list(starts.astype(str)), codes), starts.asi8, are_dates=True)
    return _of_numbers(title, np.where(np.isfinite(numbers), numbers, np.nan))


def _are_spans(cells: pd.Series) -> bool:
    """As 2010/11 and 2011/12 are, where each ends with the next year."""
    parts = cells.str.extract(r"^(\d{4})[-/](\d\d)$").dropna().astype(int)
    return len(parts) > 0 and bool(((parts[0] + 1) % 100 == parts[1]).all())


def _of_quarters(title: str, cells: pd.Series, years: Array) -> Periods:
    quarters = cells.str.extract(r"(?i)Q([1-4])")[0].astype(float).to_numpy()
    codes, starts = pd.factorize(years + (quarters - 1) / 4, sort=True)
    return _placed(Labels(title, [f"{start // 1:.0f} Q{start % 1 * 4 + 1:.0f}" for start in starts], codes), starts)


def _of_numbers(title: str, numbers: Array) -> Periods:
    known = numbers[~np.isnan(numbers)]
    most = np.clip(len(known) // _TEXTS_A_PERIOD, 6, MOST_PERIODS)
    if len(np.unique(known)) <= most:
        codes, starts = pd.factorize(numbers, sort=True)
        return _placed(Labels(title, [f"{start:.10g}" for start in starts], codes), starts)
    low, high = np.quantile(known, [0.05, 0.95])
    is_stray = np.abs(known - (low + high) / 2) > 2 * (high - low) if high > low else np.zeros(len(known), bool)
    if is_stray.any():
        notice(
            f"Far from the other values of {title}: {listing([f'{each:.10g}' for each in np.unique(known[is_stray])])}."
        )
    rough = np.ptp(known[~is_stray]) / most
    is_whole = bool((known % 1 == 0).all())
    step = max(
        next(each for each in 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10]) if each >= rough), is_whole
    )
    codes, starts = pd.factorize(np.floor(numbers / step + 1e-9) * step, sort=True)
    names = [f"{start:.10g}" + (f"–{start + step - is_whole:.10g}" if step > is_whole else "") for start in starts]
    return _placed(Labels(title, names, codes), starts)


def _placed(labels: Labels, starts: Array, are_dates: bool = False) -> Periods:
    return Periods(labels, dict(zip(labels.names, map(float, starts), strict=True)), are_dates)


def _categories(labels: Labels) -> Periods:
    """Months and weekdays in their order, and Week 2 before Week 10."""
    names = labels.names
    if all(name.lower()[:3] in _CALENDAR for name in names):
        order = sorted(names, key=lambda name: _CALENDAR.index(name.lower()[:3]))
    else:
        order = sorted(names, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()))
    if any(map(year_in, names)):
        notice(f"Too few values of {labels.title} are dates, so each is taken as a category.")
    places = np.append(pd.Index(order).get_indexer(names), -1)
    return Periods(Labels(labels.title, order, places[labels.codes]))
