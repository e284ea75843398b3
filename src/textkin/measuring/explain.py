"""`explain`: a score split into the terms behind it."""

from typing import Any

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.arrays import Array, dense_row, gathered
from textkin.core.errors import TextkinError
from textkin.core.metrics import Kernel
from textkin.core.recipe import Stage, parse_as, takes_settings
from textkin.core.results import labelled
from textkin.measuring.kernels import loops
from textkin.measuring.measure import Measure, measure_of
from textkin.measuring.steps import PREPARE
from textkin.weighting.space import Space, weigh


@takes_settings(Stage.MEASURING)
def explain(source: Any, a: Any, b: Any, top: int = 0, **settings: Any) -> pd.DataFrame:
    """One row a term, largest `contribution` first. `top=0` lists every term.

    Contributions sum to the similarity for cosine and its relatives, and to the distance for the rest.
    `joins` and `parts` give both sides, and one of them is the contribution. The score is in `.attrs`.
    """
    top = parse_as("top", parsers.whole(0), top)
    table = explain_rows(space := weigh(source, **settings), measure_of(space), space.row(a), space.row(b))
    return table.head(top) if top else table


def explain_rows(space: Space, measure: Measure, a: int, b: int) -> pd.DataFrame:
    distance = measure.pairs(measure.rows, measure.rows, np.array([a]), np.array([b]))
    weights = np.stack([dense_row(space.matrix, a), dense_row(space.matrix, b)])
    x, y = PREPARE[measure.metric.prepare](weights, measure.known).matrix
    if measure.is_cosine:
        joins, parts = x * y, np.square(x - y) / 2
    else:
        joins = np.minimum(np.abs(x), np.abs(y)) * (np.sign(x) == np.sign(y))
        parts = _shares(measure, x, y, float(distance[0])) * distance
    contributions = joins if measure.is_cosine else parts

    counts = gathered(space.counts.matrix[[a, b]], space.columns)
    own = np.stack([dense_row(counts, 0), dense_row(counts, 1)])
    shown = np.flatnonzero(own.any(axis=0) | (joins != 0) | (parts != 0))
    shown = shown[np.lexsort((space.columns[shown], -contributions[shown]))]
    columns = {
        "term": space.term_index[shown],
        "contribution": contributions[shown],
        "joins": joins[shown],
        "parts": parts[shown],
    }
    if space.counts.is_table:
        columns |= {"value_a": own[0, shown], "value_b": own[1, shown]}
    else:
        percents = 100 * own[:, shown] / space.counts.lengths[[a, b], None]
        columns |= {"count_a": own[0, shown], "count_b": own[1, shown]}
        columns |= {"percent_a": percents[0], "percent_b": percents[1]}
    similarity = measure.similarity(distance)
    first, second = space.metadata.index[[a, b]].tolist()
    facts = {"a": first, "b": second, "distance": float(distance[0])}
    if similarity is not None:
        facts["similarity"] = float(similarity[0])
    return labelled(pd.DataFrame(columns), space.recipe, **facts)


def _shares(measure: Measure, x: Array, y: Array, distance: float) -> Array:
    """Each term's share of the distance."""
    kernel, added = measure.metric.kernel, np.zeros(len(x))
    if measure.function:
        # Nothing is known of the function, so a term's part is what is saved by making it agree.
        for term in np.flatnonzero(x != y):
            agreeing = y.copy()
            agreeing[term] = x[term]
            added[term] = distance - measure.function(x.copy(), agreeing)
        if not added.sum():
            added = np.abs(x - y)
    elif kernel == Kernel.LARGEST:
        added[np.argmax(np.abs(x - y))] = 1
    elif kernel == Kernel.POWER:
        differences = np.abs(x - y)
        added = (differences / (differences.max() or 1)) ** measure.p
    else:
        loops(kernel).terms(x, y, measure.p, added)
    if distance and not added.sum():
        raise TextkinError("These two texts differ in none of the chosen terms, so there is nothing to explain.")
    return added / (added.sum() or 1)
