"""`explain`: a score split into the terms or passages behind it."""

from typing import Unpack

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core import parsers
from textkin.core.arrays import Array, dense_row, gathered
from textkin.core.door import door
from textkin.core.keywords import Id, Keywords
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.counting.count import Texts
from textkin.measuring.contributions import joins_and_parts
from textkin.measuring.measure import Measure
from textkin.nearness.passage_pairs import by_passages, require_passages
from textkin.weighting.meaning import VectorEncoder
from textkin.weighting.space import Space
from textkin.weighting.weigh import space_of


@door(Stage.MEASURING)
def explain(source: Texts, a: Id, b: Id, top: int = 0, **settings: Unpack[Keywords]) -> pd.DataFrame:
    """One row a term, largest `contribution` first.

    Contributions sum to the similarity for cosine and its relatives, and to the distance for the rest.
    `joins` and `parts` give both sides, and one of them is the contribution. The score is in `.attrs`.

    Under the meaning preset a row is a pair of passages, with its own `similarity` and its place in each text.

    Args:
        source: A Space, or anything that `weigh` takes.
        a: The id of one text.
        b: The id of the other.
        top: How many rows. 0 lists all.

    Example:
        >>> table = tk.explain("examples/letters", "storm", "wreck")
        >>> round(table["contribution"].sum().item(), 9) == round(table.attrs["similarity"], 9)
        True
    """
    top = parse_as("top", parsers.whole(0), top)
    space = space_of(source, settings)
    rows = np.array([space.row(a), space.row(b)])
    first, second = space.metadata.index[rows].tolist()
    ran = space.ran.finished("explain", a=str(first), b=str(second), top=top)
    measure = space.measure
    distance = measure.pairs(measure.rows, measure.rows, rows[:1], rows[1:])
    facts = {"a": first, "b": second, "distance": float(distance[0])}
    if (similarity := measure.similarity(distance)) is not None:
        facts["similarity"] = float(similarity[0])
    if isinstance(space.encoder, VectorEncoder):
        require_passages(space.encoder, space)
        table = by_passages(space.encoder, space, rows, facts["similarity"])
    else:
        table = _by_term(space, measure, rows, float(distance[0]))
    return labelled(table.head(top) if top else table, ran, **facts)


def _by_term(space: Space, measure: Measure, rows: Array, distance: float) -> pd.DataFrame:
    weights = np.stack([dense_row(space.weights, row) for row in rows])
    joins, parts = space.encoder.explain(measure, weights, distance)
    contributions = joins if measure.is_cosine else parts
    counts = gathered(space.counts.matrix[rows], space.columns)
    own = np.stack([dense_row(counts, 0), dense_row(counts, 1)])
    shown = np.flatnonzero(own.any(axis=0) | (joins != 0) | (parts != 0))
    shown = shown[np.lexsort((space.columns[shown], -contributions[shown]))]
    columns = {
        "term": space.encoder.term_index[shown],
        "contribution": contributions[shown],
        "joins": joins[shown],
        "parts": parts[shown],
    }
    if (lengths := space.counts.token_counts) is None:
        return pd.DataFrame(columns | {"value_a": own[0, shown], "value_b": own[1, shown]})
    percents = 100 * own[:, shown] / lengths[rows, None]
    columns |= {"count_a": own[0, shown], "count_b": own[1, shown]}
    return pd.DataFrame(columns | {"percent_a": percents[0], "percent_b": percents[1]})


def explain_many(
    space: Space, measure: Measure, row: int, others: Array, distances: Array
) -> tuple[Array, Array, Array]:
    """One text against several: the terms that matter, and a row of joins and of parts for each of the others."""
    rows = np.append(row, others)
    columns = np.arange(space.weights.shape[1])
    if space.encoder.projects or measure.metric.prepare == "centered":  # then every term has a part
        own, *weights = (dense_row(space.weights, each) for each in rows)
        pairs = zip(weights, distances, strict=True)
        sides = [space.encoder.explain(measure, np.stack([own, other]), distance) for other, distance in pairs]
    else:
        part = measure.rows.matrix[rows]
        if sparse.issparse(part):
            columns, local = np.unique(part.indices, return_inverse=True)
            part = sparse.csr_array((part.data, local, part.indptr), (len(rows), len(columns))).toarray()
        pairs = zip(part[1:], distances, strict=True)
        sides = [joins_and_parts(measure, part[0], other, distance, columns) for other, distance in pairs]
    both: Array = np.array(sides).reshape(len(others), 2, len(columns))
    return columns, both[:, 0], both[:, 1]
