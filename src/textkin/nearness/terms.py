"""`terms`: the top terms of a text or of the corpus."""

from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.arrays import Array, dense_row, document_frequencies
from textkin.core.door import door
from textkin.core.keywords import Ids, Keywords
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.counting.count import Texts
from textkin.weighting.encoders import LsaEncoder
from textkin.weighting.space import Space
from textkin.weighting.weigh import space_of_terms


@door(Stage.WEIGHTING)
def terms(source: Texts, of: Ids | None = None, top: int = 20, **settings: Unpack[Keywords]) -> pd.DataFrame:
    """The terms of most weight in some texts, or in the whole corpus.

    Under the topic preset, a text's weight is what it has beyond what all texts share. The corpus's terms go by their
    mean weight, or by their count where the weights are z-scores.

    Args:
        source: A Space, or anything that `weigh` takes.
        of: The id of a text, or several. The whole corpus, if not given.
        top: How many terms. 0 lists all.

    Example:
        >>> tk.terms("examples/letters", of="apples", top=1, stop_words="en")["term"].item()
        'trees'
    """
    top = parse_as("top", parsers.whole(0), top)
    space = space_of_terms(source, settings, "terms")
    if isinstance(space.encoder, LsaEncoder):
        space = replace(space, encoder=space.encoder.inner)
    rows = np.zeros(0, int) if of is None else space.rows(of)
    ran = space.weighed.without(dict.fromkeys(["lsa", "lsa_unscaled"], "terms have their weights before LSA"))
    ran = ran.finished("terms", of=[str(id) for id in space.metadata.index[rows]] or None, top=top)
    counts = space.term_counts
    held = document_frequencies(counts)
    if of is None:
        totals = counts.sum(axis=0)
        weights = totals / len(space) if space.is_standardized else space.weights.mean(axis=0)
        by = "mean count, since the mean of z-scores is 0" if space.is_standardized else "mean weight"
        return labelled(_ranked(space, weights, totals, held, top), ran.then(f"Terms were ranked by their {by}."))
    tables = []
    for row in rows:
        weights = np.zeros(len(held))
        np.put(weights, *space.telling_terms(row))
        table = _ranked(space, weights, dense_row(counts, row), held, top)
        table.insert(0, "document", space.metadata.index[row])
        tables.append(table)
    beyond = ", less the direction that all texts share" if space.term_axis is not None else ""
    return labelled(pd.concat(tables, ignore_index=True), ran.then(f"Terms were ranked by their weight{beyond}."))


def _ranked(space: Space, weights: Array, counts: Array, held: Array, top: int) -> pd.DataFrame:
    columns = np.flatnonzero((weights != 0) | (counts != 0))
    columns = columns[np.lexsort((space.columns[columns], -weights[columns]))][: top or None]
    return pd.DataFrame(
        {
            "rank": np.arange(1, len(columns) + 1),
            "term": [space.encoder.terms[column] for column in columns],
            "weight": weights[columns],
            "count": counts[columns],
            "documents": held[columns],
        }
    )
