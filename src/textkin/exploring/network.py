"""`network`: stylo's weighted graph of nearest neighbors."""

from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Unpack

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.arrays import Matrix
from textkin.core.door import door
from textkin.core.keywords import (
    RangeKeywords,
    Series,
)
from textkin.core.results import Study
from textkin.core.settings import Stage
from textkin.counting.count import Texts
from textkin.exploring.maps import shades_of
from textkin.exploring.ranges import spaces
from textkin.measuring.search import NOBODY
from textkin.nearness.nearest import nearest_rows
from textkin.weighting.space import Space

POINTS = (3, 2, 1)  # for the first, second and third neighbor


@dataclass(frozen=True, eq=False, repr=False)
class Network(Study):
    table: pd.DataFrame  # the edges, as Gephi imports them
    nodes: pd.DataFrame
    combinations: int
    color: str | None
    _shades: pd.Series | None


@door(Stage.MEASURING)
def network(
    source: Texts,
    *,
    mfw: Series | None = None,
    culling: Series | None = None,
    color: str | None = None,
    **settings: Unpack[RangeKeywords],
) -> Network:
    """Each text gives its three nearest neighbors 3, 2 and 1 points; an edge weighs the points of both ends.

    Args:
        source: A Space, a table of distances, or anything that `weigh` takes.
        mfw: The number of most frequent terms. With a range, such as "100:1000:100", the points of all are summed.
        culling: The percent of texts that a term must be in, or a range of them.
        color: A metadata column or a condition, to color the chart's nodes.

    Example:
        >>> tk.network("examples/letters", metric="burrows", mfw="20:60:20").combinations
        3
    """
    series = spaces(source, mfw, culling, settings)
    ran = series.ran.finished("network", color=color, **series.arguments)
    metadata, order = series.first.metadata, series.first.by_id
    points = reduce(add, map(_points, series))[order][:, order]
    edges, ids = sparse.triu(points + points.T, format="csr").sorted_indices().tocoo(), metadata.index[order]
    table = pd.DataFrame(
        {"Source": ids[edges.row], "Target": ids[edges.col], "Weight": edges.data, "Type": "undirected"}
    )
    facts = metadata.rename(columns=lambda name: f"text_{name}" if str(name).lower() in ("id", "label") else name)
    nodes = pd.concat([pd.DataFrame({"Id": facts.index, "Label": facts.index}), facts.reset_index(drop=True)], axis=1)
    ran = ran.then("Each text gave its three nearest 3, 2 and 1 points, and an edge has the sum of its points.")
    return Network(ran, table, nodes, series.count, color, None if color is None else shades_of(metadata, color))


def _points(space: Space) -> Matrix:
    found = nearest_rows(space, len(POINTS)).rows
    rows, places = np.nonzero(found != NOBODY)
    return sparse.csr_array((np.take(POINTS, places), (rows, found[rows, places])), (len(space), len(space)))
