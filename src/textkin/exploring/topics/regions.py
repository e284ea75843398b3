"""Where on a map each topic lies."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from textkin.core.arrays import Array, evenly
from textkin.core.errors import TextkinError
from textkin.exploring.topics.fitting import fit_topics
from textkin.exploring.topics.naming import can_name, distinctive_words, label_of
from textkin.weighting.space import Space

FEWEST_TEXTS, _MOST_TEXTS = 30, 5000
_AROUND = 15  # dots


def regions(space: Space, points: Array) -> pd.DataFrame:
    """`label`, `x` and `y`. A topic is named only at a place where most dots are its own."""
    found = []
    rows = np.sort(evenly(space.by_id[np.isfinite(points[space.by_id]).all(axis=1)], _MOST_TEXTS))
    if len(rows) >= FEWEST_TEXTS and can_name(space):
        space, points = space.take(rows) if len(rows) < len(space) else space, points[rows]
        try:
            topics = fit_topics(space, None).topics
        except TextkinError:  # the texts are all alike
            topics = np.full(len(rows), -1)
        spread = points / np.ptp(points, axis=0).clip(1e-300)
        around = KDTree(spread).query(spread, min(_AROUND, len(rows) // 6))[1]
        purity = (topics[around] == topics[:, None]).mean(axis=1)
        for topic, words in enumerate(distinctive_words(space, topics)):
            if words and len(own := np.flatnonzero((topics == topic) & (purity > 0.5))):
                middle = own[np.linalg.norm(spread[own] - np.median(spread[own], axis=0), axis=1).argmin()]
                found.append((label_of(words), *points[middle]))
    return pd.DataFrame(found, columns=["label", "x", "y"])
