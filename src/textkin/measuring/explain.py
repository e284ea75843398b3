"""`explain`: a score split into the terms behind it."""

from typing import Any

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.arrays import dense_row, gathered
from textkin.core.recipe import parse_as, takes_settings
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.measuring.contributions import joins_and_parts
from textkin.measuring.measure import Measure, measure_of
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
    words = space.of_terms
    weights = np.stack([dense_row(words.matrix, a), dense_row(words.matrix, b)])
    joins, parts = joins_and_parts(space, measure, weights, float(distance[0]))
    contributions = joins if measure.is_cosine else parts

    counts = gathered(space.counts.matrix[[a, b]], space.columns)
    own = np.stack([dense_row(counts, 0), dense_row(counts, 1)])
    shown = np.flatnonzero(own.any(axis=0) | (joins != 0) | (parts != 0))
    shown = shown[np.lexsort((space.columns[shown], -contributions[shown]))]
    columns = {
        "term": words.term_index[shown],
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
    facts = {"kind": "explain", "a": first, "b": second, "distance": float(distance[0])}
    if similarity is not None:
        facts["similarity"] = float(similarity[0])
    return labelled(pd.DataFrame(columns), space.recipe, **facts)
