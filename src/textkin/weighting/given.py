"""A table of distances as a source. Its columns are texts, and must not be taken for features."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textkin.core.arrays import Array, dense
from textkin.core.errors import TextkinError
from textkin.core.inputs import Inputs
from textkin.core.keywords import Unparsed
from textkin.core.method import Method
from textkin.core.notices import carry, notice
from textkin.core.results import as_result
from textkin.core.settings import Stage
from textkin.core.weights import WEIGHTS
from textkin.core.wording import option
from textkin.counting.count import as_counts
from textkin.counting.counts import Counts
from textkin.weighting.encoders import GivenDistances
from textkin.weighting.scaling import Scaling
from textkin.weighting.space import Space

_CHECKED_ROWS = 256
NEEDS_FEATURES = "The source is a table of distances, and this needs what was measured. Give the texts themselves."


def space_of_result(frame: pd.DataFrame, settings: Unparsed) -> Space | None:
    """None unless textkin made the table, and it is one of distances."""
    result = as_result(frame)
    if result is None or result.ran.study not in ("distances", "heatmap"):
        return None
    carry(result.notices)
    is_numbered = frame.index.equals(pd.RangeIndex(len(frame))) and frame.index.equals(frame.columns)
    counts = as_counts(frame.to_numpy() if is_numbered else frame.rename(index=str, columns=str), settings)
    counts = replace(
        counts,
        inputs=counts.inputs.beside(
            Inputs(others=[*result.ran.references, *result.ran.followed], idle=counts.inputs.idle)
        ),
    )
    table = _square(counts)
    if table is None or _flaw(table):
        raise TextkinError("These distances are not those of each text to each. Give the whole table, or the texts.")
    # pandas hands a table's attrs on to whatever is computed from it.
    is_as_made = np.isclose(frame.attrs.get("checksum", np.nan), checksum(frame.to_numpy()), rtol=1e-12, atol=0)
    return _space(counts, table, result.ran if is_as_made else None)


def checksum(distances: Array) -> float:
    """Of every row, or in a large table of evenly spaced ones."""
    return float(distances[:: max(len(distances) // _CHECKED_ROWS, 1)].sum())


def given_space(counts: Counts) -> Space | None:
    """None if the counts are features, as any table from elsewhere is once a metric or a weight is named."""
    if (table := _square(counts)) is None:
        return None
    flaw = _flaw(table)
    if isinstance(counts.terms[0], int):
        if not flaw:
            notice("This array looks like distances, but has no names, so its columns are taken as features.")
        return None
    if counts.recipe.values(Stage.WEIGHTING, Stage.MEASURING):
        notice("The table has the same names on both sides, as distances do, but its columns are taken as features.")
        return None
    if flaw:
        raise TextkinError(
            f"The table has the same names on both sides, as distances do, but {flaw}. "
            f"Mend it, or name a {option('metric')} to take its columns as features."
        )
    notice(f"The table is taken as distances. For its columns as features, name a {option('metric')}.")
    return _space(counts, table, None)


def _space(counts: Counts, table: Array, made_by: Method | None) -> Space:
    encoder = GivenDistances([], Scaling(WEIGHTS["count"], is_table=True), table, made_by)
    numbers = np.arange(len(counts), dtype=np.float64)[:, None]
    return Space(numbers, numbers, counts, np.zeros(0, np.int64), encoder, counts.recipe)


def _square(counts: Counts) -> Array | None:
    """The columns that are named as the table's rows are, if every row has one."""
    if not counts.is_table or not 2 <= len(counts) <= len(counts.terms):
        return None
    if isinstance(counts.terms[0], int):  # any square array has such names, so a glance must show more
        is_square = isinstance(counts.matrix, np.ndarray) and len(counts) == len(counts.terms)
        return counts.matrix if is_square and not counts.matrix.diagonal().any() else None
    names = pd.Index(counts.terms)
    columns = names.get_indexer(counts.metadata.index) if names.is_unique else np.full(len(counts), -1)
    return None if (columns < 0).any() else dense(counts.matrix[:, columns])


def _flaw(table: Array) -> str:
    if table.diagonal().any():
        return "a text is not at 0 from itself"
    if table.min() < 0:
        return "some values are negative"
    return "" if np.allclose(table, table.T, rtol=1e-6, atol=0) else "it is not symmetric"
