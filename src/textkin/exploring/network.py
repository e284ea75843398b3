"""`network`: stylo's weighted graph of nearest neighbors."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.recipe import takes_settings
from textkin.core.results import Study
from textkin.core.settings import Stage
from textkin.exploring.maps import shades_of
from textkin.exploring.ranges import spaces
from textkin.measuring.measure import measure_of
from textkin.measuring.search import nearest_rows

POINTS = (3, 2, 1)  # for the first, second and third neighbor


@dataclass(frozen=True, eq=False, repr=False)
class Network(Study):
    table: pd.DataFrame  # the edges, as Gephi imports them
    nodes: pd.DataFrame
    combinations: int
    color: str | None
    _shades: Any


@takes_settings(Stage.MEASURING)
def network(source: Any, *, mfw: Any = None, culling: Any = None, color: str | None = None, **settings: Any) -> Network:
    """Each text gives its three nearest neighbors 3, 2 and 1 points; an edge weighs the points of both ends.

    With a range of `mfw` or `culling`, such as "100:1000:100", the points of all combinations are summed.
    """
    count, series = spaces(source, mfw, culling, settings)
    graphs = []
    for space in series:
        found, _ = nearest_rows(space, measure_of(space), len(POINTS))
        size, k = found.shape
        graphs.append(
            sparse.csr_array((np.tile(POINTS[:k], size), found.ravel(), np.arange(size + 1) * k), (size, size))
        )
    points = sum(graphs[1:], graphs[0])[space.by_id][:, space.by_id]
    edges, ids = (
        sparse.triu(points + points.T, format="csr").sorted_indices().tocoo(),
        space.metadata.index[space.by_id],
    )
    table = pd.DataFrame(
        {"Source": ids[edges.row], "Target": ids[edges.col], "Weight": edges.data, "Type": "undirected"}
    )
    facts = space.metadata.rename(columns=lambda name: f"text_{name}" if str(name).lower() in ("id", "label") else name)
    nodes = pd.concat([pd.DataFrame({"Id": facts.index, "Label": facts.index}), facts.reset_index(drop=True)], axis=1)
    recipe = space.recipe if count == 1 else replace(space.recipe, mfw=None)
    return Network(recipe, table, nodes, count, color, None if color is None else shades_of(space.metadata, color))
