"""Align two runs of words in their order, a window at a time, so that a whole book takes linear time."""

import numpy as np

from textkin.borrowing.concordance import Words
from textkin.borrowing.seeds import CONTENT_BITS
from textkin.core.arrays import Array
from textkin.core.jit import kernel

UNMATCHED = -1
GAP = 15  # words in a row that have no firm partner
MOVED_RUN = 4  # words, at least
_MOST_COPIES = 16  # of a run, so that a text which repeats one line takes linear time too
_WINDOW, _WIDEST = 256, 2048  # words


@kernel
def aligned(a: Array, b: Array) -> Array:
    """For each key of `a`, its place in `b` by a longest common subsequence, or UNMATCHED."""
    partners, i, j, window = np.full(len(a), UNMATCHED, np.int32), 0, 0, _WINDOW
    while i < len(a) and j < len(b):
        if a[i] == b[j]:
            partners[i], i, j = j, i + 1, j + 1
            continue
        here, there = a[i : i + window], b[j : j + window]
        lengths = _common_lengths(here, there)
        is_last = i + window >= len(a) and j + window >= len(b)
        if not is_last and window < _WIDEST and 3 * lengths[0, 0] < min(len(here), len(there)):
            window *= 2  # one text may go on after a long insertion
            continue
        # Near a window's end the path is a guess.
        sure, x, y = window if is_last else window * 3 // 4, 0, 0
        while x < min(len(here), sure) and y < min(len(there), sure):
            if here[x] == there[y]:
                partners[i + x], x, y = j + y, x + 1, y + 1
            elif lengths[x + 1, y] > lengths[x, y + 1] or (lengths[x + 1, y] == lengths[x, y + 1] and x <= y):
                x += 1
            else:
                y += 1
        i, j, window = i + x, j + y, _WINDOW
    return partners


@kernel
def _common_lengths(a: Array, b: Array) -> Array:
    """Of the longest common subsequence, from each two places on."""
    lengths = np.zeros((len(a) + 1, len(b) + 1), np.int16)
    for i in range(len(a) - 1, -1, -1):
        row, below, key = lengths[i], lengths[i + 1], a[i]
        for j in range(len(b)):
            row[j] = max(below[j], np.int16(below[j + 1] + (b[j] == key)))
        best = np.int16(0)
        for j in range(len(b) - 1, -1, -1):
            best = row[np.uint64(j)] = max(best, row[np.uint64(j)])
    return lengths


@kernel
def moved(a: Array, b: Array, partners: Array) -> Array:
    """For each key of `a`, its place in `b` if it lies in a run that both have, but out of order.

    Such words lose the `partners` that they had.
    """
    places, mask = np.full(len(a), UNMATCHED, np.int32), (2 << int(np.log2(len(b) + 1) + 1)) - 1
    is_aligned, is_taken = np.zeros(len(b), np.bool_), np.zeros(len(b), np.bool_)
    for j in partners:
        is_aligned[j] |= j != UNMATCHED
    starts = np.full(mask + 1, UNMATCHED, np.int32)
    for j in range(len(b) - MOVED_RUN, -1, -1):
        if not is_aligned[j]:
            starts[_hash(b, j) & mask] = j
    i = 0
    while i <= len(a) - MOVED_RUN:
        j = starts[_hash(a, i) & mask] if partners[i] == UNMATCHED else UNMATCHED
        length = free = 0
        while j != UNMATCHED and i + length < len(a) and j + length < len(b):
            if a[i + length] != b[j + length] or is_taken[j + length]:
                break
            free += partners[i + length] == UNMATCHED and not is_aligned[j + length]
            length += 1
        # Within a moved run, a few words are aligned by chance.
        if length >= MOVED_RUN and 2 * free > length:
            while i and j and a[i - 1] == b[j - 1] and places[i - 1] == UNMATCHED and not is_taken[j - 1]:
                if partners[i - 1] != UNMATCHED and i > 1 and partners[i - 2] == partners[i - 1] - 1:
                    break  # it ends a run that is in order
                i, j, length = i - 1, j - 1, length + 1
            for step in range(length):
                places[i + step], is_taken[j + step] = j + step, True
            i += length - 1
        i += 1
    for i, j in enumerate(partners):
        if j != UNMATCHED and (places[i] != UNMATCHED or is_taken[j]):
            partners[i] = UNMATCHED
    return places


