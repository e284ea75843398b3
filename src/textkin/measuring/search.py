"""Exact nearest neighbors, without ever holding all pairs."""

from functools import partial

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, require_memory
from textkin.measuring.heaps import Heaps, tied
from textkin.measuring.measure import Measure
from textkin.measuring.steps import Rows
from textkin.measuring.tiles import is_symmetric, sweep

_SPARE = 3  # candidates kept beyond k, so that float32 can prove that it missed none
_WORTH_SCREENING = 2**20  # pairs


def nearest(measure: Measure, queries: Rows, own_rows: Array, by_id: Array, k: int) -> tuple[Array, Array]:
    """Each query's k nearest known rows, nearest first, and their distances.

    `own_rows` has each query's own row, which is never its neighbor, or −1. Ties go by the order `by_id`.
    """
    require_memory((len(own_rows), k), "Ask for fewer neighbors with -k.", cell_bytes=120)
    ranks = np.argsort(by_id)
    known = measure.rows
    can_screen = measure.is_cosine and not (np.nan_to_num(known.sizes).any() or np.nan_to_num(queries.sizes).any())
    if (
        can_screen
        and k + _SPARE < len(ranks) - 1
        and len(own_rows) > 64
        and len(own_rows) * len(ranks) > _WORTH_SCREENING
    ):
        heaps = _swept(measure, queries, own_rows, ranks, k + _SPARE, rough=True)
        order = np.argsort(heaps.values, axis=1)
        scores, found = (np.take_along_axis(each, order, 1) for each in (heaps.values, by_id[heaps.ranks]))
        in_reach = scores <= (scores[:, k - 1] + _rounding_error(queries))[:, None]
        if len(unsure := np.flatnonzero(in_reach[:, -1])):
            found[unsure, :k] = by_id[_swept(measure, queries.take(unsure), own_rows[unsure], ranks, k).ranks]
            in_reach[unsure, k:] = False
    else:
        found = by_id[_swept(measure, queries, own_rows, ranks, k).ranks]
        in_reach = np.ones(found.shape, bool)
    distances = np.full(found.shape, np.inf)
    distances[in_reach] = measure.many_pairs(queries, known, np.nonzero(in_reach)[0], found[in_reach])
    order = np.lexsort((ranks[found], tied(distances)), axis=1)[:, :k]
    distances = np.maximum.accumulate(np.take_along_axis(distances, order, 1), axis=1)
    return np.take_along_axis(found, order, 1), distances


def _swept(measure: Measure, queries: Rows, own_rows: Array, ranks: Array, k: int, rough: bool = False) -> Heaps:
    heaps = Heaps(len(own_rows), k, ranks, own_rows, np.float32 if rough else np.float64)
    offer = partial(heaps.offer, both_ways=is_symmetric(measure, queries, measure.rows))
    sweep(measure, queries, measure.rows, offer, "Finding neighbors", rough)
    return heaps


def _rounding_error(queries: Rows) -> Array:
    """The most by which float32 can misjudge the gap between two dot products of unit vectors."""
    matrix = queries.matrix
    terms = np.diff(matrix.indptr) if sparse.issparse(matrix) else np.full(len(matrix), matrix.shape[1])
    return (terms + 4) * 2.0**-23 * 1.01
