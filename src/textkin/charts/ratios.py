"""The charts of likelihood ratios."""

import numpy as np
import pandas as pd

from textkin.authorship.verification.evaluate import VerificationEvaluation
from textkin.authorship.verification.evidence import DECISIVE
from textkin.charts.layout import place_labels
from textkin.charts.theme import (
    FAINT,
    FIRST,
    INK,
    SECOND,
    SOFT_INK,
    Spec,
    category,
    data,
    number,
    palette,
    titled,
    tooltip,
)
from textkin.core.arrays import evenly
from textkin.core.wording import printable

_MOST_TEXTS, _MOST_LABELS = 100, 15
_MOST_KNOWN = 150  # of the candidate's held-out texts, and of the imposters'
_POINT = {"type": "point", "filled": True, "size": 80, "opacity": 1, "color": SECOND}
_RATIO = "log10 of the likelihood ratio (1 is 10 to 1)"
_SIZE = 420, 340  # of the panel of known texts


def _undecided(field: str) -> Spec:
    reach = float(np.log10(DECISIVE))
    return {
        "data": data({field: [-reach], "high": [reach]}),
        "mark": {"type": "rect", "color": FAINT, "opacity": 0.4},
        "encoding": {"x": number(field, _RATIO), "x2": {"field": "high"}},
    }


def verification_chart(table: pd.DataFrame) -> Spec:
    rows = table.assign(id=table["document"].astype(str)).head(_MOST_TEXTS)[
        ["id", "log10_lr", "lead", "relative_distance"]
    ]
    reach = max(1.2, float(rows["log10_lr"].abs().max()) + 0.1)
    points = {
        "data": data(rows),
        "mark": _POINT,
        "encoding": {"x": number("log10_lr", _RATIO, scale={"domain": [-reach, reach]}), "y": category("id")},
    }
    panels = [{"width": 300, "height": 18 * len(rows) + 10, "layer": [_undecided("log10_lr"), points]}]
    notes = ["Left of the gray band is no, right of it is yes, and inside it is undecided."]
    if table.attrs["has_draws"]:
        panels.append(_draws(table.head(_MOST_TEXTS)))
        notes = ["A yes lies right of both gray bands, and a no left of both. Anything else is undecided."]
    if table.attrs.get("held_out") and rows["relative_distance"].notna().all():
        panels.insert(0, _among_the_known(rows, table.attrs["held_out"], table["candidate"].iloc[0]))
        notes[:0] = _on_the_known(table.attrs["held_out"])
    if len(table) > len(rows):
        notes.append(f"The first {len(rows)} of {len(table):,} texts.")
    return titled({"hconcat": panels}, f"Did {table['candidate'].iloc[0]} write it?", *notes)


def _on_the_known(held_out: dict[str, list[list[float]]]) -> list[str]:
    """Where the candidate has one work, the texts that were held out with it have nothing to be measured against."""
    notes = ["The small marks are known texts, or pieces as long as the questioned one, that could be held out."]
    if behind := sum(lead < 0 for lead, _ in held_out.get("own", [])):
        notes.append(f"Of the candidate's own, {behind:,} of {len(held_out['own']):,} were then nearer to an imposter.")
    warning = "A stranger, who is not among the imposters, can lead"
    if "stranger" not in held_out:
        return [*notes, f"{warning}. The ratio allows for that."]
    leads = [lead > 0 for lead, _ in held_out["stranger"]]
    tried = f"in a further test, with their author left out, {sum(leads):,} of {len(leads):,} imposters' texts did"
    return [*notes, f"{warning}: {tried}. The ratio allows for that."]


def _draws(table: pd.DataFrame) -> Spec:
    rows = data(table[["score", "low", "high"]].assign(id=table["document"].astype(str)))
    x = number("score", "general imposters: share of draws won", scale={"domain": [0, 1]})
    band = {
        "data": data(table[["low", "high"]].head(1)),
        "mark": {"type": "rect", "color": FAINT, "opacity": 0.4},
        "encoding": {"x": x | {"field": "low"}, "x2": {"field": "high"}},
    }
    points = {"data": rows, "mark": _POINT, "encoding": {"x": x, "y": category("id")}}
    return {"width": 220, "height": 18 * len(table) + 10, "layer": [band, points]}


