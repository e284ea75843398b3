"""The dot plot of two texts."""

import numpy as np

from textkin.borrowing.alignment import UNMATCHED
from textkin.borrowing.reuse import Reuse
from textkin.borrowing.search import texts_of
from textkin.charts.theme import FIRST, Spec, data, number, titled, tooltip
from textkin.core.arrays import evenly
from textkin.core.errors import TextkinError
from textkin.core.wording import option, percent, plural

_SIZE, _DOTS = 480, 4000


def dot_plot(result: Reuse) -> Spec:
    """Of the pair that shares most."""
    if result.table.empty:
        raise TextkinError("No shared passage was found, so there is nothing to draw. Leave out the chart.")
    passages, pair, table = result._passages, result.pairs.iloc[0], result.table
    rows = table.loc[(table["document"] == pair["document"]) & (table["other"] == pair["other"]), "passage"] - 1
    edges = passages.sequences.edges
    texts = texts_of(passages.boxes[rows[:1]], edges)[0]
    parts = []
    for row in rows:
        partners = np.maximum(*passages.partners(row))
        words = np.flatnonzero(partners != UNMATCHED)
        words = evenly(words, max(_DOTS * len(words) // pair["words"], 2))
        places = np.column_stack([words, partners[words]]) + passages.boxes[row, ::2] - edges[texts] + 1
        parts.append(np.column_stack([places, np.full(len(words), row + 1)]))
    axes = {
        axis: number(axis, f"words of {name}", scale={"domain": [0, length], "nice": False}, axis={"tickCount": 6})
        for axis, name, length in zip("xy", pair[["document", "other"]], np.diff(edges)[texts].tolist(), strict=True)
    }
    spec = {
        "width": _SIZE,
        "height": _SIZE,
        "data": data(dict(zip(("x", "y", "passage"), np.vstack(parts).T, strict=True))),
        "mark": {"type": "circle", "size": 14, "color": FIRST, "opacity": 1},
        "encoding": {**axes, "tooltip": tooltip(passage="passage")},
    }
    others = f"Of {plural(len(result.pairs), 'pair')}, this shares most. Choose another with {option('only')}."
    return titled(
        spec,
        f"{pair['document']} and {pair['other']} share {plural(pair['passages'], 'passage')}",
        f"They make up {percent(pair['share'])} of the first text and {percent(pair['other_share'])} of the second. "
        "A dot is a shared word, and a rising line a passage.",
        others * (len(result.pairs) > 1),
    )
