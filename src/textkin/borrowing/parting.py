"""Part a passage that is really several exact quotations: with unrelated words between them, or one said again."""

from itertools import pairwise

import numpy as np

from textkin.borrowing.alignment import GAP, UNMATCHED, aligned
from textkin.borrowing.concordance import Words
from textkin.borrowing.ends import widened
from textkin.borrowing.growth import EVIDENCE
from textkin.borrowing.joining import EXACT
from textkin.borrowing.seeds import CONTENT_BITS, QUOTATION
from textkin.core.arrays import Array

_RUN = 4  # words in a row, to be no chance
_UNRELATED = 0.15  # of the content words between the quotations, the share that the other text has there too
_LONGEST_SEARCHED = 2000  # words of a box in which quotations are looked for out of order


def quotations_in(words: Words, box: Array) -> Array:
    """The boxes of its quotations, or else the box itself."""
    a, b = words.keys[box[0] : box[1]], words.keys[box[2] : box[3]]
    here, there = _in_runs(aligned(a, b))
    spans = _exact_spans(here, there)
    if not len(spans) and len(here) >= QUOTATION:
        spans = _longest_run(here, there)
    if len(spans) and max(len(a), len(b)) <= _LONGEST_SEARCHED:
        spans = np.vstack([spans, _in_the_rest(a, b, spans[:, :2])])
        spans = np.vstack([spans, np.roll(_in_the_rest(b, a, spans[:, 2:]), 2, axis=1)])
    if len(spans) < 2:
        return box[None]
    corner = box[[0, 0, 2, 2]]
    boxes = widened(words, spans + corner)  # the box may end inside a quotation, and an alignment may part one
    spans = np.maximum(boxes - corner, 0)
    if not all(_stand_apart(*pair) for pair in pairwise(sorted(boxes.tolist()))):
        return box[None]
    rest, other_rest = a[_is_outside(a, spans[:, :2])], b[_is_outside(b, spans[:, 2:])]
    shorter, longer = sorted((each[words.bits[each] >= CONTENT_BITS] for each in (rest, other_rest)), key=len)
    if np.isin(shorter, longer).sum() > _UNRELATED * len(shorter):
        return box[None]
    return np.column_stack([boxes, np.tile(box[EVIDENCE:], (len(boxes), 1))])


def is_loose(boxes: Array, matched: Array) -> Array:
    """For each box with so many matched words, whether it is less than exact, and has room for a quotation."""
    return (2 * matched < EXACT * (boxes[:, 1:4:2] - boxes[:, 0:4:2]).sum(axis=1)) & (matched >= QUOTATION)


def _exact_spans(here: Array, there: Array) -> Array:
    """The boxes of the quotations among these aligned places."""
    if len(here) < QUOTATION:
        return np.empty((0, 4), np.int64)
    begins = np.minimum(np.diff(here), np.diff(there)) > GAP
    spans, same = _spans(here, there, begins)
    sizes = spans[:, 1] - spans[:, 0] + spans[:, 3] - spans[:, 2]
    return spans[(same >= QUOTATION) & (2 * same >= EXACT * sizes)]


def _longest_run(here: Array, there: Array) -> Array:
    """Its box, if it is a quotation. A phrase that the source repeats nearby can make the whole look inexact."""
    spans, same = _spans(here, there, np.maximum(np.diff(here), np.diff(there)) > 1)
    return spans[[same.argmax()]] if same.max() >= QUOTATION else spans[:0]


def _spans(here: Array, there: Array, begins: Array) -> tuple[Array, Array]:
    """The boxes into which these marks cut the aligned places, and how many each has."""
    firsts = np.append(0, np.flatnonzero(begins) + 1)
    lasts = np.append(firsts[1:], len(here)) - 1
    return np.column_stack([here[firsts], here[lasts] + 1, there[firsts], there[lasts] + 1]), lasts + 1 - firsts


def _in_the_rest(a: Array, b: Array, taken: Array) -> Array:
    """The quotations of `b` in the rest of `a`. One alignment misses them if they are out of order, or said again."""
    found = [np.empty((0, 4), np.int64)]
    for start, end in np.flatnonzero(np.diff(_is_outside(a, taken), prepend=False, append=False)).reshape(-1, 2):
        if end - start >= QUOTATION:
            here, there = _in_runs(aligned(a[start:end], b))
            spans = _exact_spans(here + start, there)
            found.append(_longest_run(here + start, there) if len(here) and not len(spans) else spans)
    return np.vstack(found)


def _stand_apart(one: list[int], other: list[int]) -> bool:
    """Far from each other in both texts, or the same words of one."""
    gaps = [max(one[side], other[side]) - min(one[side + 1], other[side + 1]) for side in (0, 2)]
    return min(gaps) >= GAP or min(gaps) <= -QUOTATION


def _in_runs(partners: Array) -> tuple[Array, Array]:
    """The places in both texts of the aligned words that lie in a run."""
    here = np.flatnonzero(partners != UNMATCHED)
    there = partners[here]
    runs = np.cumsum((np.diff(here, prepend=-2) > 1) | (np.diff(there, prepend=-2) > 1))
    is_kept = np.bincount(runs)[runs] >= _RUN
    return here[is_kept], there[is_kept]


def _is_outside(keys: Array, spans: Array) -> Array:
    is_outside = np.ones(len(keys), bool)
    for start, end in spans:
        is_outside[start:end] = False
    return is_outside
