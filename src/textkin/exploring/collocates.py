"""The words that are drawn to a term."""

import numpy as np
import pandas as pd

from textkin.exploring.keywords import log_likelihood
from textkin.tokenizing.finder import Hits


def tally_around(hits: Hits, span: int) -> pd.DataFrame:
    """How often each term stands before a hit, after one, near one, and anywhere. A token counts once in each."""
    tokens, size = hits.tokens, len(hits.tokens.terms)
    starts, ends = tokens.row_edges[hits.rows].T

    def covered(firsts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        return np.cumsum(np.bincount(firsts, minlength=size + 1) - np.bincount(stops, minlength=size + 1))[:size] > 0

    looked_in = tokens.row_edges[[name is not None for name in hits.names]]
    others = covered(*looked_in.T) & ~covered(hits.firsts, hits.lasts + 1)
    before = covered(np.maximum(hits.firsts - span, starts), hits.firsts) & others
    after = covered(hits.lasts + 1, np.minimum(hits.lasts + 1 + span, ends)) & others
    places = {"count": before | after, "before": before, "after": after, "total": others}
    counts = pd.DataFrame(
        {name: np.bincount(tokens.terms[own], minlength=hits.terms.size) for name, own in places.items()}
    )
    counts = counts[counts["total"] > 0]
    return counts.set_axis(pd.Index(hits.terms.strings(counts.index.to_numpy()), object, name="term"))


def collocates_table(tallies: list[pd.DataFrame]) -> pd.DataFrame:
    """The terms that are more frequent near the hits than elsewhere, the surest first."""
    counts = pd.concat(tallies).groupby("term").sum()
    found = np.array([counts["count"], counts["total"] - counts["count"]])
    scores = log_likelihood(found, np.maximum(found.sum(axis=1, keepdims=True), 1))
    table = pd.DataFrame({"term": counts.index, **scores, **{name: own.to_numpy() for name, own in counts.items()}})
    drawn = table[(table["score"] > 0) & (table["log_ratio"] > 0) & (table["count"] > 0)]
    return drawn.sort_values("score", ascending=False, kind="stable", ignore_index=True)
