"""Choose the imposters of a case."""

from dataclasses import replace

import numpy as np

from textkin.authorship.case import Case, chosen_rows, labels_in, other_texts, with_known, with_texts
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
    is_unlabelled = np.array([author is None for author in authors])
    if is_unlabelled.any():
        count = plural(texts[is_unlabelled].nunique(), "imposter's text")
        notice(
            f"With no {case.labels.title}, {count} count as an author each. If some share one, the ratio may be too "
            f"high."
        )
    authors = np.where(is_unlabelled, [f"the author of {id}" for id in texts], authors)
    is_candidates = np.array([folded(author) == folded(candidate) for author in authors])
    if is_candidates.any():
        notice(f"Left out of the imposters, being by {candidate}: {listing(texts[is_candidates].unique())}.")
    added = len(case.counts) + np.flatnonzero(~is_candidates)
    return with_known(with_texts(case, other, authors), np.append(case.known, added)), recorded(imposters)


def without_foreigners(case: Case, is_alike: Array) -> Case:
    """Without the imposters' texts that are not in the candidate's language, unless no other is left."""
    is_kept = is_alike[case.known]
    if is_kept.all() or len(np.unique(case.labels.codes[case.known[is_kept]])) < 2:
        return case
    ids = case.ids[case.known[~is_kept]]
    notice(f"Left out {plural(len(ids), 'known text')} in another language than the candidate's: {listing(ids)}.")
    return replace(with_known(case, case.known[is_kept]), cache={})
