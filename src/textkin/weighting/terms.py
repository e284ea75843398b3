"""`terms`: the top terms of a text or of the corpus."""

from typing import Any

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.arrays import Array, dense_row, document_frequencies, gathered
from textkin.core.recipe import parse_as, takes_settings
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.weighting.space import Space, weigh


@takes_settings(Stage.WEIGHTING)
def terms(source: Any, of: Any = None, top: int = 20, **settings: Any) -> pd.DataFrame:
    """The terms of most weight in the texts named by `of`, or in the whole corpus. `top=0` lists all.

    The corpus's terms go by their mean weight, or by their count where the weights are z-scores.
    """
    top = parse_as("top", parsers.whole(0), top)
    space = weigh(source, **settings).of_terms
    counts = gathered(space.counts.matrix, space.columns)
    held = document_frequencies(counts)
    if of is None:
        totals = counts.sum(axis=0)
        weights = totals / len(space) if space.scaling.weight.standardize else space.matrix.mean(axis=0)
        return labelled(_ranked(space, weights, totals, held, top), space.recipe, kind="terms")
    tables = []
    for row in space.rows(of):
        weights, own = dense_row(space.matrix, row), dense_row(counts, row)
        table = _ranked(space, weights, own, held, top)
        table.insert(0, "document", space.metadata.index[row])
        tables.append(table)
    return labelled(pd.concat(tables, ignore_index=True), space.recipe, kind="terms")


def _ranked(space: Space, weights: Array, counts: Array, held: Array, top: int) -> pd.DataFrame:
    columns = np.flatnonzero((weights != 0) | (counts != 0))
    columns = columns[np.lexsort((space.columns[columns], -weights[columns]))][: top or None]
    return pd.DataFrame(
        {
            "rank": np.arange(1, len(columns) + 1),
            "term": [space.terms[column] for column in columns],
            "weight": weights[columns],
            "count": counts[columns],
            "documents": held[columns],
        }
    )
