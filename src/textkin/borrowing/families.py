"""Gather the passages that are one and the same in many texts."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from textkin.core.arrays import Array, components

_SAME_PLACE = 0.6  # of the longer of two spans in one text
_LOOKED_AT = 8  # spans that start next


class Families(NamedTuple):
    of_passage: Array  # numbered from 0
    copies: pd.DataFrame  # each place where a family stands: family, text, start, end

    @property
    def sizes(self) -> Array:
        """For each passage, in how many texts its family is."""
        return np.bincount(self.copies.drop_duplicates(["family", "text"])["family"])[self.of_passage]


def families_of(boxes: Array, edges: Array) -> Families:
    """Families are numbered in the order of their first passages."""
    spans = boxes.reshape(-1, 2)
    order = np.lexsort(spans.T[::-1])
    starts, ends = spans[order].T
    links = []
    for step in range(1, _LOOKED_AT + 1):
        overlaps = np.minimum(ends[:-step], ends[step:]) - starts[step:]
        longer = np.maximum((ends - starts)[:-step], (ends - starts)[step:])
        firsts = np.flatnonzero(overlaps >= _SAME_PLACE * longer)
        links.append(np.column_stack([order[firsts], order[firsts + step]]))
    copy_of_span = components(np.vstack(links), len(spans))
    family_of_copy = components(copy_of_span.reshape(-1, 2), copy_of_span.max(initial=-1) + 1)
    of_passage = pd.factorize(family_of_copy[copy_of_span[::2]])[0]
    every = pd.DataFrame({"family": of_passage.repeat(2), "start": spans[:, 0], "end": spans[:, 1]})
    copies = every.groupby(copy_of_span).agg({"family": "first", "start": "min", "end": "max"})
    return Families(of_passage, copies.assign(text=edges.searchsorted(copies["start"], "right") - 1))
