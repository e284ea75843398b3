"""Grow a stretch of shared wording from where seeds crowd, as far as the two texts go on alike.

In a window of each text, words are paired one to one and in any order, the best supported first. A paired word speaks
for being in the stretch and an unpaired one against, and each end goes where the sum is greatest. The weights were
fitted on PAN 2013's training corpus, and on short quotations planted in novels.

A box is an array of positions: a start and an end in the later text, then the same in the earlier.
"""

import numpy as np

from textkin.borrowing.concordance import CLAUSE, SENTENCE, Words
from textkin.borrowing.seeds import CONTENT_BITS, QUOTATION
from textkin.core.arrays import Array
from textkin.core.jit import kernel

EVIDENCE, PERCENT_PAIRED = 4, 5  # the columns after a stretch's box
_GLANCE, _REACH = 24, 90  # words beyond an end that the first window takes in, and the later ones
_WIDEST = 4 * _REACH
_SETTLED = 20  # words; an end that moves less is not moved again
_WORTH_GROWING = 45  # bits of evidence at a glance
_NEAR, _FULL_SUPPORT = 4, 3  # words; and points
_PHRASE = 8  # further words in a row that are the same
_BUCKETS, _MOST_MATCHES = 1024, 32
_UNPAIRED = -1
_AT_A_SENTENCE, _AT_A_CLAUSE = 3.0, 0.6  # what an end gains there


@kernel
def grown(words: Words, points: Array, least_bits: float) -> Array:
    """A row for each stretch: its box, its evidence in bits, and how much of it is paired."""
    stretches, found, first_of_pair = np.empty((len(points), 6), np.int64), 0, 0
    limits, edges = np.zeros(4, np.int64), words.edges
    for here, there in points:
        if not _holds(limits, here, there):
            text, other = np.searchsorted(edges, here, "right"), np.searchsorted(edges, there, "right")
            limits[0], limits[1], limits[2], limits[3] = edges[text - 1], edges[text], edges[other - 1], edges[other]
            first_of_pair = found
        for box in stretches[max(first_of_pair, found - 64) : found]:
            if _holds(box, here, there):
                break
        else:
            found += _grow(words, limits, here, there, stretches[found], least_bits)
    return stretches[:found]


@kernel
def _holds(box: Array, here: int, there: int) -> bool:
    return box[0] <= here < box[1] and box[2] <= there < box[3]


@kernel
def _size(box: Array) -> int:
    return box[1] - box[0] + box[3] - box[2]


@kernel
def _grow(words: Words, limits: Array, here: int, there: int, box: Array, least_bits: float) -> bool:
    """Fill in the box. Returns whether it has enough evidence."""
    box[0], box[1], box[2], box[3] = here, here + 1, there, there + 1
    window, reach = np.empty(4, np.int64), _GLANCE
    while True:
        for side in range(0, 4, 2):
            window[side] = max(box[side] - reach, limits[side])
            window[side + 1] = min(box[side + 1] + reach, limits[side + 1])
        if max(window[1] - window[0], window[3] - window[2]) > _WIDEST:
            break
        before, anchor = box.copy(), (here, there)
        here, there = _fit(words, window, here, there, box, True)
        if reach == _REACH and box[EVIDENCE] < 0.9 * before[EVIDENCE]:  # words were lured to partners far away
            box[:] = before
            here, there = anchor
        if reach == _GLANCE and box[EVIDENCE] < _WORTH_GROWING:
            return False
        if reach == _REACH and _size(box) <= _size(before) + _SETTLED:
            return box[EVIDENCE] >= least_bits
        reach = _REACH
    if box[EVIDENCE] < least_bits:
        return False
    for end in range(2):
        _extend(words, limits, box, end)
    return True


@kernel
def _extend(words: Words, limits: Array, box: Array, end: int) -> None:
    """Move the start (0) or the end (1) of a long box outward, a window at a time."""
    window, part, moved = np.empty(4, np.int64), np.empty(6, np.int64), _SETTLED + 1
    while moved > _SETTLED:
        _skip_what_is_the_same(words.keys, limits, box, end)
        for side in range(0, 4, 2):
            edge, inside = box[side + end], min(_REACH, box[side + 1] - box[side])
            window[side] = edge - inside if end else max(edge - _REACH, limits[side])
            window[side + 1] = min(edge + _REACH, limits[side + 1]) if end else edge + inside
        here, there = (window[0], window[2]) if end else (window[1] - 1, window[3] - 1)
        _fit(words, window, here, there, part, False)
        before = _size(box)
        for at in range(end, 4, 2):  # never inward: what was moved within the box has no partner in this window
            box[at] = max(box[at], part[at]) if end else min(box[at], part[at])
        moved = _size(box) - before


