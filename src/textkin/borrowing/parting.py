"""Part a loose passage that is really exact quotations: in any order, or said again, with unrelated words between."""

import numpy as np

from textkin.borrowing.alignment import GAP, common_runs
from textkin.borrowing.concordance import Words
from textkin.borrowing.ends import widened
from textkin.borrowing.growth import EVIDENCE
from textkin.borrowing.joining import EXACT
from textkin.borrowing.seeds import CONTENT_BITS, PAIR_REACH, QUOTATION
from textkin.core.arrays import Array
from textkin.core.jit import kernel

_SAME = 4  # the column after a box, with its number of words in runs
_SLIP = 4  # words; so few, put in or left out, leave a quotation what it was
_LONGEST_OMISSION = 100  # words of one text, where the other goes on
_LOOKED_AT = 64
_UNRELATED = 0.15  # of the other content words, the share that may be in a pair that both sides have


def is_loose(boxes: Array, matched: Array) -> Array:
    """For each box with so many matched words, whether it is less than exact, and has room for a quotation."""
    return (2 * matched < EXACT * (boxes[:, 1:4:2] - boxes[:, 0:4:2]).sum(axis=1)) & (matched >= QUOTATION)


def quotations_in(words: Words, box: Array, known: Array) -> Array | None:
    """The boxes of its quotations, or None if it is one passage.

    `known` has those of the two texts' exact stretches, which may match words of the box to others outside it.
    """
    a, b, corner = words.keys[box[0] : box[1]], words.keys[box[2] : box[3]], box[[0, 0, 2, 2]]
    runs = widened(words, common_runs(a, b) + corner)  # the box may end inside a quotation
    chains = _chained(np.column_stack([runs, runs[:, 1] - runs[:, 0]]))
    quotations = _with_omissions(chains[chains[:, _SAME] >= QUOTATION, :_SAME])
    if not len(quotations):
        return None
    is_elsewhere = ((known[:, 1:4:2] <= box[0:4:2]) | (known[:, 0:4:2] >= box[1:4:2])).any(axis=1)
    spans = np.maximum(np.vstack([quotations, known[is_elsewhere, :_SAME]]) - corner, 0)
    rests = _outside(a, spans[:, :2]), _outside(b, spans[:, 2:])
    if len(quotations) == 1 and max(map(len, rests)) < GAP:
        return None
    shorter, longer = sorted((rest[words.bits[rest] >= CONTENT_BITS] for rest in rests), key=len)
    # Chance offers more pairs as either side grows.
    if _in_shared_pairs(shorter, longer) > _UNRELATED * np.sqrt(len(shorter) * len(longer)):
        return None
    return np.column_stack([quotations, np.tile(box[EVIDENCE:], (len(quotations), 1))])


@kernel
def _chained(runs: Array) -> Array:
    """Each run joined to one that it follows in both texts. A short run may be chance, so they must keep in step."""
    chains, found = np.empty_like(runs), 0
    for run in runs:
        for chain in chains[max(found - _LOOKED_AT, 0) : found]:
            gaps = run[0] - chain[1], run[2] - chain[3]
            if min(gaps) > -_SLIP and max(gaps) < GAP and abs(gaps[0] - gaps[1]) <= _SLIP:
                chain[1], chain[3], chain[_SAME] = run[1], run[3], chain[_SAME] + run[_SAME]
                break
        else:
            chains[found] = run
            found += 1
    return chains[:found]


def _with_omissions(quotations: Array) -> Array:
    """One that follows another closely is a part of it, also after what one text leaves out."""
    joined: list[list[int]] = []
    for box in quotations.tolist():
        if joined and _goes_on(joined[-1], box, quotations):
            joined[-1][1::2] = box[1::2]
        else:
            joined.append(box)
    return np.array(joined, np.int64).reshape(-1, 4)


def _goes_on(first: list[int], second: list[int], quotations: Array) -> bool:
    shorter, longer = sorted([second[0] - first[1], second[2] - first[3]])
    if not -_SLIP < shorter < GAP or longer > (_LONGEST_OMISSION if shorter < _SLIP else 2 * GAP):
        return False
    return not ((quotations[:, 2] >= first[3]) & (quotations[:, 3] <= second[2])).any()  # no other stands between


def _in_shared_pairs(keys: Array, other_keys: Array) -> int:
    """How many stand near a word that they stand near in the other too. Single words are shared by subject alone."""

    def pairs(own: Array, reach: int) -> Array:
        firsts, seconds = own[:-reach].astype(np.int64), own[reach:]
        return np.minimum(firsts, seconds) << 32 | np.maximum(firsts, seconds)

    reaches, is_shared = range(1, PAIR_REACH + 1), np.zeros(len(keys), bool)
    known = set(np.concatenate([pairs(other_keys, reach) for reach in reaches]).tolist())
    for reach in reaches:
        found = np.array([pair in known for pair in pairs(keys, reach).tolist()], bool)
        is_shared[:-reach] |= found
        is_shared[reach:] |= found
    return int(is_shared.sum())


def _outside(keys: Array, spans: Array) -> Array:
    is_outside = np.ones(len(keys), bool)
    for start, end in spans:
        is_outside[start:end] = False
    return keys[is_outside]
