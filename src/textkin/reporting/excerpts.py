"""How much of the texts an offline page holds."""

import numpy as np

from textkin.core.arrays import Array

BUDGET = 40_000_000  # bytes of text in one page, before compression
CONTEXT = 130  # bytes on each side of a word
MOST_MARKS = 200  # of one word in one text
GAP = b"\0"  # stands where something was left out


def allowance(sizes: Array) -> int:
    """The most bytes of one text, so that the short ones stay whole and all fit the budget."""
    ascending = np.sort(sizes)
    limits = (BUDGET - (ascending.cumsum() - ascending)) // np.arange(len(sizes), 0, -1)
    return int(limits[np.argmax(ascending > limits)] if sizes.sum() > BUDGET else BUDGET)


def excerpt(text: bytes, marks: list[Array], most: int) -> tuple[bytes, list[Array]]:
    """At most so many bytes: the opening, and the stretches around each word's first places. The marks move along."""
    if len(text) <= most:
        return text, [each[each[:, 3] < MOST_MARKS] for each in marks]
    every = np.vstack(marks)
    every = every[np.argsort(every[:, 3], kind="stable")][: most * 3 // 4 // (2 * CONTEXT + 20)]
    every = every[every[:, 3] < 3]
    opening = most - int((every[:, 1] - every[:, 0] + 2 * CONTEXT + 1).sum())
    cuts = [[0, max(opening, 0)]]
    for start, end in sorted(every[:, :2].tolist()):
        if start - CONTEXT <= cuts[-1][1]:
            cuts[-1][1] = max(min(end + CONTEXT, len(text)), cuts[-1][1])
        else:
            cuts.append([start - CONTEXT, min(end + CONTEXT, len(text))])
    lows, highs = np.array([(_between_words(text, low, 1), _between_words(text, high, -1)) for low, high in cuts]).T
    shifts = (highs - lows + 1).cumsum() - (highs - lows + 1) - lows

    def moved(own: Array) -> Array:
        stretches = lows.searchsorted(own[:, 0], "right") - 1
        is_held = own[:, 1] <= highs[stretches]
        # A word's marks must be its first ones, with none missing between.
        lost = np.full(own[:, 2].max(initial=0) + 1, MOST_MARKS)
        np.minimum.at(lost, own[~is_held, 2], own[~is_held, 3])
        is_held &= own[:, 3] < lost[own[:, 2]]
        return own[is_held] + shifts[stretches[is_held], None] * [1, 1, 0, 0]

    held = GAP.join(text[low:high] for low, high in zip(lows, highs, strict=True))
    return held + GAP * int(highs[-1] < len(text)), list(map(moved, marks))


def _between_words(text: bytes, place: int, step: int) -> int:
    """At a space, if one is near in that direction, and never inside a character."""
    if place in (0, len(text)):
        return place
    near = range(place, min(max(place + 30 * step, 0), len(text)), step)
    return next(
        (at for at in near if text[at] in b" \n"), next((at for at in near if text[at] & 0xC0 != 0x80), near.stop)
    )
