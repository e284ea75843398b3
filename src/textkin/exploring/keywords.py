"""`keywords`: the words that mark one group against another."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, xlogy

from textkin.core import parsers
from textkin.core.arrays import Array, document_frequencies
from textkin.core.errors import TextkinError
from textkin.core.recipe import parse_as, takes_settings
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import option
from textkin.counting.count import as_counts, corpus_of
from textkin.counting.counts import Counts
from textkin.counting.selection import select
from textkin.exploring.labels import labelled_rows, labels_of
from textkin.weighting.space import unweighed, without_empty

ZETA_SLICE = 3000
METHODS = parsers.one_of(
    ["log-likelihood", "craig", "eder"], {"zeta": "craig", "craig-zeta": "craig", "eder-zeta": "eder"}
)


@takes_settings(Stage.SELECTING)
def keywords(
    source: Any,
    by: str,
    group: str | None = None,
    against: str | None = None,
    *,
    method: str = "log-likelihood",
    bins: Any = None,
    top: int = 0,
    **settings: Any,
) -> pd.DataFrame:
    """Every term, from the most typical of `group` to the most typical of `against` (all others, if not given).

    The method is "log-likelihood", or "craig" or "eder" for their Zeta. `top` keeps that many of each end.
    """
    method, top = parse_as("method", METHODS, method), parse_as("top", parsers.whole(0), top)
    source = unweighed(source)
    counts = as_counts(source, settings) if method == "log-likelihood" else _slices(source, settings)
    if counts.is_table:
        raise TextkinError("keywords needs counts of words, and this is a table of numbers. Give the texts.")
    counts = without_empty(counts)[0]
    labels = labels_of(counts.metadata, by, bins)
    if group is None and len(labels.names) != 2:
        raise TextkinError(
            f"{labels.title} has {len(labels.names)} groups. Name one with {option('group')}: "
            f"{', '.join(labels.names[:12])}."
        )
    own = 0 if group is None else labels.code(group)
    rows = labelled_rows(labels, counts.metadata.index)
    others = (
        rows[labels.codes[rows] != own] if against is None else np.flatnonzero(labels.codes == labels.code(against))
    )
    if not len(others) or labels.codes[others[0]] == own:
        raise TextkinError(
            f"There is no other group to set {labels.names[own]!r} against. "
            f"Check {option('by')} and {option('against')}."
        )
    sides = np.flatnonzero(labels.codes == own), others
    columns = np.sort(select(counts.take(np.concatenate(sides)), counts.recipe))
    a, b = (counts.take(side) for side in sides)
    found = _log_likelihood(a, b, columns) if method == "log-likelihood" else _zeta(a, b, columns, method)
    table = pd.DataFrame({"term": np.array(counts.terms, object)[columns], **found}).dropna(subset="score")
    table = table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    if top:
        table = pd.concat([table[table["score"] > 0].head(top), table[table["score"] < 0].tail(top)], ignore_index=True)
    other_names = {labels.names[code] for code in labels.codes[others]}
    other = other_names.pop() if len(other_names) == 1 else "the others"
    return labelled(table, counts.recipe, kind="keywords", method=method, group=labels.names[own], against=other)


def _slices(source: Any, settings: dict[str, Any]) -> Counts:
    if isinstance(source, Counts) and source.recipe.chunk:
        return as_counts(source, settings)
    corpus = corpus_of(source, settings, "Zeta")
    return as_counts(
        replace(corpus, recipe=replace(corpus.recipe, chunk=corpus.recipe.chunk or ZETA_SLICE, drop_remainder=True)), {}
    )


def _log_likelihood(a: Counts, b: Counts, columns: Array) -> dict[str, Array]:
    """Dunning's G² of each term's 2 × 2 table, signed, with Hardie's log ratio as the size of the effect."""
    found = np.array([side.matrix.sum(axis=0)[columns] for side in (a, b)])
    sizes = np.array([[a.lengths.sum()], [b.lengths.sum()]], np.float64)
    expected = sizes * found.sum(axis=0) / sizes.sum()
    cells = ((found, expected), (sizes - found, sizes - expected))
    g2 = np.maximum(2 * sum(xlogy(seen, seen / np.maximum(due, 1e-300)).sum(axis=0) for seen, due in cells), 0)
    rates = np.maximum(found, 0.5) / sizes
    return {
        "score": g2 * np.sign(found[0] / sizes[0] - found[1] / sizes[1]),
        "log_ratio": np.log2(rates[0] / rates[1]),
        "p_value": chdtrc(1, g2),
        "count_group": found[0],
        "count_against": found[1],
        "percent_group": 100 * found[0] / sizes[0],
        "percent_against": 100 * found[1] / sizes[1],
    }


def _zeta(a: Counts, b: Counts, columns: Array, method: str) -> dict[str, Array]:
    own, other = (document_frequencies(side.matrix)[columns] / len(side) for side in (a, b))
    score = own - other if method == "craig" else np.where(own * other > 0, (own - other) / (own + other), np.nan)
    return {"score": score, "share_group": own, "share_against": other}
