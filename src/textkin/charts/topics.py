"""Topics by size, and the rise and fall of topics or words."""

import numpy as np
import pandas as pd

from textkin.charts.bars import bars
from textkin.charts.theme import FAINT, FIRST, Spec, category, data, number, palette, titled, tooltip
from textkin.core.wording import plural
from textkin.exploring.topics.periods import MOST_PERIODS, Periods
from textkin.exploring.topics.topics import Topics

_MOST_BARS, _MOST_PANELS = 100, 24
_FEWEST_TEXTS = 5  # for a dot: a period of one text would draw the eye most


def topics_chart(found: Topics) -> Spec:
    if found._periods is None or found.trend is None:
        return _sizes(found.topics)
    if found.word_trend is not None:
        lines = found.word_trend.rename(columns={"word": "name", "percent": "value"})
        return _trends(lines, found._periods, "Words", f"% of a text's {found.recipe.unit}", shares_scale=False)
    names = _names(found.topics) + found.topics["firm"].map({True: "", False: " (not firm)"})
    lines = found.trend.assign(name=names.to_numpy()[found.trend["topic"] - 1], value=100 * found.trend["share"])
    return _trends(lines, found._periods, "Topics", "% of a text", shares_scale=True)


def _names(topics: pd.DataFrame) -> pd.Series:
    return topics["topic"].astype(str) + ": " + topics["label"]


def _sizes(topics: pd.DataFrame) -> Spec:
    shown = topics.head(_MOST_BARS)
    spec = bars(_names(shown), shown["size"], "texts", width=360)
    for row, is_firm in zip(spec["data"]["values"], shown["firm"], strict=True):
        row["kind"] = "firm" if is_firm else "not firm"
    spec["encoding"]["color"] = category("kind", scale=palette(["firm", "not firm"], [FIRST, FAINT]))
    note = "A firm topic comes back when some texts are left out, and more surely than by chance."
    return titled(spec, f"{len(topics):,} topics", note + f" The largest {_MOST_BARS}." * (len(topics) > _MOST_BARS))


def _trends(lines: pd.DataFrame, periods: Periods, title: str, axis: str, shares_scale: bool) -> Spec:
    """A panel for each name. Only numbers and dates are joined by a line."""
    labels, panels = periods.labels, []
    largest = [labels.names[code] for code in (-labels.sizes).argsort(kind="stable")[:MOST_PERIODS]]
    is_thinned = periods.places is None and len(labels.names) > MOST_PERIODS
    lines = lines[lines["period"].isin(largest)] if is_thinned else lines
    least = min(_FEWEST_TEXTS, np.median(labels.sizes) / 2) if periods.places is not None else 0
    lines = lines[lines["texts"] >= least]
    names = lines["name"].unique()
    scale = {"domain": [0, float(lines["value"].max())]} if shares_scale else {}
    hints = tooltip(period=labels.title, value=axis, texts="texts")
    for name in names[:_MOST_PANELS]:
        own = lines[lines["name"] == name][["period", "value", "texts"]]
        if periods.places is None:
            own = own.assign(period=own["period"] + " (" + own["texts"].astype(str) + ")")
            encoding = {"y": category("period"), "x": number("value", axis, scale=scale), "tooltip": hints}
            panel = {"data": data(own), "width": 170, "height": {"step": 14}, "mark": "bar", "encoding": encoding}
        else:
            panel = _line(
                own, periods, {"y": number("value", axis, scale=scale, axis={"tickCount": 3}), "tooltip": hints}
            )
        panels.append(panel | {"title": titled({}, str(name))["title"] | {"fontSize": 12, "offset": 4}})
    notes = [
        "The mean over the texts of each"
        + (" group, whose number is in brackets." if periods.places is None else " period.")
    ]
    notes += ["A larger dot rests on more texts."] * (periods.places is not None)
    if thin := int((labels.sizes < least).sum()):
        notes += [f"Left out: {plural(thin, 'period')} of fewer than {np.ceil(least):.0f} texts."]
    notes += ["Each panel has its own scale."] * (not shares_scale and len(names) > 1)
    notes += [f"The first {_MOST_PANELS} of {len(names):,}."] * (len(names) > _MOST_PANELS)
    notes += [f"The {MOST_PERIODS} largest groups."] * is_thinned
    return titled({"concat": panels, "columns": 3}, f"{title} by {labels.title}", " ".join(notes))


def _line(own: pd.DataFrame, periods: Periods, encoding: Spec) -> Spec:
    assert periods.places is not None
    if periods.are_dates:
        x = {"field": "period", "type": "temporal", "title": None, "scale": {"type": "utc"}, "axis": {"tickCount": 4}}
    else:
        x = number("place", scale={"zero": False, "nice": False}, axis={"format": "~r", "tickCount": 4})
    size = number("texts", legend=None, scale={"range": [4, 70]})
    layers = [{"mark": "line"}, {"mark": {"type": "circle", "opacity": 1}, "encoding": {"size": size}}]
    rows = data(own.assign(place=own["period"].map(periods.places)))
    return {"data": rows, "width": 220, "height": 90, "encoding": encoding | {"x": x}, "layer": layers}
