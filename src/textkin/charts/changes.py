"""The chart of changes of style, and the marks of a text's sections."""

import pandas as pd

from textkin.charts.theme import FAINT, INK, SECOND, SOFT_INK, Spec, data, number, titled, tooltip
from textkin.core.wording import printable
from textkin.reading.sections import Section

WIDTH = 760
_MOST_RULES, _LABEL_ROOM = 150, 13  # pixels


def words_axis(field: str) -> Spec:
    return number(
        field, "words from the start", scale={"nice": False, "zero": False}, axis={"tickCount": 8, "grid": False}
    )


def section_layers(sections: list[Section], words: int) -> list[Spec]:
    """A dotted line at the start of each, and its name above where there is room."""
    labelled, last = [], -float("inf")
    for word, name in sections:
        if (word - last) * WIDTH / words >= _LABEL_ROOM:
            labelled.append((word, name))
            last = word
    if not labelled:
        return []
    ruled, named = (
        data(pd.DataFrame(each, columns=["word", "name"]))
        for each in (sections if len(sections) <= _MOST_RULES else labelled, labelled)
    )
    label = {
        "type": "text",
        "angle": 300,
        "align": "left",
        "baseline": "middle",
        "y": -12,
        "fontSize": 9,
        "color": SOFT_INK,
    }
    return [
        {
            "data": ruled,
            "mark": {"type": "rule", "color": SOFT_INK, "strokeDash": [1, 3]},
            "encoding": {"x": words_axis("word")},
        },
        {"data": named, "mark": label, "encoding": {"x": words_axis("word"), "text": {"field": "name"}}},
    ]


def changes_chart(table: pd.DataFrame) -> Spec:
    panels = []
    for id, (words, sizes, sections) in table.attrs["traces"].items():
        changes = table[table["document"].astype(str) == id][["position", "size", "p_value", "reading"]]
        x, y = words_axis("position"), number("size", "size of the change")
        layers = [
            {
                "data": data({"position": words, "size": sizes}),
                "mark": {"type": "area", "color": FAINT},
                "encoding": {"x": x, "y": y},
            },
            *section_layers(sections, words[-1]),
            {"data": data(changes), "mark": {"type": "rule", "color": SECOND, "strokeWidth": 2}, "encoding": {"x": x}},
            {
                "data": data(changes),
                "mark": {"type": "point", "filled": True, "size": 70, "opacity": 1, "color": INK},
                "encoding": {"x": x, "y": y, "tooltip": tooltip(position="word", p_value="p", reading="size")},
            },
        ]
        panels.append(
            {"title": {"text": printable(id), "fontSize": 12}, "width": WIDTH, "height": 180, "layer": layers}
        )
    notes = [
        "Gray is the difference between the 3,000 words before and after each place. A line marks a change, and its "
        "dot the difference between the whole parts on its two sides."
    ]
    if len(others := set(table["document"].astype(str)) - table.attrs["traces"].keys()):
        notes.append(f"Only the first {len(panels)} texts are drawn; {len(others):,} more have changes.")
    return titled({"vconcat": panels}, "Where the style changes", *notes)
