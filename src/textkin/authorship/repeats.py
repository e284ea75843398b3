"""Which texts of a case repeat each other. A text that is known already would prove its own authorship."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textkin.authorship.case import Case
from textkin.authorship.style import TokenRuns
from textkin.borrowing.copies import THRESHOLD, Copies
from textkin.core.arrays import Array
from textkin.core.recipe import Recipe
from textkin.measuring.search import nearest
from textkin.weighting.weigh import fit

OVERLAP, RUN = 0.3, 8  # a share of a text's words, in runs of so many
COPY_DISTANCE = 0.05  # the cosine distance of tf-idf


def tokens_of(case: Case) -> TokenRuns | None:
    """A run for each row. None where there are no texts."""
    if case.corpus is None or case.recipe.features == "tags":
        return None
    if TokenRuns not in case.cache:
        tokens, per_text = TokenRuns.of(case.corpus.documents, case.recipe)
        chunks = case.counts.metadata["chunk"].to_numpy(int) - 1 if case.recipe.chunk else 0
        rows = (per_text.cumsum() - per_text)[case.works] + chunks  # the case has left out the empty chunks
        case.cache[TokenRuns] = tokens.take(rows)
    return case.cache[TokenRuns]


def copies_among(tokens: TokenRuns, recipe: Recipe) -> Copies:
    """Down to a small overlap, whatever the punctuation and the capitals."""
    lowered = pd.factorize(np.array([term.lower() for term in tokens.terms], object))[0].astype(np.int32)
    words = [lowered[run[tokens.is_word[run]]] for run in tokens.runs]
    edges = np.cumsum([0, *map(len, words)])
    return Copies(np.concatenate(words), edges, replace(recipe, scheduler=None), OVERLAP, RUN)


def overlaps(case: Case, rows: Array, others: Array) -> pd.DataFrame:
    """For each of some `row`s, each `other` among the others that holds a `share` of it."""
    if (tokens := tokens_of(case)) is None:
        return pd.DataFrame({"row": rows[:0], "other": rows[:0], "share": 1.0})
    if Copies not in case.cache:
        case.cache[Copies] = copies_among(tokens, case.recipe)
    return held_by(case.cache[Copies], rows, others)


def held_by(copies: Copies, rows: Array, others: Array) -> pd.DataFrame:
    """The same for any texts."""
    links, originals = copies.links, copies.originals
    back = links.rename(columns={"text": "other", "other": "text"})
    asked = pd.DataFrame({"row": rows, "text": originals[rows]})
    itself = pd.DataFrame({"text": asked["text"], "other": asked["text"], "words": copies.lengths[rows]})
    links = pd.concat([links, back, itself])[["text", "other", "words"]].drop_duplicates(["text", "other"])
    # Of the others that are copies of one text, two are enough: one may be the row itself.
    holders = pd.DataFrame({"holder": others, "other": originals[others]}).groupby("other").head(2)
    found = asked.merge(links, on="text").merge(holders, on="other").query("row != holder")
    shares = found["words"] / copies.lengths[found["row"]].clip(1)
    return pd.DataFrame({"row": found["row"], "other": found["holder"], "share": shares})


def repeats(case: Case) -> dict[int, tuple[str, str]]:
    """The questioned rows that duplicate or overlap known texts, by their places: how, and which text."""
    if tokens_of(case) is None:
        return {place: ("duplicates", original) for place, original in _alike_by_counts(case)}
    found = overlaps(case, case.questioned, case.known).sort_values("share", kind="stable")
    best = found.groupby("row").agg(other=("other", "last"), share=("share", "last"), total=("share", "sum"))
    places = {row: place for place, row in enumerate(case.questioned.tolist())}
    return {
        places[row.Index]: ("duplicates" if row.share >= THRESHOLD else "overlaps", case.ids[row.other])
        for row in best[best["total"] >= OVERLAP].itertuples()
    }


def _alike_by_counts(case: Case) -> list[tuple[int, str]]:
    is_table = case.counts.is_table
    plain = Recipe(features="columns", metric="euclidean") if is_table else Recipe(weight="tfidf-shared")
    counts = replace(case.counts, recipe=plain)
    space = fit(counts.take(case.known))
    measure = space.measure
    found, distances = nearest(
        measure, measure.place(space.encode(counts.take(case.questioned)).matrix), space.by_id, 1
    )
    places = np.flatnonzero(distances[:, 0] <= (0 if is_table else COPY_DISTANCE))
    return [(place, space.metadata.index[found[place, 0]]) for place in places.tolist()]
