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
_STRAYS = 5  # content words in shared pairs: too few to make one passage of quotations in another order
_NEARBY = 1000  # words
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
    if not len(quotations := _exact_within(words, box)):
        return None
    # Growth may have taken a quotation for a like sentence in the box, and so never reached its source nearby.
    nearby = _exact_within(words, _surroundings(words, box))
    quotations = _with_omissions(quotations, nearby)
    missed = nearby[_is_apart(nearby, box).sum(axis=1) == 1]
    elsewhere = known[_is_apart(known, box).any(axis=1), :_SAME]
    spans = np.maximum(np.vstack([quotations, missed, elsewhere]) - corner, 0)
    rests = _outside(a, spans[:, :2]), _outside(b, spans[:, 2:])
    if len(quotations) == 1 and max(map(len, rests)) < GAP:
        return None
    if _are_related(words, rests, is_reordered=len(missed) > 0 or any(np.diff(quotations[:, 2]) < 0)):
        return None
    quotations = np.vstack([quotations, missed])
    return np.column_stack([quotations, np.tile(box[EVIDENCE:], (len(quotations), 1))])


def _exact_within(words: Words, box: Array) -> Array:
    runs = common_runs(words.keys[box[0] : box[1]], words.keys[box[2] : box[3]]) + box[[0, 0, 2, 2]]
    runs = widened(words, runs)  # the box may end inside a quotation
    chains = _chained(np.column_stack([runs, runs[:, 1] - runs[:, 0]]))
    return chains[chains[:, _SAME] >= QUOTATION, :_SAME]


def _surroundings(words: Words, box: Array) -> Array:
    texts = words.edges.searchsorted(box[[0, 0, 2, 2]], "right")
    return np.clip(box[:4] + _NEARBY * np.array([-1, 1, -1, 1]), words.edges[texts - 1], words.edges[texts])


def _is_apart(boxes: Array, box: Array) -> Array:
    """For each of the boxes and each of the two texts, whether it lies outside this one."""
    return (boxes[:, 1:4:2] <= box[0:4:2]) | (boxes[:, 0:4:2] >= box[1:4:2])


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


def _with_omissions(quotations: Array, nearby: Array) -> Array:
    """One that follows another closely is a part of it, also after what one text leaves out."""
    joined: list[list[int]] = []
    for box in quotations.tolist():
        # One with a rival may be an echo, and the other would be dropped with it.
        goes_on = joined and _goes_on(joined[-1], box, quotations)
        if goes_on and not _has_rival(joined[-1], nearby) and not _has_rival(box, nearby):
            joined[-1][1::2] = box[1::2]
        else:
            joined.append(box)
    return np.array(joined, np.int64).reshape(-1, 4)


def _goes_on(first: list[int], second: list[int], quotations: Array) -> bool:
    shorter, longer = sorted([second[0] - first[1], second[2] - first[3]])
    if not -_SLIP < shorter < GAP or longer > (_LONGEST_OMISSION if shorter < _SLIP else 2 * GAP):
        return False
    return not ((quotations[:, 2] >= first[3]) & (quotations[:, 3] <= second[2])).any()  # no other stands between


def _has_rival(box: list[int], nearby: Array) -> bool:
    """Whether most of its words in one text match another place in the other, at least as long."""
    starts, ends, lengths = nearby[:, ::2], nearby[:, 1::2], np.subtract(box[1::2], box[::2])
    covers = 2 * (np.minimum(ends, box[1::2]) - np.maximum(starts, box[::2])) > lengths
    return bool((covers & ~covers[:, ::-1] & (ends - starts >= lengths)).any())


def _are_related(words: Words, rests: tuple[Array, Array], is_reordered: bool) -> bool:
    """Whether the words outside the quotations share more than chance gives, which grows with either side."""
    shorter, longer = sorted((rest[words.bits[rest] >= CONTENT_BITS] for rest in rests), key=len)
    by_chance = max(_UNRELATED * np.sqrt(len(shorter) * len(longer)), _STRAYS * is_reordered)
    return _in_shared_pairs(shorter, longer) > by_chance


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
