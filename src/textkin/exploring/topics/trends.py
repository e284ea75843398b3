"""How topics and words rise and fall along a metadata column."""

import numpy as np
import pandas as pd

from textkin.core.arrays import Array, dense
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.wording import listing, option
from textkin.counting import wordlists
from textkin.counting.counts import Counts
from textkin.exploring.centroids import means
from textkin.exploring.topics.periods import Periods


def trend_of(values: Array, periods: Periods, names: dict[str, list[object]], measure: str) -> pd.DataFrame:
    """A row for each column of values and each period, with their mean over the period's texts."""
    labels = periods.labels
    columns: dict[str, object] = {
        name: np.repeat(np.array(own, object), len(labels.names)) for name, own in names.items()
    }
    columns |= {"period": labels.names * values.shape[1], measure: means(values, labels).T.ravel()}
    return pd.DataFrame(columns | {"texts": np.tile(labels.sizes, values.shape[1])}).infer_objects()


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
    if counts.recipe.unit != "words":
        notice("A word's percent is of the terms that these settings count, and not of all words.")
    percents = 100 * dense(counts.matrix[:, columns]) / np.maximum(lengths, 1)[:, None]
    return trend_of(percents, periods, {"word": [counts.terms[column] for column in columns]}, "percent")