@kernel
def common_runs(a: Array, b: Array) -> Array:
    """The boxes of the runs that both have, in any order, by their start in `a`. A word may lie in several."""
    mask = (2 << int(np.log2(len(b) + 1) + 1)) - 1
    heads, following = np.full(mask + 1, UNMATCHED, np.int32), np.empty(len(b), np.int32)
    for j in range(len(b) - MOVED_RUN, -1, -1):
        following[j], heads[_hash(b, j) & mask] = heads[_hash(b, j) & mask], j
    runs, found, words_left = np.empty((len(a) + len(b), 4), np.int64), 0, _MOST_COPIES * (len(a) + len(b))
    for i in range(len(a) - MOVED_RUN + 1):
        j, tried = heads[_hash(a, i) & mask], 0
        while j != UNMATCHED and tried < _MOST_COPIES and found < len(runs) and words_left > 0:
            length, is_start = 0, not (i and j and a[i - 1] == b[j - 1])
            while is_start and i + length < len(a) and j + length < len(b) and a[i + length] == b[j + length]:
                length += 1
            if length >= MOVED_RUN:
                runs[found, 0], runs[found, 1], runs[found, 2], runs[found, 3] = i, i + length, j, j + length
                found += 1
            j, tried, words_left = following[j], tried + 1, words_left - length
    return runs[:found]


@kernel
def _hash(keys: Array, start: int) -> int:
    mixed = 0
    for i in range(start, start + MOVED_RUN):
        mixed = (mixed * 0x2545F491 + keys[i]) % 0x7FFFFFFF
    return mixed


@kernel
def agreements(words: Words, terms: Array, boxes: Array) -> tuple[Array, Array]:
    """For each box, how many of its words are aligned and the same, aligned and near, and moved.

    Also its spans without the gaps in which nothing agrees, as rows of the box's number, a start and an end.
    """
    counts, keys = np.zeros((len(boxes), 3), np.int64), words.keys
    spans, found = np.empty(((boxes[:, 1:4:2] - boxes[:, 0:4:2]).sum() // GAP + 2 * len(boxes), 3), np.int64), 0
    for row, box in enumerate(boxes):
        a, b = keys[box[0] : box[1]], keys[box[2] : box[3]]
        partners = aligned(a, b)
        places = moved(a, b, partners)
        is_firm = np.zeros((2, max(len(a), len(b))), np.bool_)
        for i, j in enumerate(np.maximum(partners, places)):
            if j == UNMATCHED:
                continue
            counts[row, 2 if places[i] != UNMATCHED else int(terms[box[0] + i] != terms[box[2] + j])] += 1
            # Any two sentences have a common word or two in the same order.
            is_third = i > 1 and j > 1 and a[i - 1] == b[j - 1] and a[i - 2] == b[j - 2]
            for back in range(3 if is_third else words.bits[a[i]] >= CONTENT_BITS):
                is_firm[0, i - back] = is_firm[1, j - back] = True
        for side in range(2):
            found = _add_spans(is_firm[side, : box[2 * side + 1] - box[2 * side]], row, box[2 * side], spans, found)
    return counts, spans[:found]


@kernel
def _add_spans(is_firm: Array, row: int, offset: int, spans: Array, found: int) -> int:
    start = reached = 0
    for place in range(len(is_firm) + 1):
        if place < len(is_firm) and not is_firm[place]:
            continue
        is_gap = place - reached >= GAP
        end = reached if is_gap else place
        if (is_gap or place == len(is_firm)) and end > start:
            spans[found, 0], spans[found, 1], spans[found, 2] = row, offset + start, offset + end
            found += 1
        start, reached = place if is_gap else start, place + 1
    return found