@kernel
def _skip_what_is_the_same(keys: Array, limits: Array, box: Array, end: int) -> None:
    """Most of a copy needs no windows."""
    step, run = 1 if end else -1, 0
    here, there = box[end] + end - 1, box[2 + end] + end - 1
    while _holds(limits, here + run, there + run) and keys[here + run] == keys[there + run]:
        run += step
    if abs(run) > _SETTLED:
        box[end], box[2 + end] = box[end] + run, box[2 + end] + run


@kernel
def _fit(words: Words, window: Array, here: int, there: int, box: Array, may_move: bool) -> tuple[int, int]:
    """Set the box to the best part of the window that holds these two positions.

    Returns them. One may move to the other's partner, since a seed may lie in the verse that is like the one quoted.
    """
    a, b = words.keys[window[0] : window[1]], words.keys[window[2] : window[3]]
    partners, supports = _paired(a, b, words.bits, there - window[2] - (here - window[0]))
    gains, strictness, leeway = np.empty(max(len(a), len(b)), np.float32), 1.0, 1.0
    box[:4] = window
    if may_move and partners[here - window[0]] != _UNPAIRED:
        there = window[2] + partners[here - window[0]]
    elif may_move:
        for i, j in enumerate(partners):
            here = window[0] + i if j == there - window[2] else here
    for _ in range(3):  # a word counts only while its partner is inside too
        # One side after the other: if both moved at once, each could reach for what the other has just let go.
        for side, keys in enumerate((a, b)):
            for i, key in enumerate(keys):
                gains[i] = -strictness * (0.15 + 0.4 * min(words.bits[key] / 12, 1.0))
            for i, j in enumerate(partners):
                own, partner = (j, window[0] + i) if side else (i, window[2] + j)
                if j != _UNPAIRED and box[2 - 2 * side] <= partner < box[3 - 2 * side]:
                    firmness = min(0.4 + 0.6 * supports[i] / _FULL_SUPPORT, 1.0)
                    gains[own] = (0.8 + min(words.bits[a[i]] / 14, 1.0)) * firmness
            start, middle, end, breaks = window[2 * side], there if side else here, window[2 * side + 1], words.breaks
            before, after = gains[: middle - start], gains[middle + 1 - start : end - start]
            box[2 * side] = middle - _farthest(before[::-1], breaks[start : middle + 1][::-1], leeway)
            box[2 * side + 1] = middle + 1 + _farthest(after[::1], breaks[middle + 1 : end + 1][::1], leeway)
        share = _share_paired(window, box, partners)
        # An exact quotation ends at its first different word, and a paraphrase need not.
        strictness, leeway = 0.4 - 0.52 * np.log(1.03 - share), min(0.1 + 9 * (1 - share), 1.0)
        box[PERCENT_PAIRED] = 100 * share
    box[EVIDENCE] = _evidence(words, window, box, partners, supports)
    return here, there


@kernel
def _share_paired(window: Array, box: Array, partners: Array) -> float:
    """Of the box's words, from the first that is paired to the last."""
    paired, first, last, low, high = 0, _WIDEST, 0, _WIDEST, 0
    for i in range(box[0] - window[0], box[1] - window[0]):
        if partners[i] != _UNPAIRED and box[2] <= window[2] + partners[i] < box[3]:
            paired, first, last = paired + 1, min(first, i), i
            low, high = min(low, partners[i]), max(high, partners[i])
    return 2 * paired / (last - first + high - low + 2) if paired else 0.0


@kernel
def _farthest(gains: Array, breaks: Array, leeway: float) -> int:
    """How many words to take. A borrowing is likelier to end where a sentence does."""
    best, taken, total = -1.0, 0, 0.0
    for count, kind in enumerate(breaks):
        score = total + leeway * (_AT_A_SENTENCE if kind == SENTENCE else _AT_A_CLAUSE if kind == CLAUSE else 0)
        if score > best:
            best, taken = score, count
        total += gains[count] if count < len(gains) else 0
    return taken


