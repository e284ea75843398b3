"""The charts of authorship studies."""

import textwrap
from itertools import groupby

import pandas as pd

from textkin.authorship.evaluate import Evaluation
from textkin.authorship.verdicts import NOBODY
from textkin.authorship.verification.evaluate import VerificationEvaluation
from textkin.authorship.verification.evidence import UNDECIDED
from textkin.charts.bars import bars, panels_chart
from textkin.charts.changes import WIDTH, section_layers, words_axis
from textkin.charts.matrices import matrix
from textkin.charts.ratios import trials_chart
from textkin.charts.theme import (
    COLORS,
    FAINT,
    INK,
    OTHER,
    Spec,
    category,
    data,
    number,
    palette,
    text_width,
    titled,
    tooltip,
)
from textkin.core.wording import printable

_BY_LIGHTNESS = [COLORS[place] for place in (0, 4, 2, 5, 1, 3)]  # so that neighbors differ in gray


def sweep_chart(table: pd.DataFrame) -> Spec:
    rows = table.assign(low=table["f1"] - table["f1_se"], high=table["f1"] + table["f1_se"])
    curves = rows[rows["metric"] == "minkowski"]
    score = number("f1", "macro F1", scale={"zero": False})
    band = {"y": score | {"field": "low"}, "y2": {"field": "high"}}
    panels = []
    if has_curves := curves["p"].nunique() > 1:
        ticks = [
            tick
            for tick in (0.01, 0.03, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 100)
            if curves["p"].min() <= tick <= curves["p"].max()
        ]
        x = number(
            "p",
            "p (1 is Manhattan, 2 is Euclidean)",
            scale={"type": "log", "nice": False},
            axis={"values": ticks, "format": "~g"},
        )
        color = {
            "field": "mfw",
            "type": "ordinal",
            "title": "words",
            "scale": {"scheme": {"name": "viridis", "extent": [0.9, 0]}},
            "legend": {"symbolOpacity": 1},
        }
        layers = [
            {"mark": {"type": "area", "fillOpacity": 0.2}, "encoding": band},
            {"mark": "line", "encoding": {"y": score}},
        ]
        panels.append(
            {"data": data(curves), "width": 540, "height": 380, "encoding": {"x": x, "color": color}, "layer": layers}
        )
    named = rows[rows["metric"] != "minkowski"] if has_curves else rows
    if len(named):
        names = named["metric"].where(named["metric"] != "minkowski", "p = " + named["p"].map("{:g}".format))
        encoding = {
            "x": number("mfw", "words"),
            "y": score,
            "color": category("name", "metric"),
            "strokeDash": category("name", "metric"),
        }
        panels.append(
            {
                "data": data(named.assign(name=names)),
                "width": 320,
                "height": 380,
                "mark": {"type": "line", "point": True},
                "encoding": encoding,
            }
        )
    resolve = {"scale": {"y": "shared", "color": "independent", "strokeDash": "independent"}}
    note = (
        f"Leave-one-out, nearest neighbor; the mean of {table.attrs['draws']} draws of the words, "
        "with its standard error."
    )
    return titled({"hconcat": panels, "resolve": resolve}, "How well each setting finds the author", note)


def evaluation_chart(found: Evaluation | VerificationEvaluation) -> Spec:
    if isinstance(found, VerificationEvaluation):
        return trials_chart(found)
    low, high = found.accuracy_interval
    note = f"Method {found.method}, by {found.design}. The 95% interval is {low:.1%} to {high:.1%}."
    return titled(
        confusion_cells(found), f"{found.accuracy:.1%} of {found.texts:,} texts are given their own label", note
    )


def confusion_cells(found: Evaluation) -> Spec:
    return matrix(found.confusion, "true label", "label given", "texts", "d")


def attribution_chart(table: pd.DataFrame) -> Spec:
    panels = []
    for id, own in table[table["rank"] <= 5].groupby("document", sort=False):
        panels.append(
            bars(
                own["candidate"],
                own["probability"],
                "probability",
                heading=f"{id}: {own['verdict'].iloc[0]}",
                width=170,
            )
        )
        panels[-1]["encoding"]["x"]["scale"] = {"domain": [0, 1]}
        if caution := own["caution"].iloc[0] if "caution" in own else "":
            panels[-1]["title"]["subtitle"] = textwrap.wrap(printable(f"Caution: {caution}"), 42)
    return panels_chart(
        panels, "Who wrote the questioned texts", "The probabilities assume that the author is a candidate."
    )


