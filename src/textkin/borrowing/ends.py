"""Put the ends of passages where the shared wording begins and stops."""

import numpy as np

from textkin.borrowing.alignment import GAP
from textkin.borrowing.concordance import Words
from textkin.borrowing.growth import PERCENT_PAIRED
from textkin.borrowing.seeds import CONTENT_BITS
from textkin.core.arrays import Array
from textkin.core.jit import kernel

_CLOSE = 80  # percent paired; a rewriting may well begin with words of its own
_RUN = 2  # words in a row that show where the other text's end lies


@kernel
def without_overhangs(words: Words, boxes: Array) -> Array:
    """Growth likes to end with a sentence, and may so take in words to which nothing in the other text answers."""
    trimmed = boxes.copy()
    for box in trimmed:
        for side in range(0, 4 if box[PERCENT_PAIRED] >= _CLOSE else 0, 2):
            own, other = words.keys[box[side] : box[side + 1]], words.keys[box[2 - side] : box[3 - side]]
            box[side] += _overhang(own[::1], other[::1], words.bits)
            box[side + 1] -= _overhang(own[::-1], other[::-1], words.bits)
    return trimmed


@kernel
def _overhang(own: Array, other: Array, bits: Array) -> int:
    """How many words stand before those with which the other begins, if it has none of their content words."""
    for start in range(min(GAP, len(own) // 4) if len(other) >= _RUN else 0):
        same = 0
        while same < _RUN and own[start + same] == other[same]:
            same += 1
        if same == _RUN:
            return start
        if bits[own[start]] >= CONTENT_BITS and (other[: 2 * GAP] == own[start]).any():
            break
    return 0


@kernel
def widened(words: Words, boxes: Array) -> Array:
    """As far as both texts go on the same."""
    wider, keys, edges = boxes.copy(), words.keys, words.edges
    for box in wider:
        text, other = np.searchsorted(edges, box[0], "right"), np.searchsorted(edges, box[2], "right")
        while box[0] > edges[text - 1] and box[2] > edges[other - 1] and keys[box[0] - 1] == keys[box[2] - 1]:
            box[0], box[2] = box[0] - 1, box[2] - 1
        while box[1] < edges[text] and box[3] < edges[other] and keys[box[1]] == keys[box[3]]:
            box[1], box[3] = box[1] + 1, box[3] + 1
    return wider
