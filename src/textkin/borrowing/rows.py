"""Follow a quotation from one source into the next, as through a Bible with a verse in each row."""

import numpy as np

from textkin.borrowing.concordance import Words
from textkin.borrowing.growth import EVIDENCE
from textkin.borrowing.seeds import QUOTATION, RUN
from textkin.core.arrays import Array


def with_next_rows(words: Words, boxes: Array, border: int, least_bits: float) -> Array:
    """Also a box for each source that the wording runs on into, however short. The sources end at `border`."""
    boxes, edges = boxes.copy(), words.edges
    added: dict[tuple[int, ...], Array] = {}
    followed: set[tuple[int, ...]] = set()  # so that a long quotation is not gone through again from each of its rows
    for row in np.flatnonzero(edges[edges.searchsorted(boxes[:, 2:4])] == boxes[:, 2:4]) // 2:
        box, own = boxes[row], tuple(boxes[row, :4].tolist())
        if own in followed:
            continue
        further = [*_beyond(words, own, -1, border), *_beyond(words, own, 1, border)]
        followed.update([own, *further])
        if sum(end - start for start, end, *_ in further) >= QUOTATION - RUN:  # a weak match is then no chance
            box[EVIDENCE] = max(box[EVIDENCE], np.ceil(least_bits))
        added |= dict.fromkeys(further, box[EVIDENCE:])
    return np.vstack([boxes, *([*own, *rest] for own, rest in added.items())])


def _beyond(words: Words, box: tuple[int, ...], step: int, border: int) -> list[tuple[int, ...]]:
    """The whole sources before (−1) or after (1) the box's that the later text has word for word."""
    keys, edges = words.keys, words.edges
    found: list[tuple[int, ...]] = []
    here, there = (box[1], box[3]) if step > 0 else (box[0], box[2])
    text = edges.searchsorted(box[0], "right")
    edge = int(edges.searchsorted(there))
    while edges[edge] == there and 0 <= edge + step < len(edges) and edges[edge + step] <= border:
        length = int(edges[edge + step]) - there
        (start, end), (other_start, other_end) = sorted([here, here + length]), sorted([there, there + length])
        if start < edges[text - 1] or end > edges[text] or (keys[start:end] != keys[other_start:other_end]).any():
            break
        found += [(start, end, other_start, other_end)] * (length != 0)
        here, there, edge = here + length, there + length, edge + step
    return found
