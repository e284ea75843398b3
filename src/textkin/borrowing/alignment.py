"""Align two runs of words in their order, a window at a time, so that a whole book takes linear time."""

import numpy as np

from textkin.core.arrays import Array
from textkin.core.jit import kernel

UNMATCHED = -1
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
def agreements(keys: Array, terms: Array, boxes: Array) -> Array:
    """For each box, how many of its aligned words are the same, and how many have just the same skeleton."""
    counts = np.zeros((len(boxes), 2), np.int64)
    for row, box in enumerate(boxes):
        for i, j in enumerate(aligned(keys[box[0] : box[1]], keys[box[2] : box[3]])):
            if j != UNMATCHED:
                counts[row, int(terms[box[0] + i] != terms[box[2] + j])] += 1
    return counts
