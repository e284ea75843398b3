"""Join the stretches of two texts into passages, and drop those that only echo a better one."""

import numpy as np

from textkin.borrowing.growth import EVIDENCE, PERCENT_PAIRED
from textkin.core.arrays import Array
from textkin.core.jit import kernel

_LONGEST_GAP = 100  # words, in both texts
# An abridgement goes on in one text, and leaves out up to so many times its length of the other.
_GOES_ON, _LEFT_OUT, _LONGEST_OMISSION = 15, 4, 1000
_LOOSE = 85  # percent paired, or less
_LOOKED_AT = 64  # of a pair's other passages
EXACT, _CLOSE = 0.9, 0.75  # of the words of both texts


@kernel
def joined(stretches: Array, pairs: Array) -> Array:
    """The passages. The stretches of a pair of texts come together."""
    boxes, is_passage = stretches.copy(), np.ones(len(stretches), np.bool_)
    for row, box in enumerate(boxes):
        before, is_changed = row, False
        while True:
            before -= 1
            if before < max(row - _LOOKED_AT, 0) or pairs[before] != pairs[row]:
                if not is_changed:
                    break
                before, is_changed = row, False
            elif is_passage[before] and _belong_together(box, boxes[before]):
                other, is_passage[before], is_changed = boxes[before], False, True
                for side in range(0, 4, 2):
                    box[side], box[side + 1] = min(box[side], other[side]), max(box[side + 1], other[side + 1])
                box[EVIDENCE] = max(box[EVIDENCE], other[EVIDENCE])
                box[PERCENT_PAIRED] = min(box[PERCENT_PAIRED], other[PERCENT_PAIRED])
    return boxes[is_passage]


@kernel
def _belong_together(one: Array, other: Array) -> bool:
    gaps = -_overlap(one, other, 0), -_overlap(one, other, 2)
    lengths = one[1] - one[0] + other[1] - other[0], one[3] - one[2] + other[3] - other[2]
    shorter = min(one[1] - one[0], other[1] - other[0]), min(one[3] - one[2], other[3] - other[2])
    for side in range(2):  # the same words in one text, and two places in the other, are two borrowings or an echo
        if -2 * gaps[side] > shorter[side] and -2 * gaps[1 - side] < shorter[1 - side]:
            return False
    if gaps[0] <= min(_LONGEST_GAP, lengths[0]) and gaps[1] <= min(_LONGEST_GAP, lengths[1]):
        return True
    for side in range(2):
        if abs(gaps[side]) <= _GOES_ON and gaps[1 - side] <= min(_LEFT_OUT * lengths[1 - side], _LONGEST_OMISSION):
            return min(one[PERCENT_PAIRED], other[PERCENT_PAIRED]) <= _LOOSE
    return False


@kernel
def _overlap(one: Array, other: Array, side: int) -> int:
    return min(one[side + 1], other[side + 1]) - max(one[side], other[side])


@kernel
def echoes(boxes: Array, pairs: Array, matched: Array, has_sources: bool) -> Array:
    """Which passages lie where a better one of the same two texts does: in both, or in either if they are loose.

    A text may well quote the same words twice. But if the earlier texts are known to be the sources, a passage of a
    later one has one source, unless others are exact too, and about as long.
    """
    is_echo = np.zeros(len(boxes), np.bool_)
    alike = 2 * matched / (boxes[:, 1] - boxes[:, 0] + boxes[:, 3] - boxes[:, 2])
    for row, box in enumerate(boxes):
        for other in range(max(row - _LOOKED_AT, 0), min(row + _LOOKED_AT, len(boxes))):
            if pairs[other] != pairs[row] or matched[other] < matched[row] or other == row:
                continue
            here = 2 * _overlap(box, boxes[other], 0) > box[1] - box[0]
            there = 2 * _overlap(box, boxes[other], 2) > box[3] - box[2]
            if matched[other] == matched[row]:
                is_echo[row] |= here and there and (boxes[other, EVIDENCE], row) > (box[EVIDENCE], other)
            else:
                is_part = alike[other] >= _CLOSE and matched[other] >= 2 * matched[row]
                is_echo[row] |= (here and there) or ((here or there) and alike[row] < _CLOSE)
                is_echo[row] |= has_sources and here and (alike[row] < EXACT or is_part)
    return is_echo
