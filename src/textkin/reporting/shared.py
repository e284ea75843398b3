"""The passages that a page's texts share, as `reuse` finds them."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from textkin.borrowing.reuse import reuse
from textkin.core.errors import TextkinError
from textkin.core.notices import silenced
from textkin.core.wording import shortened

MOST_PASSAGES = 5000  # in one page
_QUOTED = 300  # characters


def shared_passages(
    texts: Mapping[int, bytes], threads: int | None
) -> tuple[dict[tuple[int, int], list[list[object]]], int]:
    """By pair of rows, the lower first: each passage's words, share the same, and place and opening in both texts.

    Also how many were found in all.
    """
    strings = {str(row): text.decode() for row, text in texts.items()}
    try:
        with silenced():
            table = reuse(strings, threads=threads).table
    except TextkinError:  # they have no words
        return {}, 0
    found = defaultdict(list)
    offsets: dict[str, np.ndarray] = {}

    def side(id: str, start: int, end: int) -> list[object]:
        if id not in offsets:  # of each character
            offsets[id] = np.flatnonzero(np.frombuffer(texts[int(id)] + b" ", np.uint8) & 0xC0 != 0x80).astype(np.int32)
        return [int(id), int(offsets[id][start]), int(offsets[id][end]), shortened(strings[id][start:end], _QUOTED)]

    for each in table.head(MOST_PASSAGES).itertuples():
        sides = sorted([side(each.document, each.start, each.end), side(each.other, each.other_start, each.other_end)])
        (row, *own), (other_row, *other) = sides
        found[row, other_row].append([each.words, round(each.same, 3), own, other])
    return dict(found), len(table)
