"""Seeds: the places where two texts may share a passage, found without comparing every two.

There are two kinds. Two uncommon words near each other, in either order, survive rewriting, but tell something only if
few places have them. A run of words is told by all of them, however many texts have it.
"""

from typing import NamedTuple

import numpy as np

from textkin.borrowing.concordance import Words
from textkin.core.arrays import Array
from textkin.core.blocks import map_blocks
from textkin.core.jit import kernel

CONTENT_BITS = 9.0  # a word that is rarer than one in 512
RUN, PAIR_REACH = 6, 3  # words; and content words
QUOTATION = 14  # words that are the same, to stand alone beside another
MOST_PAIRS = 16  # places of a pair
MOST_TEXTS = 32  # with a run, for each two to be compared; else each is compared with the first
_GAP, _LEAST_SEEDS = 30, 3  # so many seeds, within so many words in both texts, are worth a closer look
_REPEATS = 4  # a run's nth place in one text is set against this many on each side of its nth in another
_ON_AND_ON = 1000  # places in one text, from which only the nth is
_MOST_REPEATS = 32  # beyond those that the other text has
_MOST_LOOKED_AT = 400
_MIX = np.uint64(0x9E3779B97F4A7C15)
_LOW = 2**32 - 1


class Seeds(NamedTuple):
    """Of one kind. A holding is all the places of one seed in one text."""

    places: Array  # positions, holding after holding
    holding_of: Array  # for each of `places`
    holdings: Array  # a row for each: its start in `places`, and the first and the last holding to set it against
    order: Array  # position << 32 | its index in `places`, in order, for those that are set against any


def seeds_of(words: Words, border: int, threads: int | None) -> list[Seeds]:
    """Texts from the position `border` on are set against those before it. If that is 0, each against all before it."""
    position_bits = len(words.keys).bit_length()

    def of_kind(is_run: bool) -> Seeds:
        entries = (_runs if is_run else _pairs)(words.keys, words.bits, words.edges, position_bits)
        entries.sort()
        found = Seeds(*_shared(entries, position_bits, words.edges, border, len(entries) if is_run else MOST_PAIRS))
        found.order.sort()
        return found

    return map_blocks(of_kind, [False, True], "Finding seeds", threads)


def starting_points(seeds: list[Seeds], edges: Array, texts: slice) -> Array:
    """Where seeds crowd, for these texts: rows of a position in one of them, and one in an earlier text."""
    low, high = (int(edges[text]) << 32 for text in (texts.start, texts.stop))
    matches = np.concatenate(
        [_matches(*own[:3], own.order[slice(*own.order.searchsorted([low, high]))]) for own in seeds]
    )
    matches.sort()
    # They are in the order of the earlier positions. Now each later text's come together, and keep that order.
    if texts.stop - texts.start > 1:
        matches = _by_text(matches, edges[texts.start : texts.stop + 1])
    return _crowded(matches, edges)


@kernel
def _runs(keys: Array, _: Array, edges: Array, position_bits: int) -> Array:
    """An entry has a hash above its position."""
    entries, found, shift = np.empty(len(keys), np.uint64), 0, np.uint64(position_bits)
    for text in range(len(edges) - 1):
        for start in range(edges[text], edges[text + 1] - RUN + 1):
            mixed = np.uint64(0)
            for key in keys[start : start + RUN]:
                mixed = (mixed ^ mixed >> np.uint64(32) ^ np.uint64(key + 1)) * _MIX
            entries[found] = mixed >> shift << shift | np.uint64(start)
            found += 1
    return entries[:found]


@kernel
def _pairs(keys: Array, bits: Array, edges: Array, position_bits: int) -> Array:
    """A pair stands at the same one of its words, whichever comes first."""
    content = 0
    for key in keys:
        content += bits[key] >= CONTENT_BITS
    entries, found, shift = np.empty(PAIR_REACH * content, np.uint64), 0, np.uint64(position_bits)
    recent = np.empty(PAIR_REACH, np.int64)
    for text in range(len(edges) - 1):
        seen = 0
        for place in range(edges[text], edges[text + 1]):
            key = keys[place]
            if bits[key] < CONTENT_BITS:
                continue
            for before in recent[: min(seen, PAIR_REACH)]:
                other = keys[before]
                mixed = (np.uint64(min(key, other)) << np.uint64(32) | np.uint64(max(key, other))) * _MIX
                mixed = (mixed ^ mixed >> np.uint64(32)) * _MIX
                entries[found] = mixed >> shift << shift | np.uint64(place if key < other else before)
                found += key != other
            recent[seen % PAIR_REACH] = place
            seen += 1
    return entries[:found]


