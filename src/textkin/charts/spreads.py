"""How distances are spread: over all pairs, within and between groups, and from metric to metric."""

import pandas as pd

from textkin.charts.bars import bars
from textkin.charts.matrices import matrix
from textkin.charts.theme import (
    CHOSEN,
    FAINT,
    FIRST,
    INK,
    Spec,
    category,
    data,
    number,
    palette,
    titled,
    tooltip,
)
from textkin.core.results import method_of
from textkin.exploring.compare import Comparison
from textkin.exploring.groups import Groups
from textkin.exploring.heatmap import distribution, pairs_in
from textkin.exploring.outliers import Outliers
from textkin.measuring.percentile import sampled_pairs
from textkin.weighting.space import Space

MOST_GROUPS = 60


def distances_chart(table: pd.DataFrame) -> Spec:
    counted = distribution(pairs_in(table))
    note = f"The median is {counted.attrs['median']:.4g}. Pairs far to the left are unusually alike."
    return titled(
        _histogram(counted, method_of(table).metric, 300),
        f"The distances of {counted['pairs'].sum():,} pairs",
        note,
    )


def sampled_distances(space: Space) -> Spec:
    return _histogram(distribution(sampled_pairs(space.measure, space.by_id)[2]), space.ran.metric, 130)


def _histogram(counted: pd.DataFrame, metric: str, height: int) -> Spec:
    encoding = {
        "x": number("from", f"{metric} distance", bin="binned", axis={"tickCount": 8, "grid": False}),
        "x2": {"field": "to"},
        "y": number("pairs", "pairs"),
    }
    return {
        "data": data(counted),
        "width": 560,
        "height": height,
        "mark": {"type": "bar", "binSpacing": 1},
        "encoding": encoding,
    }


def groups_chart(found: Groups) -> Spec:
    note = f"{found.agreement:.0%} of nearest neighbors are in the same group; chance would give {found.chance:.0%}."
    cut = f" The {MOST_GROUPS} largest groups are shown." * (len(found.table) > MOST_GROUPS)
    return titled(group_matrices(found), f"Groups by {found.by}", note + cut)


def group_matrices(found: Groups) -> Spec:
    largest = found.table.nlargest(MOST_GROUPS, "texts").sort_index()["group"]
    panels = [
        titled(
            matrix(found.mean_distances.loc[largest, largest], None, None, "distance"), "Mean distance between texts"
        ),
        titled(
            matrix(found.confusion.loc[largest, largest], "text", "its nearest neighbor", "texts", "d"),
            "Nearest neighbors",
        ),
    ]
    for panel in panels:
        panel["title"]["fontSize"] = 12
    return {
        "hconcat" if len(largest) <= 5 else "vconcat": panels,
        "spacing": 40,
        "resolve": {"scale": {"color": "independent"}},
    }


def outliers_chart(found: Outliers) -> Spec:
    note = "A box holds the middle half of a group's texts. A dot is a text beyond the whiskers."
    cut = f" The first {MOST_GROUPS} groups are shown." * (len(found.boxes) > MOST_GROUPS)
    return titled(box_plots(found), f"The {found.ran.metric} distance to the centroid", note + cut)


def box_plots(found: Outliers) -> Spec:
    boxes = found.boxes.head(MOST_GROUPS)
    is_own = (boxes["group"] == boxes["centroid"]).all()
    rows = pd.concat(
        [
            boxes,
            found.beyond[found.beyond["group"].isin(boxes["group"])]
            .rename(columns={"document": "id"})
            .astype({"id": str}),
        ]
    )
    rows["whose"] = (rows["group"] == rows["centroid"]).map({True: "its own centroid", False: "another centroid"})
    rows["centroid"] = "To each group's own centroid" if is_own else "To the centroid of " + rows["centroid"]
    color = category(
        "whose",
        scale=palette(["its own centroid", "another centroid"], (FIRST, FAINT)),
        legend=None if is_own else {"orient": "top"},
    )

    def at(field: str) -> Spec:
        return number(field, "distance", scale={"zero": False})

    layers = [
        {"mark": {"type": "rule", "color": INK}, "encoding": {"x": at("low"), "x2": {"field": "high"}}},
        {"mark": {"type": "bar", "size": 12}, "encoding": {"x": at("first"), "x2": {"field": "third"}, "color": color}},
        {
            "mark": {"type": "tick", "color": INK, "size": 16, "thickness": 2, "opacity": 1},
            "encoding": {"x": at("median")},
        },
        {
            "name": "texts",
            "mark": {"type": "point", "color": INK, "size": {"expr": "datum.id === chosen ? 200 : 28"}},
            "encoding": {"x": at("distance"), "tooltip": tooltip(id="text", distance="distance")},
        },
    ]
    panel = {
        "width": 480,
        "height": {"step": 20},
        "encoding": {"y": category("group")},
        "layer": layers if rows["distance"].notna().any() else layers[:-1],
    }
    header = {"labelOrient": "top", "labelAngle": 0, "labelAnchor": "start"}
    return {
        "params": [CHOSEN],
        "data": data(rows),
        "facet": {"row": category("centroid", header=header)},
        "spec": panel,
    }


def comparison_chart(found: Comparison) -> Spec:
    titles = {
        "survival": "Neighbors that survive resampling",
        "label_agreement": "Neighbors with the same label",
        "length_gap": "Following the gap in length",
    }
    scores = [
        bars(found.table["metric"], found.table[name], None, heading=title, width=170)
        for name, title in titles.items()
        if name in found.table
    ]
    for panel in scores:
        panel["encoding"]["x"]["scale"] = {"domainMax": 1}
    agreement = titled(matrix(found.rank_agreement, None, None, "agreement", ".2f"), "Agreement of rankings (Spearman)")
    agreement["title"]["fontSize"] = 12
    subject = "the corpus" if found.query is None else str(found.query)
    return titled({"vconcat": [{"hconcat": scores}, agreement], "spacing": 28}, f"Metrics compared on {subject}")
