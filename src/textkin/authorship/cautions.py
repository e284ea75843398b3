"""What weakens a verdict."""

import numpy as np

from textkin.authorship.case import UNNAMED, Case
from textkin.authorship.repeats import repeats
from textkin.core.arrays import Array
from textkin.core.notices import notice
from textkin.core.wording import listing, plural

SHORT_TEXT = 1000  # tokens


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
