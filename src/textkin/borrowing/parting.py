"""Part a passage that is really several exact quotations, with unrelated words between them."""

import numpy as np

from textkin.borrowing.alignment import GAP, UNMATCHED, aligned
from textkin.borrowing.concordance import Words
from textkin.borrowing.growth import EVIDENCE
from textkin.borrowing.joining import EXACT
from textkin.borrowing.seeds import CONTENT_BITS
from textkin.core.arrays import Array

_RUN, _QUOTATION = 4, 14  # words: in a row to be no chance, and in all to stand alone
_UNRELATED = 0.15  # of the content words between the quotations, the share that the other text has there too


def quotations_in(words: Words, box: Array) -> Array:
    """The boxes of its quotations, or else the box itself."""
    a, b = words.keys[box[0] : box[1]], words.keys[box[2] : box[3]]
    here, there = _in_runs(aligned(a, b))
    firsts = np.append(0, np.flatnonzero(np.minimum(np.diff(here), np.diff(there)) > GAP) + 1)
    if len(firsts) < 2:
        return box[None]
    lasts = np.append(firsts[1:], len(here)) - 1
    spans = np.column_stack([here[firsts], here[lasts] + 1, there[firsts], there[lasts] + 1])
    same, sizes = lasts + 1 - firsts, spans[:, 1] - spans[:, 0] + spans[:, 3] - spans[:, 2]
    if same.min() < _QUOTATION or (2 * same < EXACT * sizes).any():
        return box[None]
    rest, other_rest = _outside(a, spans[:, :2]), _outside(b, spans[:, 2:])
    shorter, longer = sorted((each[words.bits[each] >= CONTENT_BITS] for each in (rest, other_rest)), key=len)
    if np.isin(shorter, longer).sum() > _UNRELATED * len(shorter):
        return box[None]
    return np.column_stack([spans + box[[0, 0, 2, 2]], np.tile(box[EVIDENCE:], (len(spans), 1))])


def is_loose(boxes: Array, matched: Array) -> Array:
    """For each box with so many matched words, whether it is less than exact, and has room for two quotations."""
    return (2 * matched < EXACT * (boxes[:, 1:4:2] - boxes[:, 0:4:2]).sum(axis=1)) & (matched >= 2 * _QUOTATION)


def _in_runs(partners: Array) -> tuple[Array, Array]:
    """The places in both texts of the aligned words that lie in a run."""
    here = np.flatnonzero(partners != UNMATCHED)
    there = partners[here]
    runs = np.cumsum((np.diff(here, prepend=-2) > 1) | (np.diff(there, prepend=-2) > 1))
    is_kept = np.bincount(runs)[runs] >= _RUN
    return here[is_kept], there[is_kept]


def _outside(keys: Array, spans: Array) -> Array:
    return np.concatenate(np.split(keys, spans.ravel())[::2])
