"""What weakens a verdict."""

import zlib
from dataclasses import replace

import numpy as np

from textkin.authorship.case import UNNAMED, Case
from textkin.authorship.verification.weighing import style_of
from textkin.core.arrays import Array
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.wording import listing, plural
from textkin.measuring.search import nearest
from textkin.weighting.weigh import fit

SHORT_TEXT = 1000  # tokens
OVERLAP = 0.3  # of its runs of eight words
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
    if lone := [names[code] for code in np.flatnonzero(works == 1) if not names[code].startswith(UNNAMED)]:
        notice(f"Known from one work, so that its subject may pass for its style: {listing(lone)}.")
        for place in np.flatnonzero(works[favored] == 1).tolist():
            found[place].append(f"{names[favored[place]]} is known from one work")
    for place, (how, original) in repeats(case).items():
        notice(f"{ids[place]} {how} the known text {original}, so its verdict proves nothing.")
        found[place].append(f"{how} {original}")
    return found


def repeats(case: Case) -> dict[int, tuple[str, str]]:
    """The questioned rows that duplicate or overlap a known text, by their places."""
    if "repeats" not in case.cache:
        overlaps = {place: ("overlaps", original) for place, original in _overlaps(case)}
        case.cache["repeats"] = overlaps | {place: ("duplicates", original) for place, original in _copies(case)}
    return case.cache["repeats"]


def _overlaps(case: Case) -> list[tuple[int, str]]:
    if (style := style_of(case)) is None:
        return []
    tokens = style.tokens
    hashes = np.array([zlib.crc32(term.lower().encode()) for term in tokens.terms], np.uint64)

    def shingles(row: int) -> Array:
        words = hashes[tokens.runs[row][tokens.is_word[tokens.runs[row]]]]
        for reach in (1, 2, 4):  # which makes runs of eight
            words = words[:-reach] * np.uint64(0x9E3779B97F4A7C15 + 2 * reach) + words[reach:]
        return words[words >> np.uint64(60) == 0]  # one in 16

    each = [shingles(row) for row in case.known]
    known, owners = np.concatenate(each), case.known.repeat([len(own) for own in each])
    order, found = np.argsort(known), []
    known, owners = known[order], owners[order]
    for place, row in enumerate(case.questioned if len(known) else ()):
        own = shingles(row)
        places = known.searchsorted(own).clip(max=len(known) - 1)
        shared = owners[places[known[places] == own]]
        if len(shared) >= max(OVERLAP * len(own), 3):
            found.append((place, case.ids[np.bincount(shared).argmax()]))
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