@kernel
def _evidence(words: Words, window: Array, box: Array, partners: Array, supports: Array) -> float:
    """How surprising the best run of the box is, in bits: as a quotation, or as a paraphrase, which needs more."""
    best = as_quotation = as_paraphrase = 0.0
    seen, last = np.full(_BUCKETS, -1, np.int32), -_WIDEST
    for here in range(box[0], box[1]):
        i, key = here - window[0], words.keys[here]
        there = window[2] + partners[i]
        if partners[i] == _UNPAIRED or not box[2] <= there < box[3]:
            as_quotation, as_paraphrase = max(as_quotation - 7.5, 0), max(as_paraphrase - 1, 0)
            continue
        surprise = min((np.float32(words.surprises[here]) + words.surprises[there]) / 8, 16)
        is_new, goes_on = seen[key % _BUCKETS] != key, i > 0 and partners[i - 1] == partners[i] - 1
        as_quotation = max(as_quotation - 7.5 * min(abs(partners[i] - last - 1), 8), 0)
        as_quotation += (surprise - 2) * (1 if is_new else 0.7)
        for_its_place = 2 if goes_on else 3 if supports[i] else 6
        as_paraphrase += max(surprise - for_its_place, 0.5 * goes_on) * (1 if is_new else 0.4)
        best = max(best, as_quotation, as_paraphrase - 20)
        seen[key % _BUCKETS], last = key, partners[i]
    return best


@kernel
def _paired(a: Array, b: Array, bits: Array, offset: int) -> tuple[Array, Array]:
    """For each word of `a` its partner in `b`, and its support: how far the words around the two agree.

    Of a phrase that one text has twice, the copy at this offset gets the partners, and the other gets none. One that
    is long enough to be a quotation gets them even from a longer copy.
    """
    matches, stride = _matches(a, b), len(b) + 2 * _NEAR
    content_near = np.zeros((len(a) + 2 * _NEAR) * stride, np.uint8)
    for match in matches:
        i, j = match >> 16, match & 0xFFFF
        for row in range(i, i + 2 * _NEAR + 1 if bits[a[i]] >= CONTENT_BITS else i):
            for column in range(2 * _NEAR + 1):
                content_near[np.uint64(row * stride + j + column)] += 1
    kept, is_in_a_phrase = 0, np.zeros((2, max(len(a), len(b))), np.bool_)
    for match in matches:
        i, j = match >> 16, match & 0xFFFF
        is_content = bits[a[i]] >= CONTENT_BITS
        support = min(content_near[(i + _NEAR) * stride + j + _NEAR] - is_content, 4)
        for shift in range(max(-3, -i, -j), min(4, len(a) - i, len(b) - j)):
            support += (a[i + shift] == b[j + shift]) * ((shift != 0) + (abs(shift) == 1))
        if support >= 2 or is_content:
            run = _run_through(a, b, i, j)
            if run >= _PHRASE:
                is_in_a_phrase[0, i] = is_in_a_phrase[1, j] = True
                run += (2 * _GLANCE if run >= QUOTATION else _PHRASE) * (j - i == offset)
            matches[kept] = -(support + run) << 41 | (run >= _PHRASE) << 40 | support << 32 | match
            kept += 1
    partners, supports, is_taken = np.full(len(a), _UNPAIRED), np.zeros(len(a), np.int64), np.zeros(len(b), np.bool_)
    for match in np.sort(matches[:kept]):
        i, j = match >> 16 & 0xFFFF, match & 0xFFFF
        is_second_best = (is_in_a_phrase[0, i] or is_in_a_phrase[1, j]) and not match >> 40 & 1
        if partners[i] == _UNPAIRED and not is_taken[j] and not is_second_best:
            partners[i], supports[i], is_taken[j] = j, match >> 32 & 0xFF, True
    return partners, supports


@kernel
def _run_through(a: Array, b: Array, i: int, j: int) -> int:
    """How many words around a match are the same too. Of a phrase that a text has twice, this tells which is meant."""
    before = after = 0
    while before < min(i, j, _GLANCE) and a[i - before - 1] == b[j - before - 1]:
        before += 1
    while after < min(len(a) - i - 1, len(b) - j - 1, _GLANCE) and a[i + after + 1] == b[j + after + 1]:
        after += 1
    return before + after


@kernel
def _matches(a: Array, b: Array) -> Array:
    """i << 16 | j, where the two have the same key. Of a word that is repeated on and on, those nearest in place."""
    heads, following = np.full(_BUCKETS, -1, np.int16), np.empty(len(b), np.int16)
    counts = np.zeros(_BUCKETS, np.int16)
    for j in range(len(b) - 1, -1, -1):
        bucket = b[j] % _BUCKETS
        following[j], heads[bucket] = heads[bucket], j
        counts[bucket] += 1
    matches, found = np.empty(_MOST_MATCHES * len(a), np.int64), 0
    for i, key in enumerate(a):
        j, last = heads[key % _BUCKETS], found + _MOST_MATCHES
        first = i - _MOST_MATCHES // 2 if counts[key % _BUCKETS] > 2 * _MOST_MATCHES else 0
        while j >= 0 and found < last:
            if b[j] == key and j >= first:
                matches[found] = i << 16 | j
                found += 1
            j = following[j]
    return matches[:found]
