"""The page's views of the whole corpus in one space."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from textkin.charts import dendrogram, matrices, points, spreads
from textkin.charts.theme import Spec, shading
from textkin.core.errors import TextkinError
from textkin.core.keywords import Id
from textkin.core.wording import option, shortened
from textkin.exploring import maps
from textkin.exploring.groups import Groups
from textkin.exploring.heatmap import heatmap
from textkin.exploring.outliers import Outliers, outliers
from textkin.exploring.trees import Tree, tree
from textkin.reporting.blocks import View, block, table_of
from textkin.weighting.space import Space

MDS_UP_TO = 40  # texts
_NAMED_BRANCHES, _MOST_COLORINGS = 150, 40


def map_method(space: Space) -> str:
    return "mds" if len(space) <= MDS_UP_TO else "tsne"


def map_of(space: Space) -> maps.Map:
    return maps.map(space, map_method(space))


def map_view(found: maps.Map, metadata: pd.DataFrame, names: Mapping[Id, str]) -> View:
    """The page draws it, and `figure` is what a reader downloads."""
    table, regions = found.table, found.regions
    places = table[["x", "y"]].to_numpy()
    titles = pd.Series([shortened(names[id], 36) for id in table["document"]])
    marks = regions.rename(columns={"label": "text"}).assign(kind="region")
    how = f"Each dot is a text, placed by {maps.METHODS[found.method]} so that alike texts lie close. "
    how += points.map_note(found) + " Words in bold set apart the texts around them." * bool(len(regions))
    drawn = {
        "places": table_of(table[["document", "x", "y"]].astype({"document": str})),
        "regions": table_of(regions)["rows"],
        "colorings": _colorings(metadata),
        "figure": points.scatter(titles, places, None, None, None, True, marks),
    }
    return View([block("Map", how, map=drawn)], found.ran)


def _colorings(metadata: pd.DataFrame) -> dict[str, Spec]:
    """For each column, every text's shade and the map's encoding of it."""
    found = {}
    for name in metadata.columns[:_MOST_COLORINGS]:
        with suppress(TextkinError):  # nothing in it
            values, encoding = shading(maps.shades_of(metadata, name), str(name))
            found[str(name)] = {"values": values, "encoding": encoding}
    return found


def tree_view(space: Space, by: str | None) -> View:
    found = tree(space, label=by)
    shape = found._hierarchy
    assert shape.heights is not None
    values, encoding = shading(maps.shades_of(space.metadata.iloc[space.by_id], by) if by else None, by)
    drawn = {
        "ids": list(map(str, found.ids)),
        "children": shape.children[len(found.ids) :],
        "heights": [float(f"{height:.4g}") for height in shape.heights[len(found.ids) :]],
        "labels": _branch_names(found),
        "coloring": values and {"values": values, "encoding": encoding},
        "figure": dendrogram.dendrogram(found)[0],
        "newick": found.newick,
    }
    how = "Texts on one twig are alike, and the farther left two branches join, the more they differ."
    return View([block("Tree", how, tree=drawn)], found.ran)


def _branch_names(found: Tree) -> dict[int, str]:
    """Of the highest branches, which are the first that a reader meets folded."""
    nodes = np.arange(len(found.ids), 2 * len(found.ids) - 1)[-2 * _NAMED_BRANCHES :].tolist()
    below = {child for node in nodes[-_NAMED_BRANCHES:] for child in found._hierarchy.children[node]}
    nodes = sorted(node for node in {*nodes, *below} if node >= len(found.ids))
    return dict(zip(nodes, found.names_of([found._hierarchy.leaves(node) for node in nodes]), strict=True))


def heatmap_view(space: Space, names: Mapping[Id, str]) -> View:
    found = heatmap(space)
    spec, run = matrices.heatmap_cells(found, names)
    how = "Darker is closer, so a dark square on the diagonal is a family of texts."
    how += f" {matrices.averaging_note(run)} Each band is a branch of the tree." * (run > 1)
    means, starts = found.cells()
    first = found.table.index[starts].rename("document" if run == 1 else "first of its run")
    csv = found.table if run == 1 else pd.DataFrame(means, first, first.rename(None))
    return View([block("Heatmap", how, figure=spec, csv=table_of(csv))], found.ran)


def require_groups(by: str | None) -> str:
    if by is None:
        raise TextkinError(
            f"No metadata column sorts these texts into groups. Give a table as {option('metadata')}, "
            f"or name a column with {option('by')}."
        )
    return by


def groups_sentence(found: Groups) -> str:
    if not np.isfinite([found.within, found.p_value, found.agreement]).all():
        return "No group holds two different texts, so nothing can be said of how they hang together."
    tested = found.confusion.to_numpy().sum()
    texts = "texts" if tested == found.table["texts"].sum() else f"the {tested:,} texts that have a neighbor"
    return (
        f"For {found.agreement:.0%} of {texts}, the nearest has the same {found.by}, where chance would give "
        f"{found.chance:.0%}. Mean distance is {found.within:.3g} within groups and {found.between:.3g} between them "
        f"(p = {found.p_value:.2g})."
    )


def groups_view(found: Groups) -> View:
    cut = f" The {spreads.MOST_GROUPS} largest of {len(found.table):,} groups are drawn."
    how = groups_sentence(found) + cut * (len(found.table) > spreads.MOST_GROUPS)
    sizes = (
        "“Within” is the mean distance inside a group; “agreement” is the share of its texts whose nearest "
        "neighbor is in it."
    )
    csv = table_of(found.mean_distances) if len(found.table) <= 5 * spreads.MOST_GROUPS else None
    drawn = block(f"Groups by {found.by}", how, figure=spreads.group_matrices(found), csv=csv)
    return View([drawn, block("Each group", sizes, found.table)], found.ran)


def outliers_of(space: Space, by: str | None) -> Outliers:
    if by is None and space.is_standardized and space.measure.is_cosine:  # the mean of z-scores has no direction
        space = replace(space, recipe=replace(space.recipe, metric="euclidean"))
    return outliers(space, top=25) if by is None else outliers(space, by, top=3, each=True)


def outliers_view(found: Outliers, by: str | None) -> View:
    columns = ["document", "group", "distance", "neighbors_group", "more", "less"]
    table = found.table[columns if by else ["document", "distance", "more", "less"]]
    which = f"The three texts of each {by} that are farthest from its" if by else "The texts farthest from the corpus's"
    how = f"{which} average by {found.ran.metric} distance, having more of some words and less of others."
    boxes = "A box holds the middle half of the texts, and a dot is a text far outside it."
    boxes += f" The first {spreads.MOST_GROUPS} groups are drawn." * (len(found.boxes) > spreads.MOST_GROUPS)
    drawn = block("Distance to the average", boxes, figure=spreads.box_plots(found), csv=table_of(found.boxes))
    return View([block("Outliers", how, table), drawn], found.ran)
