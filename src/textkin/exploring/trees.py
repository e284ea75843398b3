"""`tree`: hierarchical clusters, consensus trees, and flat clusters."""

from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster import hierarchy as scipy_hierarchy
from scipy.spatial.distance import squareform

from textkin.core import arrays, parsers
from textkin.core.arrays import Array
from textkin.core.door import door, unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    RangeKeywords,
    Series,
)
from textkin.core.recipe import parse_as
from textkin.core.results import Study
from textkin.core.settings import Stage
from textkin.core.wording import option, plural
from textkin.counting.count import Texts
from textkin.exploring.hierarchy import Hierarchy, consensus
from textkin.exploring.labels import Labels, confusion_table, labels_of
from textkin.exploring.ranges import spaces
from textkin.exploring.topics.naming import can_name, distinctive_words, label_of, words_of_sets
from textkin.measuring.pairs import all_pairs
from textkin.weighting.encoders import GivenDistances
from textkin.weighting.space import Space
from textkin.weighting.weigh import with_words

LINKAGES = parsers.one_of(["ward", "ward-stylo", "average", "complete"], {"ward.D": "ward-stylo", "ward.D2": "ward"})


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Study):
    table: pd.DataFrame  # the documents in the tree's order, with their label, their cluster and its words
    newick: str
    method: str
    trees: int  # how many the consensus is of; 1 for a plain tree
    label: str | None
    agreement: float | None  # the adjusted Rand index of clusters and labels
    confusion: pd.DataFrame | None  # labels (rows) against clusters
    linkage: Array | None  # in SciPy's form, over the documents in the order of `ids`
    ids: list[Any]
    _hierarchy: Hierarchy
    _space: Space

    def names_of(self, branches: list[list[int]]) -> list[str]:
        """For each list of places in `ids`, its distinctive words. Empty where there are none."""
        if not can_name(self._space):
            return [""] * len(branches)
        rows = self._space.by_id[np.concatenate(branches)]
        edges = np.cumsum([0, *map(len, branches)])
        members = sparse.csr_array((np.ones(len(rows)), rows, edges), (len(branches), len(self.ids)))
        return [", ".join(words) for words in words_of_sets(self._space, members)]