def _names_in_the_bands(table: pd.DataFrame, rows: pd.DataFrame) -> list[Spec]:
    """The leader of each run of windows, where there is room, so that the chart reads without its colors."""
    leaders, found = table["candidate"].to_numpy(), []
    pixels = WIDTH / table["end"].iloc[-1]
    for name, run in groupby(range(len(table)), leaders.__getitem__):
        own = rows[rows["name"] == name].iloc[list(run)] if name in rows["name"].to_numpy() else rows[:0]
        if len(own) and (own["end"].iloc[-1] - own["start"].iloc[0]) * pixels > 14:
            middle, span = own.iloc[len(own) // 2], (own["start"].iloc[0], own["end"].iloc[-1])
            angle = 0 if (span[1] - span[0]) * pixels > text_width(name, 11) else 270
            found.append((name, sum(span) / 2, (middle["top"] + middle["bottom"]) / 2, angle))
    names = data(pd.DataFrame(found, columns=["name", "start", "top", "angle"]))
    encoding = {"x": words_axis("start"), "y": number("top", "probability"), "text": {"field": "name"}}
    mark = {"type": "text", "fontSize": 11, "fontWeight": "bold", "angle": {"expr": "datum.angle"}}
    halo = mark | {"stroke": "white", "strokeWidth": 4, "strokeJoin": "round"}
    return [{"data": names, "mark": each, "encoding": encoding} for each in (halo, mark)]


def rolling_chart(table: pd.DataFrame) -> Spec:
    shares = table.filter(regex="^p_").rename(columns=lambda name: name[2:])
    leaders = table["candidate"].value_counts().index[: len(COLORS) - 1].tolist()
    shown = shares[leaders].assign(
        **({OTHER: shares.drop(columns=leaders).sum(axis=1)} if shares.shape[1] > len(leaders) else {})
    )
    middles = (table["start"] + table["end"]).to_numpy() / 2
    edges = [table["start"].iloc[0], *(middles[1:] + middles[:-1]) / 2, table["end"].iloc[-1]]
    tops = shown.cumsum(axis=1)
    rows = pd.concat(
        pd.DataFrame(
            {"name": name, "start": edges[:-1], "end": edges[1:], "top": tops[name], "bottom": tops[name] - shown[name]}
        )
        for name in shown
    )
    x = words_axis("start")
    color = category("name", "candidate", scale=palette(shown.columns, [*_BY_LIGHTNESS[: len(leaders)], FAINT]))
    encoding = {
        "x": x,
        "x2": {"field": "end"},
        "y": number("top", "probability", scale={"domain": [0, 1], "clamp": True}),
        "y2": {"field": "bottom"},
    }
    layers = [
        {
            "data": data(rows),
            "mark": {"type": "rect", "strokeWidth": 0.5},
            "encoding": encoding | {"color": color, "stroke": color, "tooltip": tooltip(name="candidate")},
        }
    ]
    layers += _names_in_the_bands(table, rows)
    layers += section_layers(table.attrs["sections"], table["end"].iloc[-1])
    note = f"Each window has {table['end'].iloc[0] - table['start'].iloc[0] + 1:,} words."
    for verdict, shade, look in ((NOBODY, INK, "black"), (UNDECIDED, FAINT, "gray")):
        if len(windows := rows.head(len(table))[(table["verdict"] == verdict).to_numpy()]):
            mark = {"type": "rule", "color": shade, "strokeWidth": 4, "y": -5}
            layers.append({"data": data(windows), "mark": mark, "encoding": {"x": x, "x2": {"field": "end"}}})
            note += f' A {look} line above marks "{verdict}".'
    return titled(
        {"width": WIDTH, "height": 240, "layer": layers}, f"Who wrote which part of {table.attrs['document']}", note
    )
