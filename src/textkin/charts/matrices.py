"""Square tables in color: distances, confusion, agreement."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from textkin.charts.theme import CHOSEN, NO_VALUE, Spec, category, data, number, titled, tooltip
from textkin.core.wording import printable, shortened
from textkin.exploring.heatmap import Heatmap

_MOST_NUMBERED = 12  # rows; a larger table has no room for its numbers


def matrix(frame: pd.DataFrame, rows: str | None, columns: str | None, legend: str, digits: str = ".3~g") -> Spec:
    """Darker is more, or for distances, closer. Small tables show their numbers."""
    cells = frame.set_axis(frame.index.map(str)).set_axis(frame.columns.map(str), axis=1).rename_axis("row")
    long = pd.DataFrame(
        {
            "row": cells.index.repeat(cells.shape[1]),
            "column": np.tile(cells.columns, len(cells)),
            "value": cells.to_numpy().ravel(),
        }
    )
    is_small = max(frame.shape) <= _MOST_NUMBERED
    step = 46 if is_small else 13
    scale = {"domain": list(map(printable, cells.index))}, {"domain": list(map(printable, cells.columns))}
    position = {
        "y": category("row", rows, scale=scale[0]),
        "x": category("column", columns, scale=scale[1], axis={"labelAngle": -90 + 50 * is_small}),
    }
    color = number(
        "value",
        legend,
        # A large table leaves its zeros white, and a count of 1 must show beside them.
        scale={"range": ["#F2F7FB" if is_small else "#A9CCE8", "#4A94C8", "#08306B"], "reverse": legend == "distance"},
        legend=None if is_small else {},
    )
    shown = long.dropna() if is_small else long[long["value"].fillna(0) != 0]
    layers: list[Spec] = [
        {
            "mark": {"type": "rect", "stroke": "white", "strokeWidth": 0.5},
            "encoding": {
                "color": color,
                "tooltip": tooltip(row=rows or "row", column=columns or "column", value=legend),
            },
        }
    ]
    if is_small:
        middle = np.nan_to_num((shown["value"].min() + shown["value"].max()) / 2)
        ink = {
            "condition": {"test": f"datum.value {'<' if legend == 'distance' else '>'} {middle}", "value": "white"},
            "value": "#222",
        }
        layers.append(
            {
                "mark": {"type": "text", "fontSize": 11},
                "encoding": {"text": number("value", format=digits), "color": ink},
            }
        )
    return {
        "data": data(shown),
        "width": {"step": step},
        "height": {"step": 30 if is_small else step},
        "encoding": position,
        "layer": layers,
    }


def averaging_note(run: float) -> str:
    if run < 2:
        return "Some rows and columns are the mean of two texts." * (run > 1)
    return f"Each cell is the mean over about {run:.0f} × {run:.0f} texts."


def heatmap_chart(found: Heatmap) -> Spec:
    spec, run = heatmap_cells(found)
    note = f"Darker is closer. {averaging_note(run)}"
    return titled(
        spec, f"The {found.ran.metric} distances of {len(found.table):,} texts, ordered by {found.order}", note
    )


def heatmap_cells(found: Heatmap, titles: Mapping[Any, str] | None = None) -> tuple[Spec, float]:
    """The chart, and how many texts a row stands for. Texts go by their `titles`, if those are given."""
    means, starts = found.cells()
    size, is_named = len(starts), len(starts) == len(found.table)
    ids = [printable(str(id)) for id in found.table.index[starts]]
    bands = [] if found._labels is None else [printable(name or NO_VALUE) for name in found._labels[starts]]
    step = float(np.clip(620 // size, 9, 28)) if is_named else 6.0
    names = dict(enumerate(ids)) if is_named else _band_names(bands, 12 / step)
    if is_named and titles:
        names = {row: printable(shortened(titles[id], 32)) for row, id in enumerate(found.table.index)}
    axis = {
        "values": list(names),
        "labelFontWeight": {"expr": "ids[datum.value] === chosen ? 'bold' : 'normal'"},
        "labelExpr": "names[datum.value]",
        "labelFontSize": min(11, step - 1) if is_named else 11,
    }
    place = {"type": "ordinal", "title": None, "scale": {"domain": list(range(size))}}
    rows, columns = np.divmod(np.arange(size * size), size)
    cells = pd.DataFrame({"row": rows, "column": columns, "value": means.ravel()}).dropna()
    low, high = np.quantile(cells["value"], [0.005, 0.995]).tolist()
    # A cell of several texts has no id, so that a page cannot take it for one of them.
    source, hints = ("ids", {"id": "text", "other": "and"}) if is_named else ("bands", {"of": "among", "to": "and"})
    squares = {
        "data": data(cells),
        "transform": [
            {"calculate": f"{source}[datum.{side}]", "as": field}
            for side, field in zip(("row", "column"), hints, strict=True)
        ],
        "mark": {"type": "rect", "aria": False},
        "encoding": {
            "y": place | {"field": "row", "axis": axis},
            "x": place | {"field": "column", "axis": axis | {"labelAngle": -90}},
            "color": number("value", "distance", scale={"scheme": "viridis", "domain": [low, high], "clamp": True}),
            "tooltip": tooltip(**hints, value="distance"),
        },
    }
    edges = data({"at": [step * row for row in range(1, len(bands)) if bands[row] != bands[row - 1]]})
    line, at, across = (
        {"type": "rule", "color": "white", "strokeWidth": 0.7},
        {"value": {"expr": "datum.at"}},
        {"value": step * size},
    )
    lines = [
        {"data": edges, "mark": line, "encoding": {side: at, other: {"value": 0}, f"{other}2": across}}
        for side, other in (("x", "y"), ("y", "x"))
    ]
    known = {"names": [names.get(row, "") for row in range(size)], "ids": ids if is_named else [], "bands": bands}
    params = [*({"name": name, "value": value} for name, value in known.items()), CHOSEN]
    spec = {"params": params, "width": step * size, "height": step * size, "layer": [squares, *lines]}
    return spec, len(found.table) / size


def _band_names(bands: list[str], least_gap: float) -> dict[int, str]:
    """A name in the middle of each group's rows, where there is room."""
    names: dict[int, str] = {}
    row = 0
    for name, run in groupby(bands):
        length = len(list(run))
        if not names or row + length // 2 - max(names) >= least_gap:
            names[row + length // 2] = name
        row += length
    return names
