"""Find the passages that texts share."""

from typing import NamedTuple

import numpy as np

from textkin.borrowing.alignment import agreements
from textkin.borrowing.concordance import Words
from textkin.borrowing.ends import without_overhangs
from textkin.borrowing.growth import EVIDENCE, PERCENT_PAIRED, grown
from textkin.borrowing.joining import EXACT, echoes, joined
from textkin.borrowing.parting import is_loose, quotations_in
from textkin.borrowing.rows import with_next_rows
from textkin.borrowing.seeds import Seeds, seeds_of, starting_points
from textkin.core.arrays import Array
from textkin.core.recipe import Recipe
from textkin.core.spread import even_slices, spread

WEAK = 0.8  # of the evidence that a passage needs
_WORDS_AT_ONCE = 2**16


class Found(NamedTuple):
    """Boxes hold positions: a start and an end in the later text, then the same in the earlier."""

    boxes: Array
    is_weak: Array
    agreements: Array  # its words that are the same in both, those that are near, and those that were moved
    spans: Array  # their parts between the gaps: rows of a passage's number, a start and an end

    def take(self, rows: Array) -> Found:
        places = np.full(len(self.boxes), -1)
        places[rows] = np.arange(len(rows))
        spans = np.column_stack([places[self.spans[:, 0]], self.spans[:, 1:]])
        return Found(self.boxes[rows], self.is_weak[rows], self.agreements[rows], spans[spans[:, 0] >= 0])


class _Search(NamedTuple):
    words: Words
    terms: Array
    seeds: list[Seeds]
    least_bits: float
    has_sources: bool
    border: int


def least_evidence(words: int, border: int) -> float:
    """In bits. The more places are compared, the more chance has to offer."""
    comparisons = border * (words - border) if border else words**2 / 2
    return 58 + float(np.log2(max(comparisons, 1))) / 2


def search(words: Words, terms: Array, border: int, recipe: Recipe, has_sources: bool) -> Found:
    """Between the words before the position `border` and those from it on. If that is 0, between any two texts.

    `has_sources` says that the user gave those before it as the sources of the others.
    """
    seeds = seeds_of(words, border, recipe.threads)
    shared = _Search(words, terms, seeds, least_evidence(len(terms), border), has_sources, border)
    parts = spread(_in_texts, shared, even_slices(words.edges, _WORDS_AT_ONCE), "Finding passages", recipe)
    firsts = np.cumsum([0, *(len(part.boxes) for part in parts)])
    parts = [
        part._replace(spans=part.spans + np.array([first, 0, 0])) for part, first in zip(parts, firsts, strict=False)
    ]
    return Found(*map(np.concatenate, zip(*parts, strict=True)))


def texts_of(boxes: Array, edges: Array) -> Array:
    """The two texts of each box."""
    return edges.searchsorted(boxes[:, [0, 2]], "right") - 1


def _in_texts(search: _Search, texts: slice) -> Found:
    words = search.words

    def pairs_of(boxes: Array) -> Array:
        return texts_of(boxes, words.edges) @ np.array([len(words.edges), 1])

    stretches = grown(words, starting_points(search.seeds, words.edges, texts), WEAK * search.least_bits)
    boxes = without_overhangs(words, joined(stretches, pairs_of(stretches)))
    counts, spans = agreements(words, search.terms, boxes)
    loose = np.flatnonzero(is_loose(boxes, counts.sum(axis=1)))
    exact = stretches[stretches[:, PERCENT_PAIRED] >= 100 * EXACT]
    pairs, exact_pairs = pairs_of(boxes), pairs_of(exact)
    tried = {row: quotations_in(words, boxes[row], exact[exact_pairs == pairs[row]]) for row in loose.tolist()}
    if parted := {row: own for row, own in tried.items() if own is not None}:
        boxes = np.vstack([parted.get(row, box) for row, box in enumerate(boxes)])
    if search.has_sources:
        boxes = with_next_rows(words, boxes, search.border, search.least_bits)
    if parted or len(boxes) > len(counts):
        boxes = boxes[np.argsort(pairs_of(boxes), kind="stable")]
        counts, spans = agreements(words, search.terms, boxes)
    found = Found(boxes[:, :4], boxes[:, EVIDENCE] < search.least_bits, counts, spans)
    return found.take(np.flatnonzero(~echoes(boxes, pairs_of(boxes), counts.sum(axis=1), search.has_sources)))