@door(Stage.MEASURING)
def tree(
    source: Texts,
    linkage: str | None = None,
    *,
    mfw: Series | None = None,
    culling: Series | None = None,
    strength: float | None = None,
    clusters: int | None = None,
    kmeans: bool = False,
    label: str | None = None,
    **settings: Unpack[RangeKeywords],
) -> Tree:
    """Cluster the texts in a tree, or in the consensus of one tree for each combination of a range.

    Args:
        source: A Space, a table of distances, or anything that `weigh` takes.
        linkage: "ward" (the default), "ward-stylo" (R's ward.D, the default for a consensus), "average" or "complete".
        mfw: The number of most frequent terms, or a range such as "100:1000:100".
        culling: The percent of texts that a term must be in, or a range of them.
        strength: A consensus keeps the branches that more than this share of the trees has. 0.5 if not given.
        clusters: Cut the tree into this many. With a `label`, the number of labels if not given.
        kmeans: Make the clusters by k-means.
        label: A metadata column, to color the leaves and to score the clusters against.

    Example:
        >>> tk.tree("examples/letters", label="subject", metadata="examples/letters.csv").agreement
        1.0
    """
    if strength is not None and not 0.5 <= (strength := parse_as("strength", parsers.share, strength)) <= 1:
        raise TextkinError(f"{option('strength')} takes a share from 0.5 to 1, not {strength}.")
    clusters = None if clusters is None else parse_as("clusters", parsers.whole(1), clusters)
    series = spaces(source, mfw, culling, settings)
    count, space = series.count, series.first
    if strength is not None and count == 1:
        unused("strength", why=f"without a range of {option('mfw')} or {option('culling')} there is no consensus")
        strength = None
    method = parse_as("linkage", LINKAGES, linkage or ("ward" if count == 1 else "ward-stylo"))
    ran = with_words(space, series.ran).finished(
        "tree", linkage=linkage, strength=strength, clusters=clusters, kmeans=kmeans, label=label, **series.arguments
    )
    ran = ran.then(f"They were clustered by {method} linkage.")
    if len(space) < 2:
        raise TextkinError("A tree needs at least two texts. Give a folder with more.")
    order = space.by_id  # SciPy breaks ties by position
    labels = None if label is None else labels_of(space.metadata, label).take(order)
    merges = None
    if count == 1:
        merges = merges_of(space, method)
        shape = Hierarchy.of_linkage(merges)
    elif clusters or kmeans:
        raise TextkinError(
            f"A consensus tree cannot be cut into clusters. Give one {option('mfw')}, "
            f"or leave out {option('clusters')}."
        )
    else:
        each_tree = (Hierarchy.of_linkage(linkage_of(distances_by_id(each), method)) for each in series)
        shape = consensus(each_tree, len(space), strength := strength or 0.5)
        share = "all" if strength == 1 else f"more than {100 * strength:g}%"
        ran = ran.then(f"The consensus has the branches found in {share} of the {count:,} trees.")

    ids = space.metadata.index[order].tolist()
    table, leaves = pd.DataFrame({"document": ids}), shape.leaves()
    agreement = confusion = None
    if labels:
        table["label"] = labels.values
    if merges is not None and (clusters is not None or labels or kmeans):
        found = _flat(space, merges, clusters or (labels and len(labels.names)) or 0, kmeans)
        table["cluster"] = 1 + pd.Index(pd.unique(found[leaves])).get_indexer(found)
        if can_name(space):
            groups = table["cluster"].to_numpy() - 1
            named = distinctive_words(space, groups[order.argsort()])
            table["cluster_label"] = [label_of(named[group]) for group in groups]
        made = "k-means on the weights made" if kmeans else "The tree was cut into"
        ran = ran.then(f"{made} {plural(table['cluster'].max(), 'cluster')}.")
        ran = ran.seeded() if kmeans else ran
        if labels:
            agreement, confusion = _agreement(labels, table["cluster"].to_numpy() - 1)
    title = labels.title if labels else None
    table = table.iloc[leaves].reset_index(drop=True)
    return Tree(ran, table, shape.newick(ids), method, count, title, agreement, confusion, merges, ids, shape, space)


def distances_by_id(space: Space) -> Array:
    arrays.require_memory((len(space),) * 2, f"Take fewer texts with {option('where')}.", cell_bytes=16)
    measure = space.measure
    rows = measure.rows.take(space.by_id)
    return all_pairs(measure, rows, rows)


def merges_of(space: Space, method: str, distances: Array | None = None) -> Array:
    """Kept, since a tree and a heatmap of one space ask for the same."""
    kept, key = space.measure.cache, ("merges", method)
    if key not in kept:
        kept[key] = linkage_of(distances_by_id(space) if distances is None else distances, method)
    return kept[key].copy()


def linkage_of(distances: Array, method: str) -> Array:
    condensed = squareform(distances, checks=False)
    unit = arrays.magnitude(condensed)
    condensed /= unit
    if method == "ward-stylo":
        merges = scipy_hierarchy.linkage(np.sqrt(condensed), "ward")
        merges[:, 2] **= 2
    else:
        merges = scipy_hierarchy.linkage(condensed, method)
    merges[:, 2] *= unit
    return merges


def cut(merges: Array, count: int) -> Array:
    """Each leaf's cluster, from 1 on."""
    by_step = np.column_stack([merges[:, :2], np.arange(len(merges)), merges[:, 3]])  # tied heights are cut too
    return scipy_hierarchy.fcluster(by_step, count, "maxclust")


def _flat(space: Space, merges: Array, count: int, kmeans: bool) -> Array:
    if not 1 <= count <= len(space):
        raise TextkinError(
            f"Give {option('clusters')} a number from 1 to {len(space)}, the number of texts, "
            f"or give {option('label')}."
        )
    if not kmeans:
        return cut(merges, count)
    if isinstance(space.encoder, GivenDistances):
        unused("kmeans", why="k-means needs the weights, and the source has only distances")
    from sklearn.cluster import KMeans

    rows = replace(space, may_center=False).measure.rows.matrix[space.by_id]  # of unit length under cosine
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
