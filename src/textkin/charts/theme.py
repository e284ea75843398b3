"""The one look of every chart, and the pieces that charts are built from."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from rich.cells import cell_len

from textkin.core.wording import printable

Spec = dict[str, Any]

# Okabe and Ito's colors, which stay apart for color-blind readers, with their orange moved toward yellow and away
# from their vermilion. Shapes multiply them.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E0B800", "#56B4E9", "#6B6B6B")
SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right", "triangle-left")
FIRST, SECOND, FAINT, INK, SOFT_INK = COLORS[0], COLORS[1], "#C4C4C4", "#222222", "#5C5C5C"
# What the report swaps in on a dark page.
DARK = {
    "white": "#16191D",
    INK: "#E8E8E6",
    SOFT_INK: "#A3AAB2",
    FAINT: "#565D65",
    "#ECECEC": "#262B30",
    FIRST: "#3D9BD6",
    COLORS[6]: "#A0A0A0",
}
CHOSEN = {"name": "chosen", "value": None}  # the id that a page has selected
LABEL_SIZE = 10
OTHER, NO_VALUE = "(others)", "(no value)"
_MOST_CATEGORIES = len(COLORS) * len(SHAPES)

CONFIG: Spec = {
    "font": "Helvetica, Arial, sans-serif",
    "background": "white",
    "padding": 14,
    "view": {"stroke": None},
    "title": {
        "anchor": "start",
        "fontSize": 15,
        "color": INK,
        "subtitleColor": SOFT_INK,
        "subtitleFontSize": 11,
        "offset": 12,
    },
    "axis": {
        "labelLimit": 0,
        "labelFontSize": 11,
        "titleFontSize": 11,
        "titleFontWeight": "normal",
        "titlePadding": 8,
        "maxExtent": 5000,
        "labelColor": INK,
        "titleColor": SOFT_INK,
        "gridColor": "#ECECEC",
        "domainColor": FAINT,
        "tickColor": FAINT,
    },
    "axisBand": {"ticks": False, "domain": False, "labelPadding": 6},
    "legend": {
        "labelLimit": 0,
        "titleLimit": 0,
        "symbolLimit": 0,
        "labelFontSize": 11,
        "labelColor": INK,
        "titleColor": SOFT_INK,
    },
    "header": {"labelLimit": 0, "labelFontSize": 12, "labelFontWeight": "bold", "labelColor": INK},
    "text": {"color": INK, "fontSize": LABEL_SIZE},
    "mark": {"color": FIRST},
    "range": {"category": list(COLORS), "ramp": {"scheme": "viridis"}, "heatmap": {"scheme": "viridis"}},
}


def titled(spec: Spec, title: str, *notes: str) -> Spec:
    lines = [line for note in notes for line in textwrap.wrap(printable(note), 110)]
    return {"title": {"text": textwrap.wrap(printable(title), 80) or [""], "subtitle": lines}, **spec}


def captioned(spec: Spec, caption: str) -> Spec:
    """With the method under the title, so that a figure that travels alone still says how it was made."""
    lines = [*spec["title"]["subtitle"], *textwrap.wrap(printable(caption), 110, max_lines=6)]
    return spec | {"title": spec["title"] | {"subtitle": lines}}


def data(frame: pd.DataFrame | dict[str, Any]) -> Spec:
    """Rows for a chart. Field names are always ours, so that no user's text is read as an expression."""
    frame = pd.DataFrame(frame)
    columns = [[_plain(value) for value in values.tolist()] for _, values in frame.items()]
    return {"values": [dict(zip(frame.columns, row, strict=True)) for row in zip(*columns, strict=True)]}


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return printable(value)
    if value is None or value is pd.NA or value != value:
        return None
    return float(f"{value:.6g}") if isinstance(value, float) else value


def number(field: str, title: str | None = None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title and printable(title), **more}


def category(field: str, title: str | None = None, **more: Any) -> Spec:
    """In the order of the data, unless told otherwise."""
    return {"field": field, "type": "nominal", "title": title and printable(title), "sort": None, **more}


def tooltip(**titles: str) -> list[Spec]:
    return [{"field": field, "title": printable(title)} for field, title in titles.items()]


def palette(names: Iterable[Any], colors: Sequence[str] = COLORS) -> Spec:
    domain = [printable(str(name)) for name in names]
    return {"domain": domain, "range": [colors[place % len(colors)] for place in range(len(domain))]}


def shading(shades: pd.Series | None, title: str | None) -> tuple[list[Any] | None, Spec]:
    """The values of the field `shade`, and the encoding that gives them colors and shapes."""
    if shades is None:
        return None, {}
    if not isinstance(shades.dtype, pd.CategoricalDtype):
        scale = {"scheme": {"name": "viridis", "extent": [0, 0.92]}}
        color = number("shade", title, scale=scale, legend={"format": "~r"})
        return [_plain(value) for value in shades.tolist()], {
            "color": {"condition": {"test": "datum.shade === null", "value": FAINT}, **color}
        }
    sizes = shades.value_counts(sort=False)
    # With too many groups to tell apart, the largest keep a look of their own.
    is_crowded = len(sizes) > _MOST_CATEGORIES or (len(sizes) > 2 * len(COLORS) and sizes.median() < sizes.mean() / 3)
    shown = sizes.nlargest(len(COLORS) * 2) if is_crowded else sizes
    names = [name for name in sizes.index if name in shown.index]
    values = [
        NO_VALUE if pd.isna(name) else printable(name) if name in shown.index else OTHER for name in shades.tolist()
    ]
    rest = [name for name in (OTHER, NO_VALUE) if name in values]
    colors = palette(names)
    shapes = [SHAPES[(place % len(COLORS) + place // len(COLORS)) % len(SHAPES)] for place in range(len(names))]
    domain = colors["domain"] + rest
    return values, {
        "color": category(
            "shade",
            title,
            scale={"domain": domain, "range": colors["range"] + [FAINT] * len(rest)},
            legend={"columns": 1 + len(domain) // 37},
        ),
        "shape": category("shade", title, scale={"domain": domain, "range": shapes + list(SHAPES[: len(rest)])}),
    }


def text_width(text: str, size: float = LABEL_SIZE) -> float:
    """A generous guess in pixels."""
    return size * (0.56 * cell_len(text) + 0.18 * sum(letter.isupper() or letter in "mw" for letter in text))
