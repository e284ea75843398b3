"""Choose the imposters of a case."""

from dataclasses import replace

import numpy as np

from textkin.authorship.case import (
    SOLE_CANDIDATE,
    UNNAMED,
    Case,
    chosen_rows,
    labels_in,
    other_texts,
    with_known,
    with_texts,
)
from textkin.authorship.repeats import OVERLAP, overlaps
from textkin.core.arrays import Array
from textkin.core.notices import notice
from textkin.core.wording import listing, plural
from textkin.counting.count import Texts
from textkin.reading.files import recorded
from textkin.reading.grid import folded


def with_imposters(case: Case, candidate: str, imposters: Texts) -> tuple[Case, object]:
    """Labels or ids choose among the known texts, and other texts join them. Also returns what a recipe records."""
    is_chosen = chosen_rows(case.counts, case.labels, imposters)
    if is_chosen is not None:
        is_kept = is_chosen | (case.labels.codes == case.labels.code(candidate))
        return with_known(case, case.known[is_kept[case.known]]), imposters
    other = other_texts(imposters, case.counts, "imposter's text")
    texts = other.metadata["parent"] if other.recipe.chunk else other.metadata.index
    authors = labels_in(other, case.labels.title)
    is_unnamed = np.array([author is None for author in authors])
    if unnamed := texts[is_unnamed].nunique():
        notice(
            f"With no {case.labels.title}, {plural(unnamed, 'text')} of the imposters may be by one person, and count "
            "as one. Name the files Author_Title, or label them, for stronger evidence."
        )
    authors = np.where(is_unnamed, [f"{UNNAMED}{id}" for id in texts], authors)
    own_names = {folded(name) for name in (candidate, *(names_of_known(case) if candidate == SOLE_CANDIDATE else ()))}
    is_candidates = np.array([folded(author) in own_names for author in authors])
    if is_candidates.any():
        notice(f"Left out of the imposters, being by {candidate}: {listing(texts[is_candidates].unique())}.")
    known = np.append(case.known, len(case.counts) + np.flatnonzero(~is_candidates))
    return replace(with_known(with_texts(case, other, authors), known), unnamed=unnamed), recorded(imposters)


def names_of_known(case: Case) -> list[str]:
    """The authors that the known texts' own names or headers give."""
    return sorted(set(filter(None, labels_in(case.counts.take(case.known), "author"))))


def without_copies(case: Case, own: Array) -> Case:
    """Without the imposters' texts that hold, or are in good part, the candidate's own."""
    others = np.setdiff1d(case.known, own)
    shares = overlaps(case, others, own).groupby("row")["share"].sum()
    held = overlaps(case, own, others)
    holders = held.loc[held["share"] >= OVERLAP, "other"]
    copies = np.union1d(shares.index[shares >= OVERLAP], holders).astype(int)
    if not len(copies):
        return case
    notice(f"Left out of the imposters, being copies of the candidate's texts: {listing(case.ids[copies])}.")
    return with_known(case, np.setdiff1d(case.known, copies))


def without_foreigners(case: Case, is_alike: Array) -> Case:
    """Without the imposters' texts that are not in the candidate's language, unless no other is left."""
    is_kept = is_alike[case.known]
    if is_kept.all() or len(np.unique(case.labels.codes[case.known[is_kept]])) < 2:
        return case
    ids = case.ids[case.known[~is_kept]]
    notice(f"Left out {plural(len(ids), 'known text')} in another language than the candidate's: {listing(ids)}.")
    return replace(with_known(case, case.known[is_kept]), cache={})
