"""What a page shows for a text or a pair: its terms, its neighbors, and the words that join and part two."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, Matrix, gathered
from textkin.core.blocks import map_blocks, slices
from textkin.core.jit import kernel
from textkin.measuring.percentile import percentiles
from textkin.measuring.search import NOBODY, Found
from textkin.nearness.explain import explain_pairs
from textkin.weighting.space import Space
from textkin.weighting.weigh import word_space

_CELLS_A_BLOCK = 2**17


@dataclass(frozen=True)
class Depth:
    """How much a page holds for each text."""

    neighbors: int = 10
    words: int = 12
    draws: int = 30

    @classmethod
    def for_size(cls, texts: int) -> Depth:
        return cls() if texts <= 1500 else cls(8, 6, 10) if texts <= 6000 else cls(5, 4, 10)


class Ranked(NamedTuple):
    """A row for each text or pair: its terms of highest score, and then −1s."""

    terms: Array
    scores: Array

    def lists(self, names: Array) -> list[tuple[list[str], list[float]]]:
        words, scores, sizes = (
            names[self.terms].tolist(),
            rounded(self.scores, 3).tolist(),
            (self.terms >= 0).sum(axis=1),
        )
        return [(own[:size], values[:size]) for own, values, size in zip(words, scores, sizes.tolist(), strict=True)]


class Pairs(NamedTuple):
    distances: Array
    percentiles: Array
    joins: Ranked
    parts: Ranked


def worded(space: Space) -> Space:
    """The space whose terms the page shows."""
    return space if space.has_terms else word_space(space)


def term_names(space: Space) -> Array:
    if "names" not in space.cache:
        space.cache["names"] = np.array([*map(str, worded(space).encoder.terms), ""], object)
    return space.cache["names"]


def neighbor_lists(space: Space, found: Found, stability: Array | None) -> list[list[list[float | None]]]:
    """For each query: each neighbor's row, distance, percentile and stability."""
    is_found = found.rows != NOBODY
    distances = np.where(is_found, found.distances, 0)
    columns = [
        found.rows,
        rounded(distances, 4),
        rounded(percentiles(space.measure, distances, space.by_id), 2),
        np.full(distances.shape, None) if stability is None else stability.round(2),
    ]
    cells = np.stack([each.astype(object) for each in columns], axis=2).tolist()
    return [own[:size] for own, size in zip(cells, is_found.sum(axis=1).tolist(), strict=True)]


def top_terms(space: Space, rows: Array, most: int) -> Ranked:
    space = worded(space)
    found = []
    for row in rows.tolist():
        columns, weights = space.telling_terms(row)
        found.append(_best(weights[None], columns[None], space.columns, most))
    return Ranked(*map(np.vstack, zip(*found, strict=True)))


def pairs_of(space: Space, left: Array, right: Array, most: int) -> Pairs:
    measure, words = space.measure, worded(space)
    distances = measure.many_pairs(measure.rows, measure.rows, left, right)

    def of_block(part: slice) -> tuple[Array, ...]:
        columns, *sides = explain_pairs(words, left[part], right[part], distances[part])
        return tuple(each for side in sides for each in _best(side, np.ascontiguousarray(columns), words.columns, most))

    blocks = slices(len(left), max(_CELLS_A_BLOCK // _width(words.weights), 1))
    found = [
        np.vstack(each)
        for each in zip(*map_blocks(of_block, blocks, "Explaining pairs", measure.running.threads), strict=True)
    ]
    return Pairs(distances, percentiles(measure, distances, space.by_id), Ranked(*found[:2]), Ranked(*found[2:]))


def pair_lists(space: Space, pairs: Pairs) -> list[tuple[object, ...]]:
    """For each pair: distance, percentile, joins and parts."""
    names = term_names(space)
    numbers = rounded(pairs.distances, 4).tolist(), rounded(pairs.percentiles, 2).tolist()
    return list(zip(*numbers, pairs.joins.lists(names), pairs.parts.lists(names), strict=True))


def counts_of(space: Space, shown: list[tuple[Array, Array]]) -> list[dict[str, float]]:
    """For each row in these pairs of rows and their terms, in order: its counts of those that it has."""
    words = worded(space)
    rows = np.concatenate([own.repeat(terms.shape[1]) for own, terms in shown])
    terms = np.concatenate([terms.ravel() for _, terms in shown])
    distinct, places = np.unique(rows, return_inverse=True)
    counts = sparse.csr_array(gathered(words.counts.matrix[distinct], words.columns))
    is_shown = sparse.csr_array(
        (np.ones((terms >= 0).sum(), bool), (places[terms >= 0], terms[terms >= 0])), counts.shape
    )
    kept = sparse.csr_array(counts.multiply(is_shown))
    names, values = term_names(space)[kept.indices].tolist(), kept.data.tolist()
    return [
        dict(zip(names[start:end], values[start:end], strict=True)) for start, end in pairwise(kept.indptr.tolist())
    ]


def rounded(values: Array, digits: int) -> Array:
    """To so many significant digits, and so that they print short."""
    places = digits - 1 - np.floor(np.log10(np.abs(values).clip(1e-15)))
    up, down = 10 ** places.clip(0), 10 ** (-places).clip(0)
    return np.round(values * up / down) * down / up


def _width(matrix: Matrix) -> int:
    return matrix.shape[1] if isinstance(matrix, np.ndarray) else 2 * matrix.nnz // matrix.shape[0] + 1


@kernel
def _best(scores: Array, columns: Array, order: Array, most: int) -> tuple[Array, Array]:
    """For each row, the columns with the largest positive scores, and those. Ties go by `order`, as in `explain`."""
    terms, kept = np.full((len(scores), most), -1), np.zeros((len(scores), most))
    for row in range(len(scores)):
        for at in range(scores.shape[1]):
            score, term, place = scores[row, at], columns[row, at], most
            while place and score > 0:
                rival = kept[row, place - 1]
                if score < rival or (score == rival and order[term] > order[terms[row, place - 1]]):
                    break
                place -= 1
                if place + 1 < most:
                    terms[row, place + 1], kept[row, place + 1] = terms[row, place], kept[row, place]
                terms[row, place], kept[row, place] = term, score
    return terms, kept
