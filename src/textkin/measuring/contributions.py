"""Split the score of two rows of weights among the terms."""

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, dense_row
from textkin.core.metrics import Kernel
from textkin.measuring.kernels import loops
from textkin.measuring.measure import Measure
from textkin.measuring.steps import PREPARE
from textkin.weighting.space import Space


def joins_and_parts(space: Space, measure: Measure, weights: Array, distance: float) -> tuple[Array, Array]:
    """For each term, what it adds to the likeness and to the distance of the two rows of term weights."""
    reduction = space.reduction
    rows = reduction.apply(weights) if reduction else weights
    x, y = PREPARE[measure.metric.prepare](rows, measure.known).matrix
    if not reduction:
        return _of_prepared(measure, x, y, distance)
    # A dimension is a sum over terms, so whatever it adds can be handed on to them.
    if measure.is_cosine:
        a, b = (own / (row @ unit or 1) for own, row, unit in zip(weights, rows, (x, y), strict=True))
        toward_a, toward_b = (reduction.loadings @ (unit * reduction.factors) for unit in (x, y))
        return (a * toward_b + b * toward_a) / 2, (a - b) * (toward_a - toward_b) / 2
    gaps = rows[0] - rows[1]
    per_gap = _shares(measure, x, y, distance) * distance / np.where(gaps == 0, 1, gaps)
    return _overlap(*weights), (weights[0] - weights[1]) * (reduction.loadings @ (per_gap * reduction.factors))


def explain_many(
    space: Space, measure: Measure, row: int, others: Array, distances: Array
) -> tuple[Array, Array, Array]:
    """One text against several: the columns that matter, and a row of joins and of parts for each of the others."""
    rows, prepared = np.append(row, others), measure.rows.matrix
    if space.reduction or measure.metric.prepare == "centered":  # then every term has a part
        weights = [dense_row(space.of_terms.matrix, each) for each in rows]
        columns = np.arange(len(weights[0]))
        sides = [
            joins_and_parts(space, measure, np.stack([weights[0], y]), d)
            for y, d in zip(weights[1:], distances, strict=True)
        ]
    else:
        part, columns = prepared[rows], np.arange(prepared.shape[1])
        if sparse.issparse(part):
            columns, local = np.unique(part.indices, return_inverse=True)
            part = sparse.csr_array((part.data, local, part.indptr), (len(rows), len(columns))).toarray()
        sides = [_of_prepared(measure, part[0], y, distance) for y, distance in zip(part[1:], distances, strict=True)]
    return columns, np.array([joins for joins, _ in sides]), np.array([parts for _, parts in sides])


def _of_prepared(measure: Measure, x: Array, y: Array, distance: float) -> tuple[Array, Array]:
    if measure.is_cosine:
        return x * y, np.square(x - y) / 2
    return _overlap(x, y), _shares(measure, x, y, distance) * distance


def _overlap(x: Array, y: Array) -> Array:
    return np.minimum(np.abs(x), np.abs(y)) * (np.sign(x) == np.sign(y))


def _shares(measure: Measure, x: Array, y: Array, distance: float) -> Array:
    """Each term's share of the distance."""
    kernel, added = measure.metric.kernel, np.zeros(len(x))
    if measure.function:
        # Nothing is known of the function, so a term's part is what is saved by making it agree.
        for term in np.flatnonzero(x != y):
            agreeing = y.copy()
            agreeing[term] = x[term]
            added[term] = distance - measure.function(x.copy(), agreeing)
        if not added.sum():
            added = np.abs(x - y)
    elif kernel == Kernel.LARGEST:
        added[np.argmax(np.abs(x - y))] = 1
    elif kernel == Kernel.POWER:
        differences = np.abs(x - y)
        added = (differences / (differences.max() or 1)) ** measure.p
    else:
        loops(kernel).terms(x, y, measure.p, added)
    return added / (added.sum() or 1)
