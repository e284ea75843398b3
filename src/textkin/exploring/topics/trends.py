"""How topics and words rise and fall along a metadata column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from textkin.core.arrays import Array, dense
from textkin.core.errors import TextkinError
from textkin.core.keywords import Series
from textkin.core.notices import notice
from textkin.core.wording import listing, option
from textkin.counting import wordlists
from textkin.counting.counts import Counts
from textkin.exploring.centroids import means
from textkin.exploring.labels import Labels, labelled_rows, labels_of
from textkin.reading.grid import cell_text, find_name
from textkin.reading.values import dates

MOST_PERIODS = 30
_TEXTS_A_PERIOD = 5  # on average, where there are enough
_ANY_DATE = r"\d{4}([-/.]\d\d?){1,2}([ T].*)?|\d\d?[-/.]\d\d?[-/.]\d{4}( .*)?|.*\b\d\d?\b.*\b\d{4}\b.*"


@dataclass(frozen=True)
class Periods:
    labels: Labels
    places: Array | None  # of each on a line, if they are numbers or dates
    are_dates: bool = False  # months or days, named as in 2020-03

    def trend(self, values: Array, names: dict[str, list[object]], measure: str) -> pd.DataFrame:
        """A row for each column of values and each period, with their mean over the period's texts."""
        periods = len(self.labels.names)
        columns: dict[str, object] = {name: np.repeat(np.array(own, object), periods) for name, own in names.items()}
        columns |= {"period": self.labels.names * values.shape[1], measure: means(values, self.labels).T.ravel()}
        return pd.DataFrame(columns | {"texts": np.tile(self.labels.sizes, values.shape[1])}).infer_objects()


def periods_of(metadata: pd.DataFrame, by: str, bins: Series | None) -> Periods:
    name = find_name(by, metadata.columns)
    if name is None or bins is not None:
        periods = Periods(labels_of(metadata, by, bins), None)
    elif (days := _days(metadata[name])) is not None:
        periods = _of_dates(str(name), days)
    elif (numbers := _numbers(metadata[name])) is not None:
        periods = _of_numbers(str(name), numbers)
    else:
        periods = Periods(labels_of(metadata, by), None)
    labelled_rows(periods.labels, metadata.index, "The trend leaves out")
    return periods


def _numbers(cells: pd.Series) -> Array | None:
    """Where nearly all that are filled are numbers. A year such as "n.d." is then none."""
    if pd.api.types.is_bool_dtype(cells):
        return None
    numbers = pd.to_numeric(cells.map(cell_text), errors="coerce").to_numpy(np.float64, na_value=np.nan)
    is_known = np.isfinite(numbers)
    return np.where(is_known, numbers, np.nan) if is_known.sum() > 0.8 * cells.notna().sum() else None


def _days(cells: pd.Series) -> pd.Series | None:
    written = cells.map(cell_text).astype("str")
    if written.str.fullmatch(_ANY_DATE).sum() <= 0.8 * cells.notna().sum():
        return None
    days = pd.Series(pd.to_datetime(dates(written.tolist(), f"The column {cells.name}")).to_numpy())
    return days if days.notna().sum() > 0.8 * cells.notna().sum() else None


def _of_dates(title: str, days: pd.Series) -> Periods:
    span = (days.max() - days.min()).days
    if span > 3 * 366:
        return _of_numbers(title, days.dt.year.to_numpy(np.float64, na_value=np.nan))
    codes, starts = pd.factorize(days.dt.to_period("M" if span > 2 * MOST_PERIODS else "D"), sort=True)
    return Periods(Labels(title, list(starts.astype(str)), codes), starts.asi8.astype(np.float64), are_dates=True)


def _of_numbers(title: str, numbers: Array) -> Periods:
    known = numbers[~np.isnan(numbers)]
    most = np.clip(len(known) // _TEXTS_A_PERIOD, 6, MOST_PERIODS)
    if len(np.unique(known)) <= most:
        codes, starts = pd.factorize(numbers, sort=True)
        return Periods(Labels(title, [f"{start:.10g}" for start in starts], codes), starts)
    rough = (np.ptp(np.quantile(known, [0.01, 0.99])) or np.ptp(known)) / most  # one stray year must not decide
    step = next(each for each in 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10]) if each >= rough)
    codes, starts = pd.factorize(np.floor(numbers / step + 1e-9) * step, sort=True)
    is_whole = step >= 1 and (known % 1 == 0).all()
    names = [f"{start:.10g}" + (f"–{start + step - is_whole:.10g}" if step > is_whole else "") for start in starts]
    return Periods(Labels(title, names, codes), starts)


def word_trend(counts: Counts, listed: str | tuple[str, ...], periods: Periods) -> pd.DataFrame:
    """Each text counts alike, however long it is."""
    if (lengths := counts.token_counts) is None:
        raise TextkinError(f"A table of numbers has no words. Leave out {option('words')}.")
    entries = wordlists.entries(listed)
    columns, absent = wordlists.columns_of(entries, counts.terms, counts.recipe.counting)
    if not columns:
        raise TextkinError(f"No text has {listing(absent) or 'such words'}. Choose other {option('words')}.")
    if absent:
        notice(f"Not among the counted words: {listing(absent)}.")
    if phrases := [each for each in entries if " " in each and len(each.split()) not in counts.recipe.ngram_sizes]:
        notice(f"Counted word by word: {listing(phrases)}. For phrases, add {option('ngram', '1-3')}.")
    percents = 100 * dense(counts.matrix[:, columns]) / lengths[:, None]
    return periods.trend(percents, {"word": [counts.terms[column] for column in columns]}, "percent")
