"""What weakens a verdict."""

from dataclasses import replace

import numpy as np

from textkin.authorship.case import Case
from textkin.core.arrays import Array
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.wording import listing, plural
from textkin.measuring.search import nearest
from textkin.weighting.weigh import fit

SHORT_TEXT = 1000  # tokens
COPY_DISTANCE = 0.05  # the cosine distance of tf-idf


def cautions(case: Case, favored: Array) -> list[list[str]]:
    """For each questioned row, given the candidate that it favors. They are also said as notices."""
    ids, names, codes = case.ids[case.questioned], case.labels.names, case.labels.codes
    works = np.bincount(
        codes[case.known[np.unique(case.works[case.known], return_index=True)[1]]], minlength=len(names)
    )
    found: list[list[str]] = [[] for _ in ids]
    lengths = case.counts.lengths[case.questioned]
    if not case.counts.is_table and len(short := np.flatnonzero(lengths < SHORT_TEXT)):
        notice(f"Very short, under {SHORT_TEXT:,} words, which gives little evidence: {listing(ids[short])}.")
        for place in short.tolist():
            found[place].append(f"very short ({plural(lengths[place], 'token')})")
    if lone := [names[code] for code in np.flatnonzero(works == 1)]:
        notice(f"Known from one work, so that its subject may pass for its style: {listing(lone)}.")
        for place in np.flatnonzero(works[favored] == 1).tolist():
            found[place].append(f"{names[favored[place]]} is known from one work")
    for place, original in _copies(case):
        notice(f"{ids[place]} duplicates the known text {original}, so its verdict proves nothing.")
        found[place].append(f"duplicates {original}")
    return found


def _copies(case: Case) -> list[tuple[int, str]]:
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
