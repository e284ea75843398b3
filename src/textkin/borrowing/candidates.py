"""For each text, the few longer ones that may hold most of it, found without comparing every two.

A text offers the rarest run of words of each of its parts, among those that some other text may have too. Whichever
text has several of these is a candidate. Here texts go by their rank, the longest first.
"""

import numpy as np

from textkin.core.arrays import Array
from textkin.core.blocks import map_blocks
from textkin.core.jit import kernel
from textkin.core.spread import even_slices

RUN = 3  # words
_MOST_PARTS, _SHORTEST_PART = 16, 3  # runs
_RARE, _ENOUGH_RARE = 8, 4  # places of a run; with so many such offers, commoner ones are not needed
_LOOKED_AT = 16  # of the texts with a run, those nearest in length; and the longest
_CANDIDATES = 4  # for each text
_MOST, _IS_OFFERED = 127, 128  # a tally's byte
_WORDS_AT_ONCE = 2**20
_MIX = np.uint64(0x9E3779B97F4A7C15)
_LOW = 2**32 - 1


def candidates(tokens: Array, edges: Array, order: Array, threshold: float, threads: int | None) -> Array:
    """Rows of a text and one that comes before it in `order`."""
    bits = int(np.clip(len(tokens).bit_length() + 2, 12, 31))
    starts = np.append(0, (np.diff(edges)[order] - RUN + 1).clip(0).cumsum())
    slots, tallies = np.empty(starts[-1], np.uint32), np.zeros(1 << bits, np.uint8)
    blocks = [(part.start, part.stop) for part in even_slices(starts, _WORDS_AT_ONCE)]
    map_blocks(lambda part: _hash(tokens, edges, order, starts, *part, bits, slots), blocks, "", threads)
    _tally(slots, tallies)
    offers = map_blocks(
        lambda part: _offers(slots, starts, *part, tallies, threshold), blocks, "Choosing runs", threads
    )
    for own in offers:
        tallies[own >> 32] |= _IS_OFFERED
    holders = map_blocks(lambda part: _holders(slots, starts, *part, tallies), blocks, "", threads)
    entries = np.concatenate([*offers, *holders])
    entries.sort()
    votes = _votes(entries)
    votes.sort()
    return order[_elected(votes)]


@kernel
def _hash(
    tokens: Array, edges: Array, order: Array, starts: Array, first: int, end: int, bits: int, slots: Array
) -> None:
    """A short hash of each run."""
    for rank in range(first, end):
        words, own = tokens[edges[order[rank]] :], slots[starts[rank] : starts[rank + 1]]
        for i in range(len(own)):
            mixed = (np.uint64(words[i]) << np.uint64(32) | np.uint64(words[i + 1])) * _MIX
            own[i] = (mixed ^ mixed >> np.uint64(32) ^ np.uint64(words[i + 2])) * _MIX >> np.uint64(64 - bits)


@kernel
def _tally(slots: Array, tallies: Array) -> None:
    for slot in slots:
        tallies[slot] += tallies[slot] < _MOST


@kernel
def _looked_up(slots: Array, tallies: Array) -> Array:
    """In a loop of its own, so that the cache's misses overlap."""
    found = np.empty(len(slots), np.uint8)
    for i in range(len(slots)):
        found[i] = tallies[slots[i]]
    return found


@kernel
def _offers(slots: Array, starts: Array, first: int, end: int, tallies: Array, threshold: float) -> Array:
    """An entry is a run's slot << 32 | a text's rank << 1, and an offer has 0 in the last bit."""
    counts = _looked_up(slots[starts[first] : starts[end]], tallies)
    offers, found, rarest = np.empty(_MOST_PARTS * (end - first), np.int64), 0, np.empty((_MOST_PARTS, 2), np.int64)
    for rank in range(first, end):
        own, covered, reached = counts[starts[rank] - starts[first] : starts[rank + 1] - starts[first]], 0, 0
        for i, count in enumerate(own):
            covered += (count > 1) * (i + RUN - max(reached, i))
            reached = i + RUN if count > 1 else reached
        if covered < threshold * (len(own) + RUN - 1) - 1e-9:
            continue
        parts, rare = min(len(own) // _SHORTEST_PART, _MOST_PARTS), 0
        for part in range(parts):
            best, least = 0, _MOST + 1
            for i in range(part * len(own) // parts, (part + 1) * len(own) // parts):
                best, least = (i, own[i]) if 1 < own[i] < least else (best, least)
            rarest[part, 0], rarest[part, 1] = best, least
            rare += least <= _RARE
        for part in range(parts):
            if rarest[part, 1] <= (_RARE if rare >= max(_ENOUGH_RARE, (1 - threshold) * parts + 2) else _MOST):
                offers[found] = np.int64(slots[starts[rank] + rarest[part, 0]]) << 32 | rank << 1
                found += 1
    return offers[:found].copy()


@kernel
def _holders(slots: Array, starts: Array, first: int, end: int, tallies: Array) -> Array:
    """An entry for each place of a run that was offered."""
    marks = _looked_up(slots[starts[first] : starts[end]], tallies)
    entries, found = np.empty(len(marks) + 1, np.int64), 0
    for rank in range(first, end):
        for i in range(starts[rank], starts[rank + 1]):
            entries[found] = np.int64(slots[i]) << 32 | rank << 1 | 1
            found += marks[i - starts[first]] >= _IS_OFFERED
    return entries[:found].copy()


@kernel
def _votes(entries: Array) -> Array:
    """A text's rank << 32 | that of an earlier one, for each of its offers that the other has."""
    votes, found = np.empty(len(entries) + _LOOKED_AT + 1, np.int64), 0
    recent, longest, holders, last = np.empty(_LOOKED_AT, np.int64), 0, 0, -1
    for entry in entries:
        holders, rank = holders * (entry >> 32 == last >> 32), (entry & _LOW) >> 1
        if entry & 1 and entry != last:
            recent[holders % _LOOKED_AT], longest = rank, longest if holders else rank
            holders += 1
        elif not entry & 1:
            if found + _LOOKED_AT >= len(votes):
                votes = np.concatenate((votes, votes))
            for place in range(min(holders, _LOOKED_AT + 1)):
                votes[found] = rank << 32 | (recent[place] if place < _LOOKED_AT else longest)
                found += 1
        last = entry
    return votes[:found]


@kernel
def _elected(votes: Array) -> Array:
    """For each text, those with the most of its votes, if they have two."""
    pairs, tallies = np.empty((len(votes) // 2, 2), np.int64), np.empty(len(votes) // 2, np.int64)
    found = first = end = 0
    while end < len(votes):
        start, end = end, end + 1
        while end < len(votes) and votes[end] == votes[start]:
            end += 1
        if end - start < 2:
            continue
        rank = votes[start] >> 32
        first = first if found and pairs[found - 1, 0] == rank else found
        place = found if found - first < _CANDIDATES else first + tallies[first:found].argmin()
        if place == found or tallies[place] < end - start:
            pairs[place, 0], pairs[place, 1], tallies[place] = rank, votes[start] & _LOW, end - start
            found += place == found
    return pairs[:found]