@kernel
def _shared(
    entries: Array, position_bits: int, edges: Array, border: int, most: int
) -> tuple[Array, Array, Array, Array]:
    """The seeds that several texts have, in at most so many places."""
    shift = np.uint64(position_bits)
    mask = (np.uint64(1) << shift) - np.uint64(1)
    # Pages that are never written take no memory.
    places, holding_of = np.empty(len(entries), np.int32), np.empty(len(entries), np.int32)
    holdings, order = np.empty((len(entries) + 1, 3), np.int32), np.empty(len(entries), np.int64)
    placed = held = ordered = end = 0
    while end < len(entries):
        start, end = end, end + 1
        while end < len(entries) and entries[end] >> shift == entries[start] >> shift:
            end += 1
        if not 1 < end - start <= most:
            continue
        if border and not np.int64(entries[start] & mask) < border <= np.int64(entries[end - 1] & mask):
            continue
        first, later, text_end = held, held + 1, 0
        for entry in entries[start:end]:
            place = np.int64(entry & mask)
            if place >= text_end:
                text_end = edges[np.searchsorted(edges, place, "right")]
                holdings[held, 0] = placed
                held += 1
                later = held if place < border else later
            places[placed], holding_of[placed] = place, held - 1
            placed += 1
        if held == first + 1:
            placed, held = holdings[first, 0], first
            continue
        pairs = (later - first) * (held - later) if border else (held - first) * (held - first - 1) // 2
        is_crowd = pairs > MOST_TEXTS * (MOST_TEXTS - 1) // 2
        for holding in range(later, held):
            last = (later if border else holding) - 1
            holdings[holding, 1], holdings[holding, 2] = first, first if is_crowd and holding > later else last
        for index in range(holdings[later, 0], placed):
            order[ordered] = np.int64(places[index]) << 32 | index
            ordered += 1
    holdings[held, 0] = placed
    return places[:placed], holding_of[:placed], holdings[: held + 1], order[:ordered]


@kernel
def _matches(places: Array, holding_of: Array, holdings: Array, order: Array) -> Array:
    """The earlier position << 32 | the later one."""
    matches, found = np.empty(4 * len(order) + 64, np.int64), 0
    for entry in order:
        start, first, last = holdings[holding_of[entry & _LOW]]
        rank = (entry & _LOW) - start
        for other in range(first, last + 1):
            low, high = holdings[other, 0], holdings[other + 1, 0]
            if low + rank >= high + _MOST_REPEATS:
                continue
            if found + 2 * _REPEATS >= len(matches):
                matches = np.concatenate((matches, matches))
            middle, reach = min(low + rank, high - 1), _REPEATS if high - low <= _ON_AND_ON else 0
            for index in range(max(middle - reach, low), min(middle + reach + 1, high)):
                matches[found] = np.int64(places[index]) << 32 | entry >> 32
                found += 1
    return matches[:found]


@kernel
def _by_text(matches: Array, edges: Array) -> Array:
    texts = np.searchsorted(edges, matches & _LOW, "right")
    starts, ordered = np.cumsum(np.bincount(texts)), np.empty_like(matches)
    for match, text in zip(matches, texts):  # noqa: B905
        ordered[starts[text - 1]] = match
        starts[text - 1] += 1
    return ordered


@kernel
def _crowded(matches: Array, edges: Array) -> Array:
    """The matches that have enough others just before them, in other words of both texts; and not each of a crowd."""
    points, found = np.empty((len(matches) // _LEAST_SEEDS + 1, 2), np.int64), 0
    taken = np.zeros(len(matches), np.int64)  # the point that a match gave
    text = other = first = 0
    for index, match in enumerate(matches):
        here, there = match & _LOW, match >> 32
        if not (edges[text] <= here < edges[text + 1] and edges[other] <= there < edges[other + 1]):
            text, other = np.searchsorted(edges, here, "right") - 1, np.searchsorted(edges, there, "right") - 1
            first = index  # of these two texts: one verse of a table is no neighbor of the next
        seeds, last_here, last_there, middle, is_beside_another = 1, here, there, match, False
        for before in range(index - 1, max(index - _MOST_LOOKED_AT, first - 1), -1):
            near_here, near_there = matches[before] & _LOW, matches[before] >> 32
            if not 0 <= there - near_there <= _GAP:
                break
            if abs(near_here - here) > _GAP:
                continue
            if taken[before] and _offset(taken[before]) == _offset(match):
                seeds = 0
                break
            is_beside_another |= taken[before] != 0
            if near_here != here and near_here != last_here and near_there != last_there:
                middle = matches[before] if seeds == 1 else middle
                seeds, last_here, last_there = seeds + 1, near_here, near_there
        if seeds < _LEAST_SEEDS or found == len(points):
            continue
        if is_beside_another and not _ends_a_quotation(matches, index):  # only a second copy needs a point of its own
            continue
        taken[index] = match if is_beside_another else middle
        points[found, 0], points[found, 1] = taken[index] & _LOW, taken[index] >> 32
        found += 1
    return points[:found]


@kernel
def _offset(match: int) -> int:
    return (match & _LOW) - (match >> 32)


@kernel
def _ends_a_quotation(matches: Array, index: int) -> bool:
    """Whether there is a match at each of the words before this one, in both texts."""
    earlier = matches[max(index - _MOST_LOOKED_AT, 0) : index + 1]
    for back in range(1, QUOTATION - RUN + 1):
        wanted = matches[index] - (back << 32 | back)
        if earlier[np.searchsorted(earlier, wanted)] != wanted:
            return False
    return True
