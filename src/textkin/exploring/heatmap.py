"""`heatmap`: all distances in a telling order. `distribution`: how they are spread."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.door import door, unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    Keywords,
)
from textkin.core.recipe import parse_as
from textkin.core.results import Study
from textkin.core.settings import Stage
from textkin.core.wording import option
from textkin.counting.count import Texts
from textkin.exploring.hierarchy import Hierarchy
from textkin.exploring.labels import labels_of
from textkin.exploring.topics.naming import can_name, distinctive_words
from textkin.exploring.trees import LINKAGES, cut, distances_by_id, merges_of
from textkin.weighting.space import Space
from textkin.weighting.weigh import space_of

MOST_CELLS = 120  # on a side; more texts are averaged in runs
_BANDS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Heatmap(Study):
    table: pd.DataFrame  # square, in order
    order: str
    _labels: Array | None  # in order

    def cells(self) -> tuple[Array, Array]:
        """The mean distance between each two runs of texts, and where the runs start."""
        size = len(self.table)
        starts = np.unique(np.linspace(0, size, min(size, MOST_CELLS), endpoint=False).astype(int))
        lengths = np.diff(starts, append=size)
        sums = np.add.reduceat(np.add.reduceat(self.table.to_numpy(), starts, axis=1), starts, axis=0)
        pairs = np.outer(lengths, lengths) - np.diag(lengths)
        return np.where(pairs > 0, sums / np.maximum(pairs, 1), np.nan), starts


@door(Stage.MEASURING)
def heatmap(
    source: Texts, by: str | None = None, *, linkage: str | None = None, **settings: Unpack[Keywords]
) -> Heatmap:
    """The distances between all texts, in a telling order.

    Args:
        source: A Space, a table of distances, or anything that `weigh` takes.
        by: A metadata column or a condition to order the texts by. Their tree, if not given.
        linkage: That tree's: "ward" (the default), "ward-stylo", "average" or "complete".

    Example:
        >>> tk.heatmap("examples/letters", "subject", metadata="examples/letters.csv").table.index[:3].tolist()
        ['apples', 'frost', 'seedlings']
    """
    method = parse_as("linkage", LINKAGES, linkage or "ward")
    if by is not None and linkage is not None:
        unused("linkage", why=f"with {option('by')} no tree orders the texts")
    space = space_of(source, settings, takes_distances=True)
    ran = space.ran.finished("heatmap", by=by, linkage=None if by else linkage)
    if len(space) < 2:
        raise TextkinError("A heatmap needs at least two texts. Give a folder with more.")
    labels = None if by is None else labels_of(space.metadata, by).take(space.by_id)
    distances = distances_by_id(space)
    if labels:
        order = np.argsort(labels.codes % (len(labels.names) + 1), kind="stable")  # the unlabelled come last
    else:
        merges = merges_of(space, method, distances)
        order = np.array(Hierarchy.of_linkage(merges).leaves())
    ids = space.metadata.index[space.by_id[order]]
    table = pd.DataFrame(distances[np.ix_(order, order)], ids, ids.rename(None), copy=False)
    if labels:
        return Heatmap(ran.then(f"They were ordered by {labels.title}."), table, labels.title, labels.values[order])
    bands = _bands(space, merges)[order] if len(space) > MOST_CELLS else None
    return Heatmap(ran.then(f"They were ordered by their tree, of {method} linkage."), table, "the tree", bands)


def _bands(space: Space, merges: Array) -> Array:
    """For each text in the order of ids, the name of its main branch."""
    branches = cut(merges, _BANDS) - 1
    names = [f"such as {space.ids[space.by_id[np.argmax(branches == branch)]]}" for branch in range(_BANDS)]
    if can_name(space):
        words = distinctive_words(space, branches[space.by_id.argsort()])
        names = [", ".join(own) or name for own, name in zip(words, names, strict=True)]
    return np.array(names, object)[branches]


def pairs_in(distances: pd.DataFrame) -> Array:
    """The values of a result of `distances`, with each pair once."""
    values = distances.to_numpy()
    is_square = distances.index.tolist() == distances.columns.tolist() and not values.diagonal().any()
    return values[np.tri(len(values), k=-1, dtype=bool)] if is_square else values.ravel()


def distribution(values: Array, bins: int = 50) -> pd.DataFrame:
    """A histogram: `from`, `to`, `pairs`."""
    is_spread = values.size and np.ptp(values) > 1e-9 * values.max()
    if is_spread:
        counts, edges = np.histogram(values, max(min(bins, int(2 * np.sqrt(values.size))), 1))
    else:  # one narrow bar, where NumPy would make it a whole unit wide
        counts, edges = np.array([values.size]), values.max(initial=0) * np.array([0.99, 1.01]) + [0, 1e-3]
    frame = pd.DataFrame({"from": edges[:-1], "to": edges[1:], "pairs": counts})
    frame.attrs = {"median": float(np.median(values)) if values.size else 0.0}
    return frame
