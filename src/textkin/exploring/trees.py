"""`tree`: hierarchical clusters, consensus trees, and flat clusters."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy as scipy_hierarchy
from scipy.spatial.distance import squareform

from textkin.core import arrays, parsers
from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.recipe import parse_as, takes_settings
from textkin.core.results import Study
from textkin.core.settings import Stage
from textkin.core.wording import option
from textkin.exploring.hierarchy import Hierarchy, consensus
from textkin.exploring.labels import Labels, confusion_table, labels_of
from textkin.exploring.ranges import spaces
from textkin.measuring.distances import all_pairs
from textkin.measuring.measure import measure_of
from textkin.weighting.space import Space

LINKAGES = parsers.one_of(["ward", "ward-stylo", "average", "complete"], {"ward.D": "ward-stylo", "ward.D2": "ward"})


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Study):
    table: pd.DataFrame  # the documents in the tree's order, with their label and cluster
    newick: str
    method: str
    trees: int  # how many the consensus is of; 1 for a plain tree
    label: str | None
    agreement: float | None  # the adjusted Rand index of clusters and labels
    confusion: pd.DataFrame | None  # labels (rows) against clusters
    linkage: Array | None  # in SciPy's form, over the documents in the order of `ids`
    ids: list[Any]
    _hierarchy: Hierarchy


@takes_settings(Stage.MEASURING)
def tree(
    source: Any,
    linkage: str | None = None,
    *,
    mfw: Any = None,
    culling: Any = None,
    strength: float = 0.5,
    clusters: int | None = None,
    kmeans: bool = False,
    label: str | None = None,
    **settings: Any,
) -> Tree:
    """Cluster the texts by "ward", "ward-stylo" (R's ward.D), "average" or "complete" linkage.

    A range of `mfw` or `culling`, such as "100:1000:100", gives the consensus of one tree for each
    combination. `clusters` cuts the tree, or with `kmeans` runs k-means; with a `label`, it is the number
    of labels unless given.
    """
    if not 0.5 <= strength <= 1:
        raise TextkinError(f"{option('strength')} takes a share from 0.5 to 1, not {strength}.")
    count, series = spaces(source, mfw, culling, settings)
    method = parse_as("linkage", LINKAGES, linkage or ("ward" if count == 1 else "ward-stylo"))
    space = next(series)
    if len(space) < 2:
        raise TextkinError("A tree needs at least two texts. Give a folder with more.")
    order = space.by_id  # SciPy breaks ties by position
    labels = None if label is None else labels_of(space.metadata, label).take(order)
    merges = None
    if count == 1:
        merges = linkage_of(distances_by_id(space), method)
        shape = Hierarchy.of_linkage(merges)
    elif clusters or kmeans:
        raise TextkinError(
            f"A consensus tree cannot be cut into clusters. Give one {option('mfw')}, "
            f"or leave out {option('clusters')}."
        )
    else:
        each_tree = (Hierarchy.of_linkage(linkage_of(distances_by_id(each), method)) for each in chain([space], series))
        shape = consensus(each_tree, len(space), strength)

    ids = space.metadata.index[order].tolist()
    table, leaves = pd.DataFrame({"document": ids}), shape.leaves()
    agreement = confusion = None
    if labels:
        table["label"] = labels.values
    if merges is not None and (clusters is not None or labels or kmeans):
        found = _flat(space, merges, clusters or (labels and len(labels.names)) or 0, kmeans)
        table["cluster"] = 1 + pd.Index(pd.unique(found[leaves])).get_indexer(found)
        if labels:
            agreement, confusion = _agreement(labels, table["cluster"].to_numpy() - 1)
    recipe = (
        space.recipe if count == 1 else replace(space.recipe, mfw=None, min_df=None if culling else space.recipe.min_df)
    )
    title = labels.title if labels else None
    table = table.iloc[leaves].reset_index(drop=True)
    return Tree(recipe, table, shape.newick(ids), method, count, title, agreement, confusion, merges, ids, shape)


def distances_by_id(space: Space) -> Array:
    arrays.require_memory((len(space),) * 2, f"Take fewer texts with {option('where')}.", cell_bytes=16)
    measure = measure_of(space)
    rows = measure.rows.take(space.by_id)
    return all_pairs(measure, rows, rows)


def linkage_of(distances: Array, method: str) -> Array:
    condensed = squareform(distances, checks=False)
    if method != "ward-stylo":
        return scipy_hierarchy.linkage(condensed, method)
    merges = scipy_hierarchy.linkage(np.sqrt(condensed), "ward")
    merges[:, 2] **= 2
    return merges


def _flat(space: Space, merges: Array, count: int, kmeans: bool) -> Array:
    if not 1 <= count <= len(space):
        raise TextkinError(
            f"Give {option('clusters')} a number from 1 to {len(space)}, the number of texts, "
            f"or give {option('label')}."
        )
    if not kmeans:
        by_step = np.column_stack([merges[:, :2], np.arange(len(merges)), merges[:, 3]])  # tied heights are cut too
        return scipy_hierarchy.fcluster(by_step, count, "maxclust")
    from sklearn.cluster import KMeans

    rows = measure_of(space).rows.matrix[space.by_id]  # of unit length under cosine
    return KMeans(count, n_init=10, random_state=space.recipe.seed).fit_predict(rows)


def _agreement(labels: Labels, clusters: Array) -> tuple[float, pd.DataFrame]:
    known = labels.codes >= 0
    names = [str(number + 1) for number in range(clusters.max() + 1)]
    table = confusion_table(labels.names, labels.codes[known], clusters[known], "label", names)
    cells = table.to_numpy(np.float64)
    both, rows, columns, total = ((n * (n - 1) / 2).sum() for n in (cells, cells.sum(1), cells.sum(0), cells.sum()))
    chance = rows * columns / (total or 1)
    room = (rows + columns) / 2 - chance
    return float((both - chance) / room) if room else 1.0, table
