"""Which texts of a case repeat each other. A text that is known already would prove its own authorship."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textkin.authorship.case import Case, with_known
from textkin.authorship.sampling import members
from textkin.authorship.style import TokenRuns
from textkin.borrowing.copies import FEWEST_INSIDE, INSIDE, THRESHOLD, Copies
from textkin.borrowing.skeletons import skeletons
from textkin.core.arrays import Array
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.wording import listing, plural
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


def copies_among(tokens: TokenRuns, recipe: Recipe, threshold: float = OVERLAP) -> Copies:
    """Whatever the punctuation, the capitals and the spelling."""
    keys = pd.factorize(np.array(skeletons([term.lower() for term in tokens.terms]), object))[0].astype(np.int32)
    words = [keys[run[tokens.is_word[run]]] for run in tokens.runs]
    edges = np.cumsum([0, *map(len, words)])
    return Copies(np.concatenate(words), edges, replace(recipe, scheduler=None), threshold, RUN)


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


def without_repeats(case: Case, labels_matter: bool = True) -> Case:
    """Without the known works that repeat others: they would count twice, and vouch for each other in a test.

    Of one text under two labels neither is kept, if the labels matter.
    """
    if (tokens := tokens_of(case)) is None or not len(case.known):
        return case
    works = [case.known[own] for own in sorted(members(case.works[case.known]), key=min)]
    whole = TokenRuns(tokens.terms, [np.concatenate([tokens.runs[row] for row in np.sort(rows)]) for rows in works])
    copies, firsts = copies_among(whole, case.recipe, THRESHOLD), np.array([rows[0] for rows in works])
    links, labels = copies.links[copies.links["words"] >= FEWEST_INSIDE], case.labels.codes[firsts]
    text, other = links[["text", "other"]].to_numpy().T
    is_inside, is_clash = (links["relation"] == INSIDE).to_numpy(), labels[text] != labels[other]
    # An excerpt gives way to its work, and a collection to its parts.
    parts = links[is_inside].assign(version=copies.versions[text[is_inside]]).drop_duplicates(["version", "other"])
    held = parts.groupby("other")["words"].agg(["size", "sum"]).reindex(range(len(works)), fill_value=0)
    is_collection = ((held["size"] > 1) & (held["sum"] >= THRESHOLD * copies.lengths)).to_numpy()
    is_again = is_collection.copy()
    is_again[text[~(is_inside & is_collection[other])]] = True
    is_disputed = np.zeros(len(works), bool)
    if labels_matter:
        is_clash &= ~is_collection[other]
        is_disputed = np.isin(copies.versions, copies.versions[[*text[is_clash], *other[is_clash & ~is_inside]]])
    names = (case.counts.metadata["parent"].to_numpy() if case.recipe.chunk else case.ids.to_numpy())[firsts]
    if len(again := names[is_again & ~is_disputed]):
        notice(f"Left out {plural(len(again), 'known text')} whose words others have too: {listing(again)}.")
    if is_disputed.any():
        notice(
            f"Left out, since the same words stand under more than one {case.labels.title}: "
            f"{listing(names[is_disputed])}. Remove those that are labelled wrongly."
        )
    left_out = [row for place in np.flatnonzero(is_again | is_disputed) for row in works[place]]
    return with_known(case, np.setdiff1d(case.known, left_out)) if left_out else case


def repeats(case: Case) -> dict[int, tuple[str, str]]:
    """The questioned rows that duplicate or overlap known texts, by their places: how, and which text."""
    key = ("repeats", case.questioned.tobytes(), case.known.tobytes())
    if key not in case.cache:  # the verdicts ask, and then the cautions
        case.cache[key] = _repeats(case)
    return case.cache[key]


def _repeats(case: Case) -> dict[int, tuple[str, str]]:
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
