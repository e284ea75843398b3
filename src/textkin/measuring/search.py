"""Exact nearest neighbors, without ever holding all pairs."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, require_memory
from textkin.core.wording import option
from textkin.measuring.heaps import Heaps, tied
from textkin.measuring.measure import Measure
from textkin.measuring.remote import is_remote, over_blocks
from textkin.measuring.steps import Rows
from textkin.measuring.tiles import is_symmetric, sweep

NOBODY = -1
_SPARE = 3  # candidates kept beyond k, so that float32 can prove that it missed none
_WORTH_SCREENING = 2**20  # pairs


class Found(NamedTuple):
    """A row for each query, nearest first. Where neighbors run out, it goes on with NOBODY at infinity."""

    rows: Array
    distances: Array


def nearest(
    measure: Measure, queries: Rows, by_id: Array, k: int, texts: tuple[Array, Array] | None = None
) -> tuple[Array, Array]:
    """Each query's k nearest known rows, nearest first, and their distances. Ties go by the order `by_id`.

    `texts` numbers the queries and the known rows: those with one number are not each other's neighbors.
    """
    own_texts, known_texts = texts or (np.full(len(queries.sizes), -1), np.zeros(len(by_id), np.int64))
    available = len(by_id) - (np.bincount(known_texts).max() if texts else 0)
    require_memory((len(own_texts), k), f"Ask for fewer neighbors with {option('k')}.", cell_bytes=120)
    ranks = ranks_of(by_id)
    known = measure.rows
    is_large = len(own_texts) > 64 and len(own_texts) * len(ranks) > _WORTH_SCREENING
    if measure.is_cosine and k + _SPARE < available and is_large:
        heaps = _swept(measure, queries, (own_texts, known_texts), ranks, k + _SPARE, rough=True)
        order = np.argsort(heaps.values, axis=1)
        scores, found = (np.take_along_axis(each, order, 1) for each in (heaps.values, by_id[heaps.ranks]))
        in_reach = scores <= (scores[:, k - 1] + _rounding_error(queries, known))[:, None]
        if len(unsure := np.flatnonzero(in_reach[:, -1])):
            found[unsure, :k] = by_id[
                _swept(measure, queries.take(unsure), (own_texts[unsure], known_texts), ranks, k).ranks
            ]
            in_reach[unsure, k:] = False
    else:
        found = by_id[_swept(measure, queries, (own_texts, known_texts), ranks, k).ranks]
        in_reach = np.ones(found.shape, bool)
    distances = np.full(found.shape, np.inf)
    distances[in_reach] = measure.many_pairs(queries, known, np.nonzero(in_reach)[0], found[in_reach])
    order = np.lexsort((ranks[found], tied(distances)), axis=1)[:, :k]
    distances = np.maximum.accumulate(np.take_along_axis(distances, order, 1), axis=1)
    return np.take_along_axis(found, order, 1), distances


def best_of(queries: Array, rows: Array, distances: Array, ranks: Array, shape: tuple[int, int]) -> Found:
    """From measured pairs of a query and a row, in any order. The shape is queries × k."""
    order = np.lexsort((ranks[rows], tied(distances), queries))
    queries = queries[order]
    places = np.arange(len(queries)) - queries.searchsorted(queries)
    is_kept = places < shape[1]
    found, cells = Found(np.full(shape, NOBODY), np.full(shape, np.inf)), (queries[is_kept], places[is_kept])
    found.rows[cells], found.distances[cells] = rows[order[is_kept]], distances[order[is_kept]]
    return Found(found.rows, np.maximum.accumulate(found.distances, axis=1))


def ranks_of(by_id: Array) -> Array:
    """Each row's place in the order that breaks ties."""
    ranks = np.empty_like(by_id)
    ranks[by_id] = np.arange(len(by_id))
    return ranks


def _swept(
    measure: Measure, queries: Rows, texts: tuple[Array, Array], ranks: Array, k: int, rough: bool = False
) -> Heaps:
    heaps = Heaps(len(queries.sizes), k, ranks, texts, np.float32 if rough else np.float64)
    mirrored = is_symmetric(measure, queries, measure.rows)
    if not is_remote(measure, queries, measure.rows):
        sweep(measure, queries, measure.rows, partial(heaps.offer, both_ways=mirrored), "Finding neighbors", rough)
        return heaps

    def tags(is_query: bool, rows: slice) -> tuple[Array, Array]:
        is_offered = mirrored or not is_query
        return texts[0 if is_query else 1][rows], ranks[rows] if is_offered else np.zeros(rows.stop - rows.start, int)

    task = partial(_swept_blocks, k=k, rough=rough, mirrored=mirrored)
    for rows, columns, (values, found) in over_blocks(
        task, measure, queries, measure.rows, tags, 2**31, "Finding neighbors"
    ):
        height = rows.stop - rows.start
        heaps.merge(rows, values[:height], found[:height])
        if len(values) > height:
            heaps.merge(columns, values[height:], found[height:])
    return heaps


def _swept_blocks(
    measure: Measure, *blocks: tuple[Rows, tuple[Array, Array]], k: int, rough: bool, mirrored: bool
) -> tuple[Array, Array]:
    """The heaps of the first block's rows, and below them, if the pairs serve both ways, those of the second's."""
    texts, ranks = (np.concatenate(parts) for parts in zip(*(tags for _, tags in blocks), strict=True))
    a, b = blocks[0][0], blocks[-1][0]
    shift = len(texts) - len(b.sizes)
    heaps = Heaps(
        len(texts) if mirrored else len(a.sizes), k, ranks, (texts, texts), np.float32 if rough else np.float64
    )

    def offer(rows: slice, columns: slice, tile: Array) -> None:
        heaps.offer(rows, slice(columns.start + shift, columns.stop + shift), tile, both_ways=mirrored)

    sweep(measure, a, b, offer, "", rough)
    return heaps.values, heaps.ranks


def _rounding_error(queries: Rows, known: Rows) -> Array:
    """The most by which float32 can misjudge the gap between two cosines."""
    matrix = queries.matrix
    terms = np.diff(matrix.indptr) if sparse.issparse(matrix) else np.full(len(matrix), matrix.shape[1])
    # A row is of unit length but for the part that it carries along an axis.
    own, others = (np.hypot(1, np.nan_to_num(rows.sizes)) for rows in (queries, known))
    return (terms + 8) * 2.0**-23 * 1.01 * own * others.max()
