"""Maps and networks: points with labels that never overlap."""

from typing import Any

import numpy as np
import pandas as pd

from textkin.charts.layout import force_layout, place_labels
from textkin.charts.theme import FAINT, INK, SECOND, Spec, data, number, shading, titled, tooltip
from textkin.core.arrays import Array
from textkin.exploring.maps import METHODS, Map
from textkin.exploring.network import Network

WIDTH, HEIGHT = 720, 540
_LOADINGS = 24


def map_chart(found: Map) -> Spec:
    table = found.table
    spec = scatter(
        table["document"],
        table[["x", "y"]].to_numpy(),
        found._shades,
        found.color,
        found.axes,
        found.method != "axes",
        _marks(found),
    )
    title = f"{len(table):,} texts by {METHODS.get(found.method) or ' and '.join(found.axes)}"
    is_named = found.method != "axes" and len(found.regions) > 0
    return titled(spec, title, map_note(found) + " Words in bold set apart the texts around them." * is_named)


def map_note(found: Map) -> str:
    if found.method == "axes":
        return "Texts that lie close are alike on these two axes, and need not be so otherwise."
    return f"Distances here correlate {found.kept:.2f} with the true {found.ran.metric} ones; 1 would be perfect."


def _marks(found: Map) -> pd.DataFrame:
    """Centroids, topics, and the strongest loadings stretched to the size of the cloud."""
    marks = [pd.DataFrame({"text": [], "x": [], "y": [], "kind": []})]
    if found.centroids is not None:
        marks.append(found.centroids.rename(columns={"group": "text"}).astype({"text": str}).assign(kind="centroid"))
    if found.method != "axes" and len(found.regions):
        marks.append(found.regions.rename(columns={"label": "text"}).assign(kind="region"))
    if found.loadings is not None:
        top = found.loadings.head(_LOADINGS)
        stretch = min(found.table[axis].abs().max() / (top[axis].abs().max() or 1e-300) for axis in "xy")
        marks.append(
            pd.DataFrame(
                {
                    "text": top["term"].astype(str),
                    "x": top["x"] * stretch * 0.8,
                    "y": top["y"] * stretch * 0.8,
                    "kind": "term",
                }
            )
        )
    return pd.concat(marks, ignore_index=True).dropna()


def scatter(
    ids: pd.Series,
    points: Array,
    shades: pd.Series | None,
    color: str | None,
    axes: tuple[str, str] | None,
    same_scale: bool,
    marks: pd.DataFrame | None = None,
    size: tuple[int, int] = (WIDTH, HEIGHT),
) -> Spec:
    """The first layer has the texts, and the last the labels that there is room for."""
    marks = pd.DataFrame({"text": [], "x": [], "y": [], "kind": []}) if marks is None else marks
    everything = np.vstack([marks[["x", "y"]].to_numpy(np.float64), points])
    low, high = _domain(everything, same_scale, size)
    position = {
        axis: number(
            axis,
            axes and axes[n],
            scale={"domain": [float(low[n]), float(high[n])], "nice": False, "zero": False},
            axis=axes and {"tickCount": 6, "format": "~r"},
        )
        for n, axis in enumerate("xy")
    }
    values, looks = shading(shades, color)
    rows: dict[str, Any] = {"id": ids.astype(str).tolist(), "x": points[:, 0], "y": points[:, 1]} | (
        {"shade": values} if values else {}
    )
    area = float(np.clip(9000 / len(points) ** 0.8, 12, 70))
    dots = {
        "type": "point",
        "filled": True,
        "size": area,
        "opacity": 1,
        "fillOpacity": 0.85 if len(points) < 500 else 0.6,
    }
    hints = tooltip(id="text", **({"shade": color or ""} if values else {}))
    layers: list[Spec] = [{"name": "texts", "data": data(rows), "mark": dots, "encoding": looks | {"tooltip": hints}}]
    styles = {
        "centroid": {
            "type": "point",
            "shape": "M-1,-1L1,1M-1,1L1,-1",
            "size": 150,
            "strokeWidth": 3,
            "color": INK,
            "opacity": 1,
        },
        "term": {
            "type": "point",
            "shape": "M-1,0L1,0M0,-1L0,1",
            "size": 40,
            "strokeWidth": 1.5,
            "color": SECOND,
            "opacity": 1,
        },
    }
    layers += [{"data": data(own), "mark": styles[kind]} for kind, own in marks.groupby("kind") if kind in styles]

    texts, kinds = [*marks["text"], *rows["id"]], np.array([*marks["kind"], *["text"] * len(points)])
    pixels = (everything - low) / (high - low) * size
    pixels[:, 1] = size[1] - pixels[:, 1]
    placed = place_labels(texts, pixels, size, np.sqrt(area) / 2, first=len(marks))
    chosen = placed.index.to_numpy(int)
    labels = placed.assign(
        id=[texts[n] if kinds[n] == "text" else None for n in chosen],
        text=[texts[n] for n in chosen],
        x=everything[chosen, 0],
        y=everything[chosen, 1],
        kind=kinds[chosen],
    )
    lettering = {key: {"expr": f"datum.{key}"} for key in ("dx", "dy", "align")}
    for kind, style in (
        ("text", {}),
        ("term", {"color": SECOND, "fontStyle": "italic"}),
        ("centroid", {"fontWeight": "bold"}),
        ("region", {"fontWeight": "bold"}),
    ):
        if kind in kinds:
            mark = {"type": "text", "baseline": "middle", **lettering, **style}
            layer: Spec = {"data": data(labels[labels["kind"] == kind]), "encoding": {"text": {"field": "text"}}}
            halo = mark | {"stroke": "white", "strokeWidth": 4, "strokeJoin": "round"}
            layers += [layer | {"mark": each} for each in ([mark] if kind == "text" else [halo, mark])]
    return {"width": size[0], "height": size[1], "encoding": position, "layer": layers}


def _domain(points: Array, same_scale: bool, size: tuple[int, int]) -> tuple[Array, Array]:
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    spans = 1.12 * (high - low)
    if same_scale:  # a distance must look the same in every direction
        spans = (spans / size).max() * np.array(size)
    spans[spans == 0] = 1
    return (low + high - spans) / 2, (low + high + spans) / 2


def network_chart(found: Network) -> Spec:
    ids, edges = pd.Index(found.nodes["Id"]), found.table
    left, right = ids.get_indexer(edges["Source"]), ids.get_indexer(edges["Target"])
    weights = edges["Weight"].to_numpy() / edges["Weight"].to_numpy().max(initial=1)
    points = force_layout(len(ids), left, right, weights, found.recipe.seed)
    spec = scatter(found.nodes["Id"], points, found._shades, found.color, None, False, size=(760, 640))
    ends = {
        "x": points[left, 0],
        "y": points[left, 1],
        "x2": points[right, 0],
        "y2": points[right, 1],
        "weight": weights,
    }
    widths = number("weight", scale={"domain": [0, 1], "range": [0.2, 3 if len(ids) < 300 else 0.8]}, legend=None)
    lines = {"x2": {"field": "x2"}, "y2": {"field": "y2"}, "strokeWidth": widths}
    spec["layer"].insert(
        0, {"data": data(ends), "mark": {"type": "rule", "color": FAINT, "opacity": 0.8}, "encoding": lines}
    )
    return titled(
        spec,
        f"{len(ids):,} texts and their nearest neighbors",
        "A thicker line is a firmer link. Only the lines carry meaning, not the positions.",
    )
