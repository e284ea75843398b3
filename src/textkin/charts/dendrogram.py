"""Trees, drawn from left to right with one line of text for each leaf."""

import heapq
from collections import Counter

import pandas as pd

from textkin.charts.theme import CHOSEN, SOFT_INK, Spec, data, number, shading, titled, tooltip
from textkin.exploring.hierarchy import Hierarchy
from textkin.exploring.trees import Tree

MOST_LEAVES, FOLDED_LEAVES = 200, 70
_ROW, _WIDTH = 13, 420


def tree_chart(found: Tree) -> Spec:
    spec, is_folded = dendrogram(found)
    title = f"Consensus of {found.trees} trees" if found.trees > 1 else f"Tree of {len(found.ids):,} texts"
    notes = [f"By {found.method} linkage on {found.ran.metric} distances."]
    notes += ["A number is the percent of the trees that have that branch."] * (found.trees > 1)
    notes += ["Small branches are folded into one line each."] * is_folded
    return titled(spec, title, " ".join(notes))


def dendrogram(found: Tree) -> tuple[Spec, bool]:
    shape = found._hierarchy
    children = _unfolded(shape) if len(found.ids) > MOST_LEAVES else shape.children
    order = Hierarchy(children, shape.root).top_down()
    tips = [node for node in order if not children[node]]
    y = {node: float(row) for row, node in enumerate(tips)}
    x: dict[int, float] = dict.fromkeys(tips, 0.0)
    lines = []
    for node in reversed(order):
        if below := children[node]:
            x[node] = 1 + max(x[child] for child in below) if shape.heights is None else float(shape.heights[node])
            y[node] = (y[below[0]] + y[below[-1]]) / 2
            lines += [
                (x[node], y[below[0]], x[node], y[below[-1]]),
                *((x[node], y[each], x[each], y[each]) for each in below),
            ]

    column = "label" if "label" in found.table else "cluster" if "cluster" in found.table else None
    leaves = _tips(found, [shape.leaves(tip) for tip in tips], column).assign(x=0, y=[y[tip] for tip in tips])
    shades = leaves["shade"].astype("category").cat.rename_categories(str) if column else None
    leaves["shade"], looks = shading(shades, found.label or "cluster")
    if looks:
        looks["color"]["legend"]["orient"] = "left"  # the names are on the right

    axis = None if shape.heights is None else {"orient": "top", "grid": False, "tickCount": 5}
    position = {
        "x": number("x", "distance at which branches join", scale={"reverse": True, "nice": False}, axis=axis),
        "y": number("y", scale={"domain": [len(tips) - 0.5, -0.8], "nice": False, "zero": False}, axis=None),
    }
    branches = {"type": "rule", "color": SOFT_INK, "strokeCap": "square"}
    names = {
        "type": "text",
        "align": "left",
        "dx": 9,
        "fontSize": 11,
        "fontWeight": {"expr": "datum.id === chosen ? 'bold' : 'normal'"},
    }
    layers = [
        {
            "data": data(pd.DataFrame(lines, columns=["x", "y", "x2", "y2"])),
            "mark": branches,
            "encoding": {"x2": {"field": "x2"}, "y2": {"field": "y2"}},
        },
        {
            "data": data(leaves),
            "mark": {"type": "point", "filled": True, "size": 50 if column else 12, "opacity": 1},
            "encoding": looks,
        },
        {
            "name": "texts",
            "data": data(leaves),
            "mark": names,
            "encoding": {"text": {"field": "text"}, "tooltip": tooltip(id="text")},
        },
    ]
    if supports := [
        (x[n], y[n], f"{100 * share:.0f}") for n, share in (shape.supports or {}).items() if children[n] and n in x
    ]:
        numbers = {"type": "text", "align": "right", "dx": -2, "dy": -5, "fontSize": 8, "color": SOFT_INK}
        layers.append(
            {
                "data": data(pd.DataFrame(supports, columns=["x", "y", "text"])),
                "mark": numbers,
                "encoding": {"text": {"field": "text"}},
            }
        )
    width = _WIDTH if shape.heights is not None else max(_WIDTH, 20 * x[shape.root])
    return {
        "params": [CHOSEN],
        "width": width,
        "height": _ROW * len(tips),
        "encoding": position,
        "layer": layers,
    }, children is not shape.children


def _tips(found: Tree, branches: list[list[int]], column: str | None) -> pd.DataFrame:
    """A line for each text, or for each folded branch."""
    table = found.table
    shades = table[column or "document"]
    if column == "cluster" and "cluster_label" in table:
        shades = shades.astype(str).str.rjust(len(str(shades.max())), "\u2007") + ": " + table["cluster_label"]
    shade_of = dict(zip(table["document"], shades, strict=True))
    is_folded = len(branches) < len(found.ids)
    rows = []
    for leaves, words in zip(branches, found.names_of(branches) if is_folded else [""] * len(branches), strict=True):
        members = [found.ids[leaf] for leaf in leaves]
        shade, count = Counter(shade_of[id] for id in members).most_common(1)[0]
        text = f"{len(members):,} texts" + (f": {words}" if words else f", such as {members[0]}")
        text += f"; {count / len(members):.0%} {shade}" if column == "label" and not pd.isna(shade) else ""
        rows.append((str(members[0]), str(members[0]) if len(members) == 1 else text, shade))
    return pd.DataFrame(rows, columns=["id", "text", "shade"])


def _unfolded(shape: Hierarchy) -> list[list[int]]:
    """The top of a large tree: branches are opened, highest or largest first, until the page is full."""
    sizes: dict[int, int] = {}
    for node in reversed(shape.top_down()):
        sizes[node] = sum(sizes[child] for child in shape.children[node]) or 1
    urgency = sizes if shape.heights is None else shape.heights
    children: list[list[int]] = [[] for _ in shape.children]
    closed = [(0.0, shape.root)]
    while len(closed) < FOLDED_LEAVES and shape.children[closed[0][1]]:
        _, node = heapq.heappop(closed)
        children[node] = (
            sorted(shape.children[node], key=sizes.__getitem__)[-MOST_LEAVES:]
            if len(shape.children[node]) > MOST_LEAVES
            else shape.children[node]
        )
        for child in children[node]:
            heapq.heappush(closed, (-urgency[child] - 1e-300 if shape.children[child] else 0, child))
    return children
