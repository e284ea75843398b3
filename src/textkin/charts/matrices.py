"""Square tables in color: distances, confusion, agreement."""

from itertools import groupby

import numpy as np
import pandas as pd

from textkin.charts.theme import CHOSEN, NO_VALUE, Spec, category, data, number, titled, tooltip
from textkin.core.wording import printable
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
        scale={"range": ["#F2F7FB", "#6BAED6", "#08306B"], "reverse": legend == "distance"},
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


def heatmap_chart(found: Heatmap) -> Spec:
    spec, run = heatmap_cells(found)
    note = "Darker is closer." + (f" Each cell is the mean over about {run:.0f} × {run:.0f} texts." if run > 1 else "")
    return titled(
        spec, f"The {found.ran.metric} distances of {len(found.table):,} texts, ordered by {found.order}", note
    )


def heatmap_cells(found: Heatmap) -> tuple[Spec, float]:
    """The chart, and how many texts a row stands for."""
    means, starts = found.cells()
    size, ids = len(starts), [printable(str(id)) for id in found.table.index[starts]]
    rows, columns = np.divmod(np.arange(size * size), size)
    cells = pd.DataFrame({"row": rows, "column": columns, "value": means.ravel()}).dropna()
    is_named = size == len(found.table)
    step = float(np.clip(620 // size, 9, 28)) if is_named else 6.0
    names = dict(enumerate(ids)) if is_named else _block_names(found, starts, 12 / step)
    weight = {"expr": "ids[datum.value] === chosen ? 'bold' : 'normal'"}
    axis = {
        "values": list(names),
        "labelFontWeight": weight,
        "labelExpr": "names[datum.value]",
        "labelFontSize": min(11, step - 1) if is_named else 11,
    }
    low, high = np.quantile(cells["value"], [0.005, 0.995]).tolist()
    color = number("value", "distance", scale={"scheme": "viridis", "domain": [low, high], "clamp": True})
    return {
        "params": [
            {"name": "names", "value": [names.get(row, "") for row in range(size)]},
            {"name": "ids", "value": ids},
            CHOSEN,
        ],
        "data": data(cells),
        "transform": [{"calculate": "ids[datum.row]", "as": "id"}, {"calculate": "ids[datum.column]", "as": "other"}],
        "width": step * size,
        "height": step * size,
        "mark": {"type": "rect"},
        "encoding": {
            "y": {
                "field": "row",
                "type": "ordinal",
                "title": None,
                "axis": axis,
                "scale": {"domain": list(range(size))},
            },
            "x": {
                "field": "column",
                "type": "ordinal",
                "title": None,
                "axis": axis | {"labelAngle": -90},
                "scale": {"domain": list(range(size))},
            },
            "color": color,
            "tooltip": tooltip(id="text" if is_named else "from", other="and", value="distance"),
        },
    }, len(found.table) / size


def _block_names(found: Heatmap, starts: np.ndarray, least_gap: float) -> dict[int, str]:
    """A name in the middle of each group's rows, where there is room."""
    names: dict[int, str] = {}
    row = 0
    for name, run in groupby([] if found._labels is None else found._labels[starts]):
        length = len(list(run))
        if not names or row + length // 2 - max(names) >= least_gap:
            names[row + length // 2] = printable(name or NO_VALUE)
        row += length
    return names
