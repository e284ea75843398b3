"""`keywords`: the words that mark one group against another."""

from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd
from scipy.special import chdtrc, xlogy

from textkin.core import parsers
from textkin.core.arrays import Array, document_frequencies
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    SelectingKeywords,
    Series,
    Unparsed,
)
from textkin.core.method import Method
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import option
from textkin.counting.count import Texts, as_counts, corpus_of, counted
from textkin.counting.counts import Counts
from textkin.counting.selection import select
from textkin.exploring.labels import labelled_rows, labels_of, recorded_bins

ZETA_SLICE = 3000
METHODS = parsers.one_of(
    ["log-likelihood", "craig", "eder"], {"zeta": "craig", "craig-zeta": "craig", "eder-zeta": "eder"}
)
TITLES = {"log-likelihood": "log-likelihood (G²)", "craig": "Craig's Zeta", "eder": "Eder's Zeta"}


@door(Stage.SELECTING)
def keywords(
    source: Texts,
    by: str,
    group: str | None = None,
    against: str | None = None,
    *,
    method: str = "log-likelihood",
    bins: Series | None = None,
    top: int = 0,
    **settings: Unpack[SelectingKeywords],
) -> pd.DataFrame:
    """Every term, from the most typical of one group to the most typical of another.

    Args:
        source: Counts, or anything that `count` takes.
        by: A metadata column, or a condition such as "year<1950".
        group: The group to describe. It may be left out if there are two.
        against: The group to set it against. All others, if not given.
        method: "log-likelihood", or "craig" or "eder" for their Zeta, whose slices are 3,000 words or `chunk`.
        bins: Where to cut a column of numbers, as in [1900, 1950].
        top: How many terms to keep of each end. 0 lists all.

    Example:
        >>> table = tk.keywords("examples/letters", "subject", "sea", metadata="examples/letters.csv")
        >>> table.attrs["group"], table.attrs["against"]
        ('sea', 'the others')
    """
    method, top = parse_as("method", METHODS, method), parse_as("top", parsers.whole(0), top)
    counts, ran = _totals(source, settings) if method == "log-likelihood" else _slices(source, settings)
    if counts.token_counts is None:
        raise TextkinError("keywords needs counts of words, and this is a table of numbers. Give the texts.")
    ran = ran.using(counts.recipe, Stage.SELECTING).finished(
        "keywords", by=by, group=group, against=against, method=method, bins=recorded_bins(bins), top=top
    )
    counts = counts.without_empty()[0]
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
    columns = np.sort(select(counts.take(np.concatenate(sides)), counts.recipe.selecting))
    a, b = (counts.take(side) for side in sides)
    found = _log_likelihood(a, b, columns) if method == "log-likelihood" else _zeta(a, b, columns, method)
    table = pd.DataFrame({"term": np.array(counts.terms, object)[columns], **found}).dropna(subset="score")
    table = table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    if top:
        table = pd.concat([table[table["score"] > 0].head(top), table[table["score"] < 0].tail(top)], ignore_index=True)
    other_names = {labels.names[code] for code in labels.codes[others]}
    other = other_names.pop() if len(other_names) == 1 else "the others"
    name = labels.names[own]
    ran = replace(ran, size=len(a) + len(b)).then(
        f"The terms of {name} ({len(a):,}) were set against those of {other} ({len(b):,}) by {TITLES[method]}.",
        summary=f"{name} against {other}, by {method}",
    )
    return labelled(table, ran, method=method, group=name, against=other)


def _totals(source: Texts, settings: Unparsed) -> tuple[Counts, Method]:
    counts = as_counts(source, settings)
    recipe = counts.recipe
    if recipe.drop_remainder or recipe.ngram != "1" or recipe.min_df is not None or recipe.max_df is not None:
        return counts, counts.ran
    ran = counts.ran.without({"chunk": "log-likelihood adds up each group's counts, however its texts are cut"})
    if "chunk" in settings:
        ran.require_used("keywords", Stage.COUNTING)
    return counts, counts.ran


def _slices(source: Texts, settings: Unparsed) -> tuple[Counts, Method]:
    if (counts := counted(source, {})) is not None and counts.recipe.chunk:
        counts = as_counts(counts, settings)
        return counts, counts.ran
    corpus = corpus_of(source, settings, "Zeta")
    recipe = replace(corpus.recipe, chunk=corpus.recipe.chunk or ZETA_SLICE, drop_remainder=True)
    counts = as_counts(replace(corpus, recipe=recipe), {})
    return counts, replace(counts.ran, named=corpus.ran.named)


def _log_likelihood(a: Counts, b: Counts, columns: Array) -> dict[str, Array]:
    found = np.array([side.matrix.sum(axis=0)[columns] for side in (a, b)])
    sizes = np.array([[a.lengths.sum()], [b.lengths.sum()]], np.float64)
    counts = {"count_group": found[0], "count_against": found[1]}
    percents = {"percent_group": 100 * found[0] / sizes[0], "percent_against": 100 * found[1] / sizes[1]}
    return log_likelihood(found, sizes) | counts | percents


def log_likelihood(found: Array, sizes: Array) -> dict[str, Array]:
    """Dunning's G² of each term's 2 × 2 table, signed, with Hardie's log ratio as the size of the effect.

    `found` has a row of counts for each of two sides, and `sizes` a row with its number of tokens.
    """
    expected = sizes * found.sum(axis=0) / sizes.sum()
    cells = ((found, expected), (sizes - found, sizes - expected))
    g2 = np.maximum(2 * sum(xlogy(seen, seen / np.maximum(due, 1e-300)).sum(axis=0) for seen, due in cells), 0)
    rates = np.maximum(found, 0.5) / sizes
    return {
        "score": g2 * np.sign(found[0] / sizes[0] - found[1] / sizes[1]),
        "log_ratio": np.log2(rates[0] / rates[1]),
        "p_value": chdtrc(1, g2),
    }


def _zeta(a: Counts, b: Counts, columns: Array, method: str) -> dict[str, Array]:
    own, other = (document_frequencies(side.matrix)[columns] / len(side) for side in (a, b))
    score = own - other if method == "craig" else np.where(own * other > 0, (own - other) / (own + other), np.nan)
    return {"score": score, "share_group": own, "share_against": other}
