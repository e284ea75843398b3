"""`explain`: a score split into the terms or passages behind it."""

from typing import Unpack

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core import parsers
from textkin.core.arrays import Array, dense, dense_row, gathered
from textkin.core.door import door
from textkin.core.jit import kernel
from textkin.core.keywords import Id, Keywords
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.counting.count import Texts
from textkin.measuring.contributions import joins_and_parts
from textkin.measuring.measure import Measure
from textkin.measuring.measure import parts as parts_of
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


def explain_pairs(space: Space, left: Array, right: Array, distances: Array) -> tuple[Array, Array, Array]:
    """A row for each pair of texts: the terms that matter, and their joins and parts. Short rows end in zeros."""
    measure, encoder = space.measure, space.encoder
    is_prepared = not encoder.projects and measure.metric.prepare != "centered"
    matrix = measure.rows.matrix if is_prepared else space.weights
    if sparse.issparse(matrix) and measure.metric.prepare != "centered":  # under which every term has a part
        width = int(
            (matrix.indptr[left + 1] - matrix.indptr[left] + matrix.indptr[right + 1] - matrix.indptr[right]).max()
        )
        columns, x, y = _side_by_side(parts_of(matrix), left, right, width, np.full(matrix.shape[1], -1))
    else:
        x, y = dense(matrix[left]), dense(matrix[right])
        columns = np.broadcast_to(np.arange(x.shape[1]), x.shape)
    if is_prepared and measure.is_cosine:
        return columns, *joins_and_parts(measure, x, y, 0, columns)
    sides = np.array(
        [
            joins_and_parts(measure, a, b, distance, own)
            if is_prepared
            else encoder.explain(measure, np.stack([a, b]), distance, own)
            for a, b, distance, own in zip(x, y, distances, columns, strict=True)
        ]
    )
    return columns, sides[:, 0], sides[:, 1]


@kernel
def _side_by_side(
    matrix: tuple[Array, Array, Array], left: Array, right: Array, width: int, place: Array
) -> tuple[Array, Array, Array]:
    """The columns that either row of a pair has, and both rows' values in them. `place` comes and goes as −1s."""
    edges, indices, values = matrix
    columns = np.zeros((len(left), width), np.int64)
    x, y = np.zeros(columns.shape), np.zeros(columns.shape)
    for pair in range(len(left)):
        used = 0
        for row, side in ((left[pair], x), (right[pair], y)):
            for at in range(edges[row], edges[row + 1]):
                if place[indices[at]] < 0:
                    place[indices[at]], columns[pair, used] = used, indices[at]
                    used += 1
                side[pair, place[indices[at]]] = values[at]
        for column in columns[pair, :used]:
            place[column] = -1
    return columns, x, y
