"""The page's views of the whole corpus. A view is a list of blocks: each a figure or a table, with how to read it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from textkin.authorship.attribute import attribute_case
from textkin.authorship.case import Case
from textkin.authorship.description import method_of_case
from textkin.authorship.evaluate import evaluate_case
from textkin.charts import dendrogram, matrices, points, spreads, verdicts
from textkin.charts.theme import Spec, shading
from textkin.core.arrays import evenly
from textkin.core.errors import TextkinError
from textkin.core.notices import silenced
from textkin.core.wording import option
from textkin.exploring import maps
from textkin.exploring.groups import groups
from textkin.exploring.heatmap import heatmap
from textkin.exploring.labels import labels_of
from textkin.exploring.outliers import outliers
from textkin.exploring.trees import Tree, tree
from textkin.reading.grid import find_name
from textkin.weighting.space import Space

Block = dict[str, Any]
MDS_UP_TO, TREE_UP_TO = 40, 5000  # texts


def block(title: str, how: str, content: pd.DataFrame | Spec | None = None, **more: Any) -> Block:
    if isinstance(content, pd.DataFrame):
        return {"title": title, "how": how, "table": table_of(content), **more}
    return {"title": title, "how": how, **({"figure": content} if content else {}), **more}


def table_of(frame: pd.DataFrame) -> dict[str, Any]:
    columns = [[plain(value) for value in values.tolist()] for _, values in frame.items()]
    return {"columns": list(map(str, frame.columns)), "rows": list(zip(*columns, strict=True))}


def plain(value: Any) -> Any:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    if isinstance(value, float) and np.isfinite(value):
        return float(f"{value:.6g}")
    return value if isinstance(value, str | int) else str(value)


def grouping_column(metadata: pd.DataFrame) -> str | None:
    """The column most likely to sort the texts into kinds."""
    preferred = [found for name in ("genre", "author", "folder") if (found := find_name(name, metadata.columns))]
    for name in [*preferred, *(name for name in metadata.columns if not pd.api.types.is_numeric_dtype(metadata[name]))]:
        if metadata[name].notna().mean() > 0.5 and 2 <= len(labels_of(metadata, name).names) <= len(metadata) / 2:
            return name
    return None


def colorings(metadata: pd.DataFrame) -> dict[str, Any]:
    """For each column, every text's shade and the map's encoding of it."""
    found = {}
    for name in metadata.columns[:40]:
        try:
            values, encoding = shading(maps.shades_of(metadata, name), str(name))
        except TextkinError:  # nothing in it
            continue
        found[str(name)] = {"values": values, "encoding": encoding}
    return found


def corpus_views(space: Space, by: str | None) -> tuple[dict[str, list[Block]], list[str]]:
    """The views, and what their studies add to the method."""
    sample = space.take(np.sort(evenly(space.by_id, TREE_UP_TO)))
    thinned = f" This shows an even sample of {len(sample):,} texts." * (len(sample) < len(space))
    with silenced():
        placed = maps.map(space, "mds" if len(space) <= MDS_UP_TO else "tsne")
        clustered = tree(sample, label=by)
        views = {
            "map": _map(placed),
            "tree": _tree(clustered, thinned),
            "heatmap": _heatmap(sample, thinned),
            "outliers": _or_why_not("Outliers", lambda: _outliers(space, by)),
        }
    views["groups"] = _or_why_not("Groups", lambda: _groups(space, by))
    return views, [each.ran.steps[len(space.ran.steps)] for each in (placed, clustered)]


def _map(found: maps.Map) -> list[Block]:
    places = found.table[["x", "y"]].to_numpy()
    spec = points.scatter(found.table["document"], places, None, None, None, True, size=(640, 520))
    how = f"Each dot is a text, placed by {maps.METHODS[found.method]} so that alike texts lie close."
    return [block("Map", f"{how} {points.map_note(found)}", points.zoomable(spec))]


def _or_why_not(title: str, make: Callable[[], list[Block]]) -> list[Block]:
    try:
        return make()
    except TextkinError as error:
        return [block(title, str(error))]


def _tree(found: Tree, thinned: str) -> list[Block]:
    spec, is_folded = dendrogram.dendrogram(found)
    how = "Texts on one twig are alike, and the farther left two branches join, the more they differ."
    return [block("Tree", how + " Small branches are folded into one line each." * is_folded + thinned, spec)]


def _heatmap(space: Space, thinned: str) -> list[Block]:
    spec, run = matrices.heatmap_cells(heatmap(space))
    how = "Darker is closer, so a dark square on the diagonal is a family of texts."
    return [
        block(
            "Heatmap",
            how + f" Each cell is the mean over about {run:.0f} × {run:.0f} texts." * (run > 1) + thinned,
            spec,
            dense=True,
        )
    ]


def _groups(space: Space, by: str | None) -> list[Block]:
    if by is None:
        raise TextkinError(
            "No metadata column sorts these texts into groups. "
            f"Make the report with {option('metadata')} to compare groups."
        )
    found = groups(space, by)
    how = (
        f"{found.agreement:.0%} of texts have their nearest neighbor in their own group, "
        f"where chance would give {found.chance:.0%}. "
        f"Mean distance is {found.within:.3g} within groups and {found.between:.3g} between them (p = "
        f"{found.p_value:.2g})."
    )
    sizes = (
        "“Within” is the mean distance inside a group; “agreement” is the share of its texts whose nearest "
        "neighbor is in it."
    )
    return [
        block(f"Groups by {by}", how, spreads.group_matrices(found), dense=len(found.table) > 20),
        block("Each group", sizes, found.table),
    ]


def _outliers(space: Space, by: str | None) -> list[Block]:
    if by is None and space.is_standardized and space.measure.is_cosine:  # the mean of z-scores has no direction
        space = replace(space, recipe=replace(space.recipe, metric="euclidean"))
    found = outliers(space, by, top=25)
    columns = [
        name for name in ("document", "group", "distance", "neighbors_group", "more", "less") if name in found.table
    ]
    center = "their group's average" if by else "the corpus's average"
    center += f" by {found.ran.metric} distance"
    table = found.table[columns] if by else found.table[columns].drop(columns="group")
    return [
        block(
            "Outliers", f"These texts are farthest from {center}, having more of some words and less of others.", table
        ),
        block(
            "Distance to the average",
            "A box holds the middle half of the texts, and a dot is a text far outside it.",
            spreads.box_plots(found),
        ),
    ]


def authorship_view(case: Case) -> tuple[list[Block], str]:
    """The view, and its method in words."""
    ran = method_of_case(case)
    paragraphs = [ran.paragraph]

    def evaluation() -> list[Block]:
        found = evaluate_case(replace(case, questioned=case.questioned[:0]), ran, 5 if len(case.known) <= 1000 else 3)
        paragraphs.append(found.ran.paragraph)
        low, high = found.accuracy_interval
        how = (
            f"With its own {case.labels.title} hidden, {found.accuracy:.1%} of the known texts get it back "
            f"({found.design}; 95% interval {low:.0%} to {high:.0%}). Errors lie off the diagonal."
        )
        return [
            block("How well it works", how, verdicts.confusion_cells(found) if len(found.confusion) <= 100 else None),
            block("Misattributed", "These known texts were given another label.", found.misattributed),
            block(
                "Each label",
                "Recall is the share of a label's texts that are found; precision, "
                "the share given to it that are its own.",
                found.table,
            ),
        ]

    blocks = []
    if len(case.questioned):
        table = attribute_case(case, ran, top=1).drop(columns=["rank", "score"])
        how = (
            "The probability assumes that a candidate wrote it. (+) marks a word that the text uses much, "
            "and (−) one that it avoids."
        )
        blocks.append(
            block("Questioned texts", how, table if table["caution"].any() else table.drop(columns="caution"))
        )
    blocks += _or_why_not("How well it works", evaluation)
    return blocks, f"Attribution: {paragraphs[-1]}"
