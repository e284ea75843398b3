"""A table of distances as a source. Its columns are texts, and must not be taken for features."""

import numpy as np
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.method import Method
from textkin.core.notices import carry, notice
from textkin.core.results import as_result
from textkin.core.settings import Stage
from textkin.core.weights import WEIGHTS
from textkin.core.wording import option
from textkin.counting.counts import Counts
from textkin.weighting.encoders import GivenDistances
from textkin.weighting.scaling import Scaling
from textkin.weighting.space import Space

NEEDS_FEATURES = "The source is a table of distances, and this needs what was measured. Give the texts themselves."


def measured_by(frame: pd.DataFrame) -> Method | None:
    """The method of a table of distances that textkin made."""
    result = as_result(frame)
    if result is None or result.ran.study not in ("distances", "heatmap"):
        return None
    carry(result.notices)
    return result.ran


def given_space(counts: Counts, made_by: Method | None = None) -> Space | None:
    """None if the counts are features. A table from elsewhere counts as features once a metric or weight is named."""
    if not counts.is_table or (made_by is None and counts.recipe.values(Stage.WEIGHTING, Stage.MEASURING)):
        return None
    table = _square(counts)
    if table is None and made_by:
        raise TextkinError("These distances are not those of each text to each. Give the whole table, or the texts.")
    if table is None:
        return None
    if made_by is None and isinstance(counts.terms[0], int):
        notice("This array looks like distances, but has no names, so its columns are taken as features.")
        return None
    if made_by is None:
        notice(f"The table is taken as distances. For its columns as features, name a {option('metric')}.")
    encoder = GivenDistances([], Scaling(WEIGHTS["count"], is_table=True), table, made_by)
    numbers = np.arange(len(counts), dtype=np.float64)[:, None]
    return Space(numbers, numbers, counts, np.zeros(0, np.int64), encoder, counts.recipe)


def _square(counts: Counts) -> Array | None:
    """The columns of the table's own rows, if they are symmetric with zeros on the diagonal."""
    if not isinstance(counts.matrix, np.ndarray) or not 2 <= len(counts) <= len(counts.terms):
        return None
    if isinstance(counts.terms[0], int) and len(counts) != len(counts.terms):
        return None
    names = pd.Index(counts.terms)
    columns = names.get_indexer(counts.metadata.index) if names.is_unique else np.full(len(counts), -1)
    if (columns < 0).any() or counts.matrix[np.arange(len(counts)), columns].any():
        return None
    table = counts.matrix[:, columns]
    return table if table.min() >= 0 and np.allclose(table, table.T, rtol=1e-6, atol=0) else None