def _among_the_known(questioned: pd.DataFrame, held_out: dict[str, list[list[float]]], candidate: str) -> Spec:
    names = {"imposter": "by an imposter", "own": f"by {candidate}"}
    kinds = [*names.values(), "questioned"]
    known = [
        pd.DataFrame(evenly(np.array(points), _MOST_KNOWN), columns=["lead", "relative_distance"]).assign(
            kind=names[kind], id=""
        )
        for kind, points in held_out.items()
        if kind in names
    ]
    rows = pd.concat([*known, questioned.assign(kind="questioned")])
    places = np.column_stack([rows["lead"], np.log(rows["relative_distance"].clip(1e-3))])
    low, high = np.minimum(places.min(axis=0), 0), np.maximum(places.max(axis=0), 0)
    margin = np.maximum(0.06 * (high - low), 0.01)
    low, high = low - margin, high + margin
    x = number(
        "lead",
        "nearer to an imposter ← lead → nearer to the candidate",
        scale={"domain": [low[0], high[0]], "nice": False},
    )
    y = number(
        "relative_distance",
        "distance from the candidate's works (1 is their own)",
        scale={"type": "log", "domain": np.exp([low[1], high[1]]).tolist(), "nice": False, "clamp": True},
    )
    colors, legend = (
        palette(kinds, [SOFT_INK, FIRST, SECOND]),
        {"orient": "bottom", "values": [printable(kind) for kind in rows["kind"].unique()]},
    )
    looks = {
        "color": category("kind", scale=colors, legend=legend),
        "shape": category("kind", scale=colors | {"range": ["cross", "circle", "diamond"]}, legend=legend),
        "size": {"condition": {"test": "datum.id === ''", "value": 35}, "value": 130},
    }
    layers: list[Spec] = [
        {"data": data({"lead": [0]}), "mark": {"type": "rule", "color": FAINT}, "encoding": {"x": x}},
        {"data": data({"relative_distance": [1]}), "mark": {"type": "rule", "color": FAINT}, "encoding": {"y": y}},
        {
            "data": data(rows[["id", "kind", "lead", "relative_distance"]]),
            "mark": {"type": "point", "filled": True, "opacity": 0.75},
            "encoding": {"x": x, "y": y, **looks, "tooltip": tooltip(id="text", kind="kind")},
        },
    ]
    if len(questioned) <= _MOST_LABELS:
        across, up = ((places[-len(questioned) :] - low) / (high - low) * _SIZE).T
        ids = questioned["id"].tolist()
        placed = place_labels(ids, np.column_stack([across, _SIZE[1] - up]), _SIZE, radius=6, first=0)
        labels = data(questioned.reset_index(drop=True).join(placed, how="inner"))
        mark = {"type": "text", "baseline": "middle", "color": INK} | {key: {"expr": f"datum.{key}"} for key in placed}
        layers.append({"data": labels, "mark": mark, "encoding": {"x": x, "y": y, "text": {"field": "id"}}})
    return {"width": _SIZE[0], "height": _SIZE[1], "layer": layers}


def trials_chart(found: VerificationEvaluation) -> Spec:
    """A Tippett plot."""
    kinds, curves = ["by the candidate", "by another"], []
    for kind, is_genuine in zip(kinds, (True, False), strict=True):
        ratios = np.sort(found.trials["log10_lr"][found.trials["genuine"] == is_genuine])
        steps = np.unique(ratios.round(2))
        curves.append(
            pd.DataFrame({"kind": kind, "ratio": steps, "share": 1 - ratios.round(2).searchsorted(steps) / len(ratios)})
        )
    kind_of_line = category("kind", "texts")
    lines = {
        "data": data(pd.concat(curves)),
        "mark": {"type": "line", "interpolate": "step-before"},
        "encoding": {
            "x": number("ratio", _RATIO),
            "y": number("share", "share of trials with this ratio or more", axis={"format": "%"}),
            "color": kind_of_line,
            "strokeDash": kind_of_line,
        },
    }
    scores = f"AUC {found.auc:.2f}, c@1 {found.c_at_1:.2f}, Cllr {found.cllr:.2f}"
    note = f"By {found.design}. {scores}. The gray band is undecided."
    title = f"verify gives a false yes {found.false_yes:.1%} of the time, and a false no {found.false_no:.1%}"
    return titled({"width": 480, "height": 320, "layer": [_undecided("ratio"), lines]}, title, note)
