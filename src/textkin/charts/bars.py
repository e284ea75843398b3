"""Ranked bars: terms, neighbors, keywords."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from textkin.charts.theme import COLORS, FIRST, SECOND, Spec, category, data, number, palette, titled, tooltip
from textkin.core.results import method_of
from textkin.exploring.keywords import TITLES

_BARS = 20


def bars(
    names: Any, values: Any, axis: str | None, color: str = FIRST, heading: str | None = None, width: int = 260
) -> Spec:
    rows = {"name": _names(names), "value": list(values)}
    encoding = {
        "y": category("name"),
        "x": number("value", axis, axis={"tickCount": 4}),
        "tooltip": tooltip(name="name", value=axis or "value"),
    }
    spec = {
        "data": data(rows),
        "width": width,
        "height": {"step": 17},
        "mark": {"type": "bar", "color": color},
        "encoding": encoding,
    }
    return (
        spec
        if heading is None
        else titled(spec, heading) | {"title": titled({}, heading)["title"] | {"fontSize": 12, "offset": 4}}
    )


def _names(names: Iterable[object]) -> list[str]:
    return [str(name).replace(" ", "\u00a0") for name in names]


def explain_chart(table: pd.DataFrame) -> Spec:
    facts = table.attrs
    joins, parts = (table[table[side] > 0].nlargest(_BARS, side) for side in ("joins", "parts"))
    sides = [
        bars(joins["term"], joins["joins"], "contribution", FIRST, "What joins them"),
        bars(parts["term"], parts["parts"], "contribution", SECOND, "What parts them"),
    ]
    if (amounts := parts.filter(regex="^(percent|value)_[ab]$")).shape[1] == 2:
        ids = [str(facts["a"]), str(facts["b"])]
        owners = [ids[side] for side in amounts.sort_index(axis=1).to_numpy().argmax(axis=1)]
        sides[1]["data"] = data({"name": _names(parts["term"]), "value": list(parts["parts"]), "owner": owners})
        sides[1]["encoding"]["color"] = category("owner", "More in", scale=palette(ids, COLORS[1:3]))
    return titled(
        {"hconcat": sides},
        f"{facts['a']} and {facts['b']}",
        f"{method_of(table).metric} distance {facts['distance']:.4g}",
    )


def passage_pairs_chart(table: pd.DataFrame) -> Spec:
    top, facts = table.nlargest(_BARS, "contribution"), table.attrs
    a, b = ([" ".join(passage.split())[:40] for passage in top[side]] for side in ("passage_a", "passage_b"))
    names = [f"{rank}. {one}… | {other}…" for rank, (one, other) in enumerate(zip(a, b, strict=True), 1)]
    note = f"The pairs of passages that add most to their similarity of {facts['similarity']:.4g}."
    return titled(bars(names, top["contribution"], "contribution"), f"{facts['a']} and {facts['b']}", note)


def neighbors_chart(table: pd.DataFrame) -> Spec:
    table = table.dropna(subset="neighbor")
    panels = [
        bars(own["neighbor"], own["distance"], "distance", heading=f"Nearest to {id}")
        for id, own in table.groupby("document", sort=False)
    ]
    return panels_chart(panels, "Nearest neighbors", "A shorter bar is a closer text.")


def terms_chart(table: pd.DataFrame) -> Spec:
    groups = table.groupby("document", sort=False) if "document" in table else [("The corpus", table)]
    panels = [bars(own["term"][:50], own["weight"][:50], "weight", heading=str(id)) for id, own in groups]
    return panels_chart(panels, "Top terms", method_of(table).steps[-1])


def keywords_chart(table: pd.DataFrame) -> Spec:
    facts, sides = table.attrs, []
    for name, color, sign in ((facts["group"], FIRST, 1), (facts["against"], SECOND, -1)):
        top = table.assign(score=sign * table["score"]).query("score > 0").nlargest(_BARS, "score")
        sides.append(bars(top["term"], top["score"], TITLES[facts["method"]], color, f"Typical of {name}"))
    return titled(
        {"hconcat": sides, "resolve": {"scale": {"x": "shared"}}}, f"{facts['group']} against {facts['against']}"
    )


def dimensions_chart(table: pd.DataFrame) -> Spec:
    panels = []
    for dimension, own in table.groupby("dimension"):
        own = own.head(_BARS).sort_values("loading", ascending=False)
        panels.append(bars(own["term"], own["loading"], "loading", heading=f"Dimension {dimension}", width=150))
        panels[-1]["transform"] = [{"calculate": "datum.value < 0 ? 'negative' : 'positive'", "as": "side"}]
        panels[-1]["encoding"]["color"] = category("side", scale=palette(["positive", "negative"]), legend=None)
    return panels_chart(panels, "The words of each LSA dimension", "Words of opposite sign mark opposite ends.")


def panels_chart(panels: list[Spec], title: str, note: str) -> Spec:
    shown = panels[:12]
    return titled(
        {"concat": shown, "columns": 3}, title, note + f" The first 12 of {len(panels):,}." * (len(panels) > 12)
    )
